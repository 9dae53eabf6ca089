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
    api::{Listed, list_runs},
    experiment::Experiment,
    store::{Links, RunFiles},
    study::{Study, StudyFiles},
};

pub(super) struct Shelf {
    /// Resolved, since the user may name it by a link. No link inside it is followed.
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

    pub fn list(&self) -> Result<Vec<Listed>> {
        list_runs(&[&self.root], Links::Shunned)
    }

    pub fn find(&self, name: &str) -> Result<PathBuf> {
        let found = self.list()?.into_iter().find(|row| self.name_of(&row.folder) == name);
        let missing = || Error::Input("the lab's folder has no such run or study".into());
        found.map(|row| row.folder).ok_or_else(missing)
    }

    /// The folder for new work, under the name that the command line would give it.
    pub fn place_for(&self, work: &Work) -> Result<PathBuf> {
        let dir = match work {
            Work::Run(experiment) => experiment.folder_in(&self.root, Links::Shunned)?,
            Work::Race(study) => study.folder_in(&self.root, Links::Shunned)?,
        };
        if !Links::Shunned.let_use(&dir) {
            let name = self.name_of(&dir);
            return Err(Error::Input(format!(
                "{name} is or holds a symbolic link, and the lab follows none"
            )));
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
