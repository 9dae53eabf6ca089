//! The folder that the server may use. A page names what is in it only by choosing from its list.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use super::{
    herald::{self, point},
    news::News,
    recipe::Work,
};
use crate::{
    Error, Result,
    api::{Listed, runs},
    experiment::Experiment,
    store::RunFiles,
    study::{Study, StudyFiles},
};

pub(super) struct Shelf {
    /// Without links, so that what lies inside it begins with it.
    root: PathBuf,
}

impl Shelf {
    pub fn open(folder: &Path) -> Result<Self> {
        let real = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
        let refuse = |cause| Error::Input(format!("cannot use {}: {cause}", folder.display()));
        real.map(|root| Self { root }).map_err(refuse)
    }

    /// What the page calls a folder.
    pub fn name_of(&self, dir: &Path) -> String {
        let steps = dir.strip_prefix(&self.root).unwrap_or(dir).iter();
        let name = steps.map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/");
        if name.is_empty() { ".".into() } else { name }
    }

    fn holds(&self, dir: &Path) -> bool {
        dir.canonicalize().is_ok_and(|real| real.starts_with(&self.root))
    }

    pub fn list(&self) -> Result<Vec<Listed>> {
        Ok(runs(&[&self.root])?.into_iter().filter(|row| self.holds(&row.folder)).collect())
    }

    pub fn find(&self, name: &str) -> Result<PathBuf> {
        let found = self.list()?.into_iter().find(|row| self.name_of(&row.folder) == name);
        let missing = || Error::Input("the lab's folder has no such run or study".into());
        found.map(|row| row.folder).ok_or_else(missing)
    }

    /// The folder for new work, under the name that the command line would give it.
    pub fn place_for(&self, work: &Work) -> Result<PathBuf> {
        let dir = match work {
            Work::Run(experiment) => experiment.folder_in(&self.root)?,
            Work::Race(study) => study.folder_in(&self.root)?,
        };
        if dir.is_symlink() && !self.holds(&dir) {
            let name = self.name_of(&dir);
            return Err(Error::Input(format!("{name} is a link out of the lab's folder")));
        }
        Ok(dir)
    }
}

/// Refuses to go on with work that would start the emulator.
pub(super) fn check_harmless(dir: &Path) -> Result<()> {
    let has_rom = match Study::is_in(dir) {
        true => Study::stored(dir)?.arms.iter().any(|arm| arm.experiment.rom.is_some()),
        false => Experiment::stored(dir)?.rom.is_some(),
    };
    let problem = "this trains in an emulator, and the lab starts no program; use `evomino resume`";
    if has_rom { Err(Error::Input(problem.into())) } else { Ok(()) }
}

/// The curves of a study, or that of a run as a race of one, to lay over others.
pub(super) fn curves(dir: &Path) -> Result<Value> {
    if Study::is_in(dir) {
        let files = StudyFiles::load(dir)?;
        let news = [herald::race(&files.study)].into_iter().chain(herald::laps(&files));
        return Ok(json!(news.collect::<Vec<_>>()));
    }
    let RunFiles { experiment, generations, .. } = &RunFiles::load(dir)?;
    let (title, metric) = (experiment.title(), &experiment.champion.metric);
    let points = generations.iter().map(|row| point(row, experiment, metric)).collect();
    Ok(json!([
        News::Race { arms: vec![title.clone()], title, runs: 1, metric: metric.label() },
        News::Laps { arm: 0, seed: experiment.seed.to_string(), points },
    ]))
}
