//! Writing a file so that a crash leaves the old contents or the new, never a mixture.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process,
    sync::atomic::{AtomicU64, Ordering},
};

use crate::{Error, Result};

const DRAFT_PREFIX: &str = ".evomino-draft-";

/// Replaces the file at `path` with `bytes`, in one step.
pub(crate) fn write_atomic(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    let (path, bytes) = (path.as_ref(), bytes.as_ref());
    match fs::metadata(path) {
        // A pipe or a device is there to be written to, not replaced.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        Ok(_) => fs::canonicalize(path).and_then(|target| replace(&target, bytes)),
        Err(_) => replace(path, bytes),
    }
    .map_err(Error::io("write", path))
}

/// Whether a file is one that a killed process left half written.
pub(super) fn is_draft(name: &str) -> bool {
    name.starts_with(DRAFT_PREFIX)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::write(path, bytes)?.publish(path)
}

/// Contents that are safely on disk, but not yet under their name.
pub(super) struct Draft(PathBuf);

impl Draft {
    pub fn write(beside: &Path, bytes: &[u8]) -> io::Result<Self> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let draft =
            Self(beside.with_file_name(format!("{DRAFT_PREFIX}{}-{number}", process::id())));
        let mut file = File::create(&draft.0)?;
        file.write_all(bytes)?;
        file.sync_data()?;
        Ok(draft)
    }

    pub fn publish(self, path: &Path) -> io::Result<()> {
        fs::rename(&self.0, path)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // There is nothing left to remove once it is published.
        let _ = fs::remove_file(&self.0);
    }
}
