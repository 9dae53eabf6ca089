//! The folder of a study: opening it, and summing it up.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    STUDY, Study, StudyFiles, Trial,
    references::{REFERENCES, read_references},
    results::RUNS,
    tables::{self, LATEX},
    transfer::{TRANSFER, TRANSFER_RUNS},
};
use crate::{
    Error, Result,
    experiment::Extension,
    measure::Evaluator,
    store::{
        self, Folder, FolderKind, Table,
        names::{LOCK, SUMMARY},
    },
};

const KIND: FolderKind = FolderKind {
    noun: "study",
    settings: STUDY,
    header: "# The evomino study in this folder, with every setting of every arm.\n",
    signs: &[LOCK, tables::COMPARISON],
};

/// A study that holds its folder, which stays locked until this is dropped.
pub(crate) struct StudyRun {
    pub study: Study,
    /// Where the tables of a study without run folders were copied, before it was changed.
    pub earlier: Option<PathBuf>,
    folder: Folder,
}

impl StudyRun {
    /// Opens `dir` for a study: a new folder, or one that holds it, perhaps with fewer arms, seeds
    /// or generations.
    pub fn open(mut study: Study, dir: &Path) -> Result<Self> {
        let folder = Folder::claim(dir, &KIND)?;
        let stored = Study::is_in(dir).then(|| Study::stored(dir)).transpose()?;
        if let Some(stored) = stored.as_ref().filter(|&stored| *stored != study) {
            study = study.continuing(stored, dir)?;
        }
        let mut earlier = None;
        if stored.as_ref() != Some(&study) {
            if stored.is_some() && dir.join(RUNS).exists() && !dir.join("runs").exists() {
                earlier = Some(keep_tables(dir)?);
            }
            folder.remove_report(&stored.as_ref().map(Study::figures).unwrap_or_default())?;
            let mut outdated = tables::NAMES.iter().rev().chain(&[LATEX]);
            outdated.try_for_each(|name| folder.remove(name))?;
            if let Some(stored) = stored.as_ref().filter(|stored| !stored.tests.is_empty()) {
                folder.remove(TRANSFER)?;
                // Each champion's results hold for as long as its arm is the same.
                let is_kept = |arm| study.arms.contains(arm);
                if stored.metric != study.metric || !stored.arms.iter().all(is_kept) {
                    folder.remove(TRANSFER_RUNS)?;
                }
            }
            if stored.is_some_and(|stored| !stored.references.is_empty()) {
                folder.remove(REFERENCES)?;
            }
            folder.write(STUDY, format!("{}{}", KIND.header, study.to_toml()?))?;
        }
        Ok(Self { study, earlier, folder })
    }

    /// Opens the study in `dir`, with its runs to end where `extension` says.
    pub fn reopen(dir: &Path, extension: Extension) -> Result<Self> {
        let mut study = Study::stored(dir)?;
        for arm in &mut study.arms {
            arm.experiment = extension.apply(&arm.experiment)?;
        }
        Self::open(study, dir)
    }

    pub fn dir(&self) -> &Path {
        &self.folder.dir
    }

    pub fn trials(&self) -> impl Iterator<Item = Trial> {
        self.study.trials(&self.folder.dir)
    }

    /// Deals with a run that has been taken past the study's end, and says how. If the tables have
    /// its result, that stands. Otherwise the run is moved aside, so that it can be played again.
    pub fn settle_extended(&self, trial: &Trial) -> Result<String> {
        let (files, seed) = (StudyFiles::load(self.dir())?, trial.experiment.seed);
        let problem = "this run has been extended past the study's end";
        if files.runs[trial.arm].iter().any(|run| run.seed == seed && !run.games.is_empty()) {
            return Ok(format!("{problem}; the study keeps its result from before that"));
        }
        let aside =
            first_free(|number| trial.dir.with_file_name(format!("seed-{seed}-extended-{number}")));
        store::rename(&trial.dir, &aside).map_err(Error::io("move", &trial.dir))?;
        Ok(format!("{problem}, so it is moved to {} and played again", aside.display()))
    }

    /// Tests the reference models, unless that has been done.
    pub fn test_references(&self, evaluator: &Evaluator) -> Result<()> {
        let wanted = &self.study.references;
        if wanted.is_empty() || read_references(self.dir())?.iter().map(|it| &it.model).eq(wanted) {
            return Ok(());
        }
        self.folder.write(REFERENCES, Table::of(self.study.test_references(evaluator)?)?.to_csv()?)
    }

    /// Has each champion take the further tests that it has not taken yet, once every trial has been
    /// run. `begin` hears of each that has any to take.
    pub fn test_further(&self, evaluator: &Evaluator, mut begin: impl FnMut(&Trial)) -> Result<()> {
        let (known, mut rows) = (self.study.read_transfer(self.dir())?, Vec::new());
        for trial in self.trials() {
            let taken: Vec<_> = known.iter().filter(|row| row.is_of(&trial)).cloned().collect();
            // The champion of an extended run is no longer the study's.
            if taken.len() == self.study.tests.len() || trial.is_extended() {
                rows.extend(taken);
                continue;
            }
            begin(&trial);
            rows.extend(self.study.test_further(&trial, &taken, evaluator)?);
            let later = known.iter().filter(|row| !rows.contains(row));
            self.folder.write(TRANSFER_RUNS, Table::of(rows.iter().chain(later))?.to_csv()?)?;
        }
        Ok(())
    }

    /// Writes the tables, once every trial has been run.
    pub fn sum_up(&self) -> Result<StudyFiles> {
        let files = StudyFiles::load(&self.folder.dir)?;
        // What was drawn while the study was under way would pass for its end.
        if !self.folder.path(tables::COMPARISON).exists() {
            self.folder.remove_report(&self.study.figures())?;
            self.folder.remove(LATEX)?;
        }
        if !files.study.tests.is_empty() {
            let tables = files.tables()?;
            self.folder.write(TRANSFER_RUNS, tables.transfer_runs.to_csv()?)?;
            self.folder.write(TRANSFER, tables.transfer.to_csv()?)?;
        }
        tables::NAMES
            .into_iter()
            .zip(files.contents()?)
            .try_for_each(|(name, bytes)| self.folder.write(name, bytes))?;
        Ok(files)
    }
}

/// The first of some numbered paths that does not exist.
fn first_free(numbered: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(numbered).find(|path| !path.exists()).unwrap_or_default()
}

/// Copies a study's settings and tables to a new folder inside `dir`, and returns that.
fn keep_tables(dir: &Path) -> Result<PathBuf> {
    let aside = first_free(|number| dir.join(format!("earlier-{number}")));
    fs::create_dir(&aside).map_err(Error::io("create", &aside))?;
    let others = [REFERENCES, TRANSFER, TRANSFER_RUNS, STUDY];
    for name in tables::NAMES.iter().chain(&others).filter(|it| dir.join(it).exists()) {
        fs::copy(dir.join(name), aside.join(name)).map_err(Error::io("copy", dir.join(name)))?;
    }
    Ok(aside)
}

impl Trial {
    pub(crate) fn is_finished(&self) -> bool {
        self.dir.join(SUMMARY).exists() && self.is_stored()
    }

    pub(super) fn is_stored(&self) -> bool {
        store::stored_experiment(&self.dir).is_ok_and(|stored| stored == self.experiment)
    }
}
