//! The run folder: the names of its files, and the right to write them.

use std::{
    fs::{self, File, TryLockError},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use super::{Experiment, atomic, write_atomic};
use crate::{Error, Result};

pub(crate) const EXPERIMENT: &str = "experiment.toml";
pub(crate) const GENERATIONS: &str = "generations.csv";
pub(crate) const LEADERS: &str = "leaders.csv";
pub(crate) const GAMES: &str = "games.csv";
pub(crate) const CHAMPION: &str = "champion.json";
pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const REPORT: &str = "report.html";
pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const CHECKPOINT: &str = "checkpoint.bin";
pub(crate) const PREVIOUS_CHECKPOINT: &str = "checkpoint.previous.bin";
const LOCK: &str = ".lock";

/// The files that gain a row each generation.
pub(crate) const LOGS: [&str; 2] = [GENERATIONS, LEADERS];
/// The files written when a run ends, in that order.
pub(crate) const FINALS: [&str; 3] = [CHAMPION, GAMES, SUMMARY];

const HEADER: &str = "# The settings of the evomino run in this folder, with defaults filled in.\n";

impl Experiment {
    /// Where this run goes unless told otherwise: `results/runs/NAME-seedN-HASH`. The hash covers
    /// every setting but the number of generations.
    pub fn default_folder(&self) -> Result<PathBuf> {
        let words = self.name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let name: String = words.collect::<Vec<_>>().join("-").chars().take(40).collect();
        let name = if name.is_empty() { "run" } else { &name };
        let hash = crc32fast::hash(self.identity()?.as_bytes());
        Ok(Path::new("results").join("runs").join(format!("{name}-seed{}-{hash:08x}", self.seed)))
    }
}

/// Reads the settings of the run in `dir`.
pub(crate) fn stored_experiment(dir: &Path) -> Result<Experiment> {
    let problem = if !dir.exists() {
        "it does not exist".into()
    } else if !dir.is_dir() {
        "it is a file".into()
    } else if !dir.join(EXPERIMENT).exists() {
        format!("it has no {EXPERIMENT}")
    } else {
        return Experiment::from_file(dir.join(EXPERIMENT));
    };
    Err(Error::Input(format!("{} is not a run folder: {problem}", dir.display())))
}

/// A run folder that only this process may write. The system lifts the lock when the process ends,
/// however it ends.
pub(super) struct Folder {
    pub dir: PathBuf,
    _lock: File,
}

impl Folder {
    /// Takes a folder that is new, empty or a run's.
    pub fn claim(dir: &Path) -> Result<Self> {
        if dir.as_os_str().is_empty() || dir.exists() && !dir.is_dir() {
            return Err(Error::Input(format!("`{}` is not a folder", dir.display())));
        }
        fs::create_dir_all(dir).map_err(Error::io("create", dir))?;
        let names = names_in(dir)?;
        if let Some(stranger) = stranger(dir, &names) {
            return Err(Error::Input(format!(
                "{} is not a run folder and is not empty (it holds `{stranger}`), so nothing was \
                 written; choose a new or empty folder",
                dir.display()
            )));
        }

        let path = dir.join(LOCK);
        let lock = File::options().create(true).append(true).open(&path);
        let lock = lock.map_err(Error::io("write in", dir))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                let dir = dir.display();
                return Err(Error::Failed(format!("{dir} is in use by another evomino process")));
            }
            Err(TryLockError::Error(cause)) => return Err(Error::io("lock", path)(cause)),
        }
        let folder = Self { dir: dir.into(), _lock: lock };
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
        self.write(EXPERIMENT, format!("{HEADER}{}", experiment.to_toml()?))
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
    names.sort();
    Ok(names)
}

/// A file that shows the folder to be someone else's. A person's own `experiment.toml` is one: only
/// ours starts with the header or has a checkpoint or manifest beside it.
fn stranger<'a>(dir: &Path, names: &'a [String]) -> Option<&'a String> {
    let has = |wanted| names.iter().any(|name| name == wanted);
    if has(EXPERIMENT) && (has(MANIFEST) || has(CHECKPOINT)) {
        return None;
    }
    names.iter().find(|name| match name.as_str() {
        LOCK | ".DS_Store" => false,
        EXPERIMENT => !starts_with_header(&dir.join(EXPERIMENT)),
        name => !atomic::is_draft(name),
    })
}

fn starts_with_header(path: &Path) -> bool {
    let mut start = [0; HEADER.len()];
    let read =
        File::open(path).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start));
    read.is_ok() && start == HEADER.as_bytes()
}
