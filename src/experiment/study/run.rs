//! The folder of a study: opening it, summing it up, and playing it again.

use std::path::{Path, PathBuf};

use super::{Cell, STUDY, Study, StudyFiles, tables};
use crate::{
    Error, Result,
    experiment::{
        Context, Difference, Run, RunFiles,
        folder::{self, EXPERIMENT, FINALS, Folder, Kind, LOCK, LOGS, REPORT, SUMMARY},
        reproduce::first_difference,
    },
};

const KIND: Kind = Kind {
    noun: "study",
    settings: STUDY,
    header: "# The evomino study in this folder, with every setting of every arm.\n",
    signs: &[LOCK, tables::COMPARISON],
};

/// A study that holds its folder, which stays locked until this is dropped.
pub(crate) struct StudyRun {
    pub study: Study,
    folder: Folder,
}

/// What came of playing a stored study again.
pub(crate) struct StudyReproduction {
    /// How many runs were played.
    pub runs: usize,
    /// The first difference, and the folder of its file.
    pub difference: Option<(PathBuf, Difference)>,
}

impl StudyRun {
    /// Opens `dir` for a study: a new folder, or one that holds it, perhaps with fewer seeds or
    /// generations.
    pub fn open(study: Study, dir: &Path) -> Result<Self> {
        let folder = Folder::claim(dir, &KIND)?;
        let stored = Study::is_in(dir).then(|| Study::stored(dir)).transpose()?;
        if stored.as_ref() != Some(&study) {
            stored.map_or(Ok(()), |stored| study.check_continues(&stored, dir))?;
            tables::NAMES.iter().rev().chain(&[REPORT]).try_for_each(|name| folder.remove(name))?;
            folder.write(STUDY, format!("{}{}", KIND.header, study.to_toml()?))?;
        }
        Ok(Self { study, folder })
    }

    /// Opens the study in `dir`, with its runs to end after `generations` if that is given.
    pub fn reopen(dir: &Path, generations: Option<u64>) -> Result<Self> {
        let overrides = generations.map(|count| format!("evolution.generations={count}"));
        let mut study = Study::stored(dir)?;
        study.arms.iter_mut().try_for_each(|arm| arm.experiment.set(overrides.as_slice()))?;
        Self::open(study, dir)
    }

    pub fn dir(&self) -> &Path {
        &self.folder.dir
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.study.cells(&self.folder.dir)
    }

    /// Writes the tables, once every cell has been run.
    pub fn sum_up(&self) -> Result<StudyFiles> {
        let files = StudyFiles::load(&self.folder.dir)?;
        files.tables()?.try_for_each(|(name, bytes)| self.folder.write(name, bytes))?;
        Ok(files)
    }
}

impl Cell {
    pub fn is_finished(&self) -> bool {
        self.dir.join(SUMMARY).exists() && self.is_stored()
    }

    fn is_stored(&self) -> bool {
        folder::stored_experiment(&self.dir).is_ok_and(|stored| stored == self.experiment)
    }
}

impl Study {
    /// What messages call one of the runs.
    pub fn label(&self, cell: &Cell) -> String {
        format!("{}, seed {}", self.arms[cell.arm].name, cell.experiment.seed)
    }

    /// Refuses to mix two studies in one folder, or to drop results that it has.
    fn check_continues(&self, stored: &Self, dir: &Path) -> Result<()> {
        let refuse = |problem: String| {
            let dir = dir.display();
            Err(Error::Input(format!(
                "{dir} {problem}, so nothing was written; choose another folder"
            )))
        };
        if self.identity()? != stored.identity()? {
            return refuse(format!("holds another study, `{}`, with other settings", stored.name));
        }
        if self.seeds < stored.seeds {
            return refuse(format!(
                "has {} seeds and cannot go back to {}",
                stored.seeds, self.seeds
            ));
        }
        for cell in self.cells(dir).filter(|cell| cell.dir.join(EXPERIMENT).exists()) {
            let played = RunFiles::load(&cell.dir)?.generations.len() as u64;
            if let Some(limit) = cell.experiment.evolution.generations.filter(|&n| n < played) {
                return refuse(format!(
                    "has runs of {played} generations and cannot go back to {limit}"
                ));
            }
        }
        Ok(())
    }

    /// Plays the study in `dir` again in a temporary folder, calling `announce` before each run.
    ///
    /// A finished study is played in full, so its tables can be checked even if it was published
    /// without its run folders. Of an unfinished one, the finished runs are checked.
    pub fn reproduce(
        &self,
        dir: &Path,
        context: Context,
        mut announce: impl FnMut(&Cell),
    ) -> Result<StudyReproduction> {
        let finished = tables::NAMES.iter().any(|name| dir.join(name).exists());
        let scratch = tempfile::tempdir();
        let scratch = scratch.map_err(Error::io("create a folder in", std::env::temp_dir()))?;
        let again = StudyRun::open(self.clone(), scratch.path())?;
        let mut runs = 0;
        for (stored, fresh) in self.cells(dir).zip(again.cells()) {
            if !finished && !stored.is_finished() {
                continue;
            }
            announce(&stored);
            Run::open(&fresh.experiment, &fresh.dir, None)?.complete(context)?;
            runs += 1;
            if !stored.dir.exists() {
                continue;
            }
            // Equal settings need not be equal text: a later version may have more keys.
            let settings = if stored.is_stored() { &[][..] } else { &[EXPERIMENT] };
            let files = [settings, &LOGS, &FINALS].concat();
            if let Some(first) = first_difference(&stored.dir, &fresh.dir, &files, usize::MAX)? {
                return Ok(StudyReproduction { runs, difference: Some((stored.dir, first)) });
            }
        }
        if runs == 0 {
            let dir = dir.display();
            return Err(Error::Input(format!("the study in {dir} has not finished a run yet")));
        }
        let mut difference = None;
        if finished {
            again.sum_up()?;
            // The largest table may be left out of a published study. `runs.csv` sums it up.
            let mut names = tables::NAMES.to_vec();
            names.retain(|&name| name != tables::TEST_GAMES || dir.join(name).exists());
            difference = first_difference(dir, scratch.path(), &names, usize::MAX)?;
        }
        Ok(StudyReproduction { runs, difference: difference.map(|first| (dir.into(), first)) })
    }
}
