//! A file that a command is told to write.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::output::note;
use crate::{
    Error, Result,
    api::tools::{Owner, write_atomic},
};

/// A path that may be written: it is none of the command's inputs, and no run or study owns it.
pub(super) struct Destination<'a>(&'a Path);

impl<'a> Destination<'a> {
    /// Comes before the work, since a slip in the path should cost only a moment.
    pub fn check(option: &str, path: &'a Path, inputs: &[PathBuf]) -> Result<Self> {
        let real = |path: &Path| fs::canonicalize(path).ok().filter(|path| path.is_file());
        let (target, folder) = (real(path), path.parent().filter(|it| !it.as_os_str().is_empty()));
        let problem = if path.is_dir() {
            "it is a folder; name a file".into()
        } else if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
            format!("there is no folder {}", folder.display())
        } else if target.is_some() && inputs.iter().any(|input| real(input) == target) {
            "it is an input of this command; name another file".into()
        } else if let Some(owner) = Owner::of(path) {
            owner.objection()
        } else {
            return Ok(Self(path));
        };
        Err(Error::Input(format!("{option}: cannot write {}: {problem}", path.display())))
    }

    /// The same for an option that is named after what it writes, such as `--gif`. A name with
    /// another ending would mislead whatever opens it.
    pub fn check_format(format: &str, path: &'a Path, inputs: &[PathBuf]) -> Result<Self> {
        let destination = Self::check(&format!("--{format}"), path, inputs)?;
        let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
        match (format, ending.as_deref().unwrap_or(format)) {
            ("html", "htm") | ("csv", "txt") => Ok(destination),
            (format, ending) if format == ending => Ok(destination),
            _ => Err(Error::Input(format!(
                "--{format}: the name of {} must end in .{format}",
                path.display()
            ))),
        }
    }

    /// Writes the file, and says so if that replaced one.
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let existed = self.0.metadata().is_ok_and(|old| old.is_file() && old.len() > 0);
        write_atomic(self.0, bytes)?;
        if existed {
            note(&format!("note: replaced {}", self.0.display()));
        }
        Ok(())
    }
}
