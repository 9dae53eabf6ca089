//! The run folder: what marks it as ours, and the right to write in it.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use super::{
    atomic,
    lock::Lock,
    migration,
    names::{CHECKPOINT, EXPERIMENT, LOCK, MANIFEST, OWNER},
    write_atomic,
};
use crate::{
    Error, Result,
    experiment::{Author, Experiment, Reading},
    settings::{Document, Syntax, read_text, to_toml},
};

/// What a folder is for.
pub(crate) struct FolderKind {
    pub noun: &'static str,
    /// The first file written there.
    pub settings: &'static str,
    /// The first line of that file, which tells it from a person's own.
    pub header: &'static str,
    /// Any of these beside that file also shows the folder to be ours.
    pub signs: &'static [&'static str],
}

pub(super) const RUN: FolderKind = FolderKind {
    noun: "run",
    settings: EXPERIMENT,
    header: "# The settings of the evomino run in this folder, with defaults filled in.\n",
    signs: &[MANIFEST, CHECKPOINT],
};

/// Reads the settings of the run in `dir`.
pub(crate) fn stored_experiment(dir: &Path) -> Result<Experiment> {
    let problem = if !dir.exists() {
        "it does not exist".into()
    } else if !dir.is_dir() {
        "it is a file".into()
    } else if !dir.join(EXPERIMENT).exists() {
        format!("it has no {EXPERIMENT}")
    } else {
        return read_stored(Document::read(dir.join(EXPERIMENT), Syntax::Toml)?, dir);
    };
    Err(Error::Input(format!("{} is not a run folder: {problem}", dir.display())))
}

/// Settings as a run stored them. They hold their starting weights, and name no other model.
pub(super) fn read_stored(document: Document, dir: &Path) -> Result<Experiment> {
    let refuse = |_: &Path, _: &Path| {
        Err(Error::Input("a run's own settings have `start_weights` in its place".into()))
    };
    let reading =
        Reading { author: Author::Store, folder: dir, overrides: &[], find_model: &refuse };
    migration::read_experiment(document, |document| reading.read(document))
}

/// A run folder that only this process may write.
pub(crate) struct Folder {
    pub dir: PathBuf,
    _lock: Lock,
}

impl Folder {
    /// Takes a folder that is new, empty or already of this kind.
    pub fn claim(dir: &Path, kind: &FolderKind) -> Result<Self> {
        if dir.as_os_str().is_empty() || dir.exists() && !dir.is_dir() {
            return Err(Error::Input(format!("`{}` is not a folder", dir.display())));
        }
        fs::create_dir_all(dir).map_err(Error::io("create", dir))?;
        let names = names_in(dir)?;
        if let Some(stranger) = stranger(dir, &names, kind) {
            return Err(Error::Input(format!(
                "{} is not a {} folder and is not empty (it holds `{stranger}`), so nothing was \
                 written; choose a new or empty folder",
                dir.display(),
                kind.noun
            )));
        }

        let folder = Self { dir: dir.into(), _lock: Lock::take(dir)? };
        for draft in names.iter().filter(|name| atomic::is_draft(name)) {
            folder.remove(draft)?;
        }
        Ok(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        write_atomic(self.path(name), bytes)
    }

    pub fn write_experiment(&self, experiment: &Experiment) -> Result<()> {
        self.write(EXPERIMENT, format!("{}{}", RUN.header, to_toml(&experiment.recorded()?)?))
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        match fs::remove_file(self.path(name)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
            result => result.map_err(Error::io("remove", self.path(name))),
        }
    }
}

fn names_in(dir: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(dir).map_err(Error::io("list", dir))?;
    let mut names: Vec<String> =
        entries.flatten().map(|entry| entry.file_name().to_string_lossy().into()).collect();
    names.sort_by(Ord::cmp);
    Ok(names)
}

/// A file that shows the folder to be someone else's. A person's own `experiment.toml` is one: only
/// ours starts with the header or has a checkpoint or manifest beside it.
fn stranger<'a>(dir: &Path, names: &'a [String], kind: &FolderKind) -> Option<&'a String> {
    let has = |wanted| names.iter().any(|name| name == wanted);
    if has(kind.settings) && kind.signs.iter().any(|&sign| has(sign)) {
        return None;
    }
    names.iter().find(|name| match name.as_str() {
        LOCK | OWNER | ".DS_Store" => false,
        name if name == kind.settings => !starts_with(&dir.join(name), kind.header),
        name => !atomic::is_draft(name),
    })
}

fn starts_with(path: &Path, header: &str) -> bool {
    read_text(path, 32 << 20).is_ok_and(|text| text.starts_with(header))
}
