//! What a run is called, in titles and on disk: its name, and the settings that were changed.

use std::path::{Path, PathBuf};

use super::{Links, stored_experiment};
use crate::{
    Result,
    experiment::{Experiment, Values, brief_pairs, in_words},
    settings::slug,
};

/// Where runs and studies go unless they are told otherwise.
pub(crate) fn usual_home() -> PathBuf {
    Path::new("results").join("runs")
}

impl Experiment {
    /// Where this run goes unless told otherwise: `results/runs/NAME-seedN-CHANGES-HASH`. The hash
    /// covers every setting but the description and the number of generations. A folder there that
    /// already holds the run keeps its name.
    pub fn default_folder(&self) -> Result<PathBuf> {
        self.folder_in(&usual_home(), Links::Followed)
    }

    /// The same in another `home`.
    pub(crate) fn folder_in(&self, home: &Path, links: Links) -> Result<PathBuf> {
        let (start, identity) =
            (format!("{}-seed{}", slug(&self.name), self.seed), self.identity()?);
        Ok(folder_for(home, links, &start, &self.changes()?, &identity, |dir| {
            stored_experiment(dir)?.identity()
        }))
    }

    /// The settings that differ from the preset of its name, or else those that were overridden.
    pub(crate) fn changes(&self) -> Result<Values> {
        let own = self.profile()?;
        if let Ok(preset) = Self::preset(&self.name) {
            let mut changes = own.changes_from(&preset.profile()?);
            // Runs from before this key was there have it, though nobody chose it.
            changes.retain(|key, _| self.origin.past.is_none() || key != "training.stage_budget");
            changes.retain(|key, _| !self.stretches(key));
            return Ok(self.naming_its_scorer(changes));
        }
        let keys = self.origin.overridden.iter().map(String::as_str);
        let is_setting = |key: &&str| *key != "seed" && own.values.contains_key(*key);
        Ok(self.naming_its_scorer(own.values_of(&keys.filter(is_setting).collect::<Vec<_>>())))
    }

    /// "neuro, population=50, seed 1".
    pub(crate) fn title(&self) -> String {
        let settings = in_words(&self.changes().unwrap_or_default());
        let comma = if settings.is_empty() { "" } else { ", " };
        format!("{}{comma}{settings}, seed {}", self.name, self.seed)
    }
}

/// The folder for the run or study of this `identity`: one that holds it already, or else a new one.
pub(crate) fn folder_for(
    home: &Path,
    links: Links,
    start: &str,
    changes: &Values,
    identity: &str,
    identity_in: impl Fn(&Path) -> Result<String>,
) -> PathBuf {
    let (start, hash) =
        (format!("{start}-"), format!("{:08x}", crc32fast::hash(identity.as_bytes())));
    let entries = home.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    // A copy that someone has set aside ends in no hash.
    let is_hash = |end: &str| end.len() == 8 && end.bytes().all(|byte| byte.is_ascii_hexdigit());
    names.retain(|name| name.starts_with(&start) && name.rsplit('-').next().is_some_and(is_hash));
    names.sort();
    // The hash changes with the format of the settings, so an older folder is known by what it holds.
    let holds_it = |name: &&String| {
        let dir = home.join(name);
        links.let_use(&dir) && identity_in(&dir).is_ok_and(|stored| stored == identity)
    };
    let found =
        names.iter().find(|name| name.ends_with(&hash)).or_else(|| names.iter().find(holds_it));
    home.join(found.cloned().unwrap_or_else(|| start + &in_a_name(changes) + &hash))
}

/// "population-50-hidden-8-4-", as far as a folder's name has room.
fn in_a_name(changes: &Values) -> String {
    const MOST_BYTES: usize = 60;
    let mut changes = changes.clone();
    // More generations continue the same run, so the name must not promise a number of them.
    changes.shift_remove("training.generations");
    let mut text = String::new();
    for (key, value) in brief_pairs(&changes) {
        let plain = |text: &str| {
            let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c));
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
        };
        let value = Some(plain(&value)).filter(|value| !value.is_empty());
        let part = format!("{}-{}-", plain(key), value.as_deref().unwrap_or("none"));
        if text.len() + part.len() <= MOST_BYTES {
            text += &part;
        }
    }
    text
}
