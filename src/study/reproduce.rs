//! Running a stored study again, and finding where the two first differ.

use std::path::{Path, PathBuf};

use super::{
    Optimizers, Study, StudyEvent, StudyFiles, StudyRun, references::REFERENCES,
    results::TEST_GAMES, tables,
};
use crate::{
    Error, Result,
    experiment::Metric,
    measure::Evaluator,
    store::{
        Difference, EVOLVED_AGAIN, Manifest, SHORT_CAP, first_difference,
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
        custom: Optimizers,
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
            fresh.open(custom)?.complete(Context { evaluator, notify: &|_| {} })?;
            runs += 1;
            if !stored.dir.exists() || stored.is_extended() {
                continue;
            }
            // Equal settings need not be equal text: a later version may have more keys.
            let settings = if stored.is_stored() { &[][..] } else { &[EXPERIMENT] };
            let mut files = [settings, &LOGS, &FINALS].concat();
            files.retain(|name| is_written(name, &fresh.experiment));
            let faults = Manifest::faults_in(&stored.dir);
            let found = first_difference(&stored.dir, &fresh.dir, &files, true, faults.as_deref())?;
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
            again.sum_up()?;
            // The largest table may be left out of a published study. `runs.csv` sums it up.
            let mut names = tables::NAMES.to_vec();
            names.retain(|&name| name != TEST_GAMES || dir.join(name).exists());
            names.extend(self.references.first().map(|_| REFERENCES));
            difference =
                first_difference(dir, scratch.path(), &names, true, self.faults(dir).as_deref())?;
        }
        Ok(StudyReproduction { runs, difference: difference.map(|first| (dir.into(), first)) })
    }

    /// If the study in `dir` was begun in an earlier format, the faults that its tables may rest on.
    fn faults(&self, dir: &Path) -> Option<Vec<String>> {
        let of_arms = self.arms.iter().filter_map(|arm| arm.experiment.origin.faults.clone());
        let of_runs = self.trials(dir).filter_map(|trial| Manifest::faults_in(&trial.dir));
        let mut faults = of_arms.chain(of_runs).reduce(|a, b| [a, b].concat())?;
        let files = StudyFiles::load(dir).ok()?;
        if self.metric == Metric::LinesPerDeath && files.has_withheld_figures() {
            faults.push(SHORT_CAP.into());
        }
        if !self.pairs.iter().all(|&pair| self.has_one_cap(pair)) {
            faults.push("arms were judged under different caps".into());
        }
        if self.references.iter().any(|name| EVOLVED_AGAIN.contains(&&*name.to_lowercase())) {
            faults.push("a reference model came from a run that diverged".into());
        }
        faults.sort_by(Ord::cmp);
        faults.dedup();
        Some(faults)
    }
}
