//! Keeping finished runs when a study grows.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{STUDY, Study, Trial, settings::Arm};
use crate::{
    Error, Result,
    experiment::Experiment,
    scorer::Scorers,
    store::{RunFiles, names::EXPERIMENT},
};

impl Study {
    /// This study as it goes on from the one that is stored in `dir`, whose arms keep their folders.
    /// It refuses to mix two studies, or to drop results.
    pub(super) fn continuing(mut self, stored: &Self, dir: &Path) -> Result<Self> {
        let refuse = |problem: String| {
            let dir = dir.display();
            Error::Input(format!("{dir} {problem}, so nothing was written; choose another folder"))
        };
        let another =
            |how: String| refuse(format!("holds another study, `{}`, {how}", stored.name));
        if self.first_seed != stored.first_seed {
            return Err(another(format!("whose first seed is {}", stored.first_seed)));
        }
        let heirs = self.heirs_of(stored)?;
        let mut folders = vec![None; self.arms.len()];
        for ((index, arm), heir) in stored.arms.iter().enumerate().zip(heirs) {
            let lost =
                || another(format!("whose arm `{}` has other settings than any here", arm.name));
            let heir = heir.ok_or_else(lost)?;
            folders[heir] = Some(arm.folder(index));
            self.arms[heir].experiment = self.arms[heir].experiment.continuing(&arm.experiment);
        }
        self.take_folders(folders);
        // A test that was added later stays, though the command that began the study does not name it.
        let named = self.tests_table();
        self.tests.clone_from(&stored.tests);
        self.add_tests(&named)?;
        if self.seeds < stored.seeds {
            return Err(refuse(format!(
                "has {} seeds and cannot go back to {}",
                stored.seeds, self.seeds
            )));
        }
        let earlier: HashMap<_, _> = stored.trials(dir).map(|it| (it.dir.clone(), it)).collect();
        for trial in self.trials(dir).filter(|trial| trial.dir.join(EXPERIMENT).exists()) {
            // A run that someone extended by itself does not bind the study.
            if earlier.get(&trial.dir).is_none_or(Trial::is_extended) {
                continue;
            }
            let played = RunFiles::load(&trial.dir)?.generations.len() as u64;
            if let Some(limit) = trial.experiment.training.generations.filter(|&n| n < played) {
                return Err(refuse(format!(
                    "has runs of {played} generations and cannot go back to {limit}"
                )));
            }
        }
        Ok(self)
    }

    /// The [default folder](Self::default_folder), unless this study was read from a `source` that has its
    /// runs, and only the further tests are new. Those are then taken there.
    #[doc(hidden)]
    pub fn folder_after(&self, source: Option<&Path>) -> Result<PathBuf> {
        let dir = source.and_then(|it| if it.ends_with(STUDY) { it.parent() } else { Some(it) });
        let has_its_runs = |dir: &&Path| {
            let is_same = |stored: Self| Self { tests: self.tests.clone(), ..stored } == *self;
            !self.tests.is_empty()
                && dir.join("runs").is_dir()
                && Self::stored(dir).is_ok_and(is_same)
        };
        dir.filter(has_its_runs).map_or_else(|| self.default_folder(), |dir| Ok(dir.into()))
    }

    /// The study with each scorer as the `scorers` make it from its arm's settings. A sweep over one of
    /// those may change how many weights it has.
    pub(crate) fn with_true_scorers(&self, scorers: &Scorers) -> Result<Self> {
        let mut study = self.clone();
        for Arm { experiment, .. } in &mut study.arms {
            let Some(wanted) = &experiment.player.scorer else { continue };
            let made = scorers.make(wanted)?.map(|scorer| scorer.settings());
            if let Some(made) = made.filter(|made| made != wanted) {
                *experiment = experiment.with_scorer(&made)?;
            }
        }
        Ok(study)
    }

    /// For each stored arm, the arm here that has its runs, however it is named and placed.
    fn heirs_of(&self, stored: &Self) -> Result<Vec<Option<usize>>> {
        let mut candidates = Vec::new();
        for (old, before) in stored.arms.iter().enumerate() {
            for (new, arm) in self.arms.iter().enumerate() {
                let (was, is) =
                    (&before.experiment, &arm.experiment.continuing(&before.experiment));
                let is_renamed = arm.name != before.name;
                // The settings do not say which optimizer a program supplies, so only a name can.
                let is_unknown = is_renamed && is.has_own_search();
                if !is_unknown && was.raised_to(is).identity()? == is.identity()? {
                    let length = |it: &Experiment| it.generations().unwrap_or(u64::MAX);
                    candidates.push((was != is, length(is) < length(was), is_renamed, old, new));
                }
            }
        }
        // Equal settings come first, then those that go further, and then equal names.
        candidates.sort_by(Ord::cmp);
        let mut heirs = vec![None; stored.arms.len()];
        for (.., old, new) in candidates {
            if heirs[old].is_none() && !heirs.contains(&Some(new)) {
                heirs[old] = Some(new);
            }
        }
        Ok(heirs)
    }

    /// Gives each arm its folder, and each new arm one that is free.
    fn take_folders(&mut self, mut folders: Vec<Option<String>>) {
        for (index, arm) in self.arms.iter_mut().enumerate() {
            arm.folder = None;
            let usual = arm.folder(index);
            if folders[index].is_none() {
                let mut free = usual.clone();
                while folders.contains(&Some(free.clone())) {
                    free += "-new";
                }
                folders[index] = Some(free);
            }
            arm.folder = folders[index].clone().filter(|folder| *folder != usual);
        }
    }
}
