//! Running a stored study again, and finding where the two first differ.

use std::path::{Path, PathBuf};

use super::{
    Study, StudyEvent, StudyFiles, StudyRun, Supplier,
    references::REFERENCES,
    results::{CURVES, TEST_GAMES},
    tables,
    transfer::{TRANSFER, TRANSFER_RUNS},
};
use crate::{
    Error, Result,
    experiment::{Metric, Past},
    measure::Evaluator,
    store::{
        Difference, Manifest, StudyFacts, first_difference,
        names::{EXPERIMENT, FINALS, LOGS, is_written},
    },
    train::Context,
};

/// What came of playing a stored study again.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct StudyReproduction {
    /// How many runs were played.
    pub runs: usize,
    /// The first difference, and the folder of its file. `None` if all is identical.
    pub difference: Option<(PathBuf, Difference)>,
}

impl Study {
    /// Plays the study in `dir` again in a temporary folder.
    ///
    /// A finished study is played in full, so its tables can be checked even if it was published
    /// without its run folders. Of an unfinished one, the finished runs are checked.
    pub(crate) fn reproduce(
        &self,
        dir: &Path,
        evaluator: &Evaluator,
        supply: Supplier,
        mut notify: impl FnMut(StudyEvent),
    ) -> Result<StudyReproduction> {
        let finished = tables::NAMES.iter().any(|name| dir.join(name).exists());
        let scratch = tempfile::tempdir();
        let scratch = scratch.map_err(Error::io("create a folder in", std::env::temp_dir()))?;
        let again = StudyRun::open(self.clone(), scratch.path())?;
        let mut runs = 0;
        for (stored, fresh) in self.trials(dir).zip(again.trials()) {
            if !finished && !stored.is_finished() {
                continue;
            }
            notify(StudyEvent::RunStarted { trial: &stored, resumed: false });
            fresh.open(supply)?.complete(Context { evaluator, notify: &|_| {} })?;
            runs += 1;
            if !stored.dir.exists() || stored.is_extended() {
                continue;
            }
            // Equal settings need not be equal text: a later version may have more keys.
            let settings = if stored.is_stored() { &[][..] } else { &[EXPERIMENT] };
            let mut files = [settings, &LOGS, &FINALS].concat();
            files.retain(|name| is_written(name, &fresh.experiment));
            let past = Manifest::past_of(&stored.dir);
            let found = first_difference(&stored.dir, &fresh.dir, &files, true, past.as_ref())?;
            if let Some(first) = found {
                return Ok(StudyReproduction { runs, difference: Some((stored.dir, first)) });
            }
        }
        if runs == 0 {
            let dir = dir.display();
            return Err(Error::Input(format!("the study in {dir} has not finished a run yet")));
        }
        let mut difference = None;
        if finished {
            again.test_references(evaluator)?;
            again.test_further(evaluator, |_| {})?;
            again.sum_up()?;
            // The two large tables may be left out of a published study. `runs.csv` sums them up.
            let mut names = tables::NAMES.to_vec();
            names.retain(|&name| ![TEST_GAMES, CURVES].contains(&name) || dir.join(name).exists());
            names.extend(self.references.first().map(|_| REFERENCES));
            names.extend([TRANSFER_RUNS, TRANSFER].iter().filter(|_| !self.tests.is_empty()));
            difference =
                first_difference(dir, scratch.path(), &names, true, self.past(dir).as_ref())?;
        }
        Ok(StudyReproduction { runs, difference: difference.map(|first| (dir.into(), first)) })
    }

    /// What the tables in `dir` may rest on, if an earlier version began the study.
    fn past(&self, dir: &Path) -> Option<Past> {
        let of_arms = self.arms.iter().filter_map(|arm| arm.experiment.origin.past.clone());
        let of_runs = self.trials(dir).filter_map(|trial| Manifest::past_of(&trial.dir));
        let past = of_arms.chain(of_runs).reduce(Past::joined)?;
        let files = StudyFiles::load(dir).ok()?;
        Some(past.of_study(&StudyFacts {
            withholds_figures: self.metric == Metric::LinesPerDeath && files.has_withheld_figures(),
            has_capped_figures: files.has_capped_figures(),
            has_one_cap: self.pairs.iter().all(|&pair| self.has_one_cap(pair)),
            references: &self.references,
        }))
    }
}
