//! Whether a run's files are still what the run wrote. Every reader of a folder comes through here.
//!
//! Git and spreadsheets change line ends, quoting and byte-order marks, which mean nothing. So it
//! is a file's clean form that is checked and read, and that is the form that a run writes.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    checkpoint::Checkpoint,
    folder,
    log::Mark,
    manifest::Manifest,
    names::{EXPERIMENT, GAMES, GENERATIONS, LOGS, RESULTS, SUMMARY, is_written},
    tables,
};
use crate::{Error, Result, experiment::Experiment};

/// A run folder, with what is known of how its files should be.
pub(super) struct CheckedFolder {
    pub dir: PathBuf,
    pub manifest: Manifest,
    /// Where the manifest has no checksums, as in an unfinished run, this has those of the logs.
    checkpoint: Option<Checkpoint>,
}

/// A file in its clean form.
pub(super) struct CheckedFile {
    pub text: String,
    pub changed: bool,
}

impl CheckedFolder {
    pub fn open(dir: &Path) -> Self {
        let manifest = Manifest::read(dir);
        // Before the logs are read, since a run that is still going only adds to them.
        let checkpoint = manifest.files.is_empty().then(|| Checkpoint::newest(dir)).flatten();
        Self { dir: dir.into(), manifest, checkpoint }
    }

    /// One of the [`RESULTS`]. A log that is not there yet is empty.
    pub fn read(&self, name: &str) -> Result<CheckedFile> {
        let (path, log) = (self.dir.join(name), LOGS.iter().position(|&log| log == name));
        let raw =
            if log.is_some() && !path.exists() { String::new() } else { tables::read(&path)? };
        let mut text = tables::clean(&raw, name);
        if let Some(&mark) = self.manifest.files.get(name) {
            return Ok(CheckedFile { changed: Mark::of(&text) != mark, text });
        }
        let mark = self.checkpoint.as_ref().zip(log).map(|(checkpoint, log)| checkpoint.logs[log]);
        // A last line without its end is still being written, unless the run is known to be past it.
        let is_whole =
            raw.ends_with('\n') || mark == Some(Mark::of(&text)) || self.dir.join(SUMMARY).exists();
        if log.is_some() && !is_whole {
            text.truncate(text.trim_end().rfind('\n').map_or(0, |end| end + 1));
        }
        Ok(CheckedFile { changed: mark.is_some_and(|mark| !mark.is_start_of(&text)), text })
    }

    /// Whether the run ended, and its files are as it left them.
    pub fn is_complete(&self, experiment: &Experiment) -> bool {
        let intact =
            |name| !is_written(name, experiment) || self.read(name).is_ok_and(|file| !file.changed);
        self.manifest.finished && !self.manifest.files.is_empty() && RESULTS.into_iter().all(intact)
    }

    /// A sentence for each file that has changed.
    pub fn changes(&self) -> Vec<String> {
        let experiment = folder::stored_experiment(&self.dir).unwrap_or_default();
        let changed = RESULTS.into_iter().filter(|name| self.has_changed(name, &experiment));
        changed.map(|name| self.change_of(name)).collect()
    }

    /// Fails if a finished run's file has changed. To be quick, it trusts the length of those that
    /// hold players, which may be vast and have no part in the run's result.
    pub fn check_briefly(&self, experiment: &Experiment) -> Result<()> {
        let is_suspect = |name: &str, mark: Mark| match name {
            EXPERIMENT | GENERATIONS | GAMES | SUMMARY => {
                !fs::read_to_string(self.dir.join(name)).is_ok_and(|raw| Mark::of(&raw) == mark)
            }
            _ => !self.dir.join(name).metadata().is_ok_and(|file| file.len() == mark.bytes),
        };
        let changed = RESULTS.into_iter().find(|&name| {
            self.manifest.files.get(name).is_some_and(|&mark| is_suspect(name, mark))
                && self.has_changed(name, experiment)
        });
        changed.map_or(Ok(()), |name| Err(Error::Input(self.change_of(name))))
    }

    fn has_changed(&self, name: &str, experiment: &Experiment) -> bool {
        match name {
            EXPERIMENT => self.settings_changed(),
            _ if !is_written(name, experiment) => false,
            _ => self.dir.join(name).exists() && self.read(name).map_or(true, |file| file.changed),
        }
    }

    /// Fails unless players can be taken from a file that `writer` writes as it ends.
    pub fn check_players(&self, name: &str, writer: &str) -> Result<()> {
        let problem = if !self.dir.join(name).exists() {
            format!("{} has no {name}; {writer} writes one as it ends", self.dir.display())
        } else if self.read(name)?.changed {
            format!("{}, so its weights may not be the players'", self.change_of(name))
        } else {
            return Ok(());
        };
        Err(Error::Input(problem))
    }

    pub fn change_of(&self, name: &str) -> String {
        format!("{} has changed since the run wrote it", self.dir.join(name).display())
    }

    /// A comment, or a later end for the run to be resumed to, changes nothing that was played.
    fn settings_changed(&self) -> bool {
        let has_checksum = self.manifest.files.contains_key(EXPERIMENT);
        if has_checksum && self.read(EXPERIMENT).is_ok_and(|file| !file.changed) {
            return false;
        }
        let checkpoint = self.checkpoint.clone().or_else(|| Checkpoint::newest(&self.dir));
        match (checkpoint, folder::stored_experiment(&self.dir)) {
            (Some(then), Ok(now)) => {
                then.experiment.raised_to(&now).identity().ok() != now.identity().ok()
            }
            _ => has_checksum,
        }
    }
}

/// A sentence for each file of the run in `dir` that is no longer what the run wrote. Line ends,
/// quoting and a byte-order mark do not count. There are none if `dir` is not a run folder.
pub fn changed_files(dir: impl AsRef<Path>) -> Vec<String> {
    CheckedFolder::open(dir.as_ref()).changes()
}

/// Whether the run of `experiment` in `dir` has ended, and its files are as it left them.
pub(crate) fn is_complete(dir: &Path, experiment: &Experiment) -> bool {
    CheckedFolder::open(dir).is_complete(experiment)
}
