//! What a study is called on disk, and what tells it from other studies.

use std::path::{Path, PathBuf};

use super::Study;
use crate::{
    Result,
    experiment::Profile,
    settings::slug,
    store::{Links, folder_for, usual_home},
};

impl Study {
    /// Where this study goes unless told otherwise: `results/runs/NAME-CHANGES-HASH`, with the changes
    /// that all its arms share. A folder there that already holds the study keeps its name.
    pub fn default_folder(&self) -> Result<PathBuf> {
        self.folder_in(&usual_home(), Links::Followed)
    }

    /// The same in another `home`.
    pub(crate) fn folder_in(&self, home: &Path, links: Links) -> Result<PathBuf> {
        let mut shared = self.arms[0].experiment.changes()?;
        for arm in &self.arms[1..] {
            let changes = arm.experiment.changes()?;
            shared.retain(|key, value| changes.get(key) == Some(value));
        }
        Ok(folder_for(home, links, &slug(&self.name), &shared, &self.identity()?, |dir| {
            Self::stored(dir)?.identity()
        }))
    }

    /// Its own settings, and those that all its arms share.
    pub(crate) fn profile(&self) -> Result<Profile> {
        let mut shared = self.arms[0].experiment.profile()?;
        for arm in &self.arms[1..] {
            shared.keep_shared(&arm.experiment.profile()?);
        }
        shared.name = self.name.clone();
        shared.values.shift_remove("seed");
        shared.values.insert("seeds".into(), self.seeds.into());
        shared.values.insert("first_seed".into(), self.first_seed.into());
        let arms = self.arms.iter().map(|arm| arm.name.as_str());
        shared.values.insert("arms".into(), arms.collect());
        Ok(shared)
    }
}
