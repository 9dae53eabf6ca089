//! Writing a file so that a crash leaves the old contents or the new, never a mixture.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use tempfile::NamedTempFile;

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
    draft(path, bytes)?.persist(path)?;
    Ok(())
}

/// Contents that are safely on disk beside `path`, but not yet under its name.
pub(super) fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    // Made as any file is, since a temporary one could be read by its owner alone.
    let create = |path: &Path| File::create_new(path);
    let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, create)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_data()?;
    Ok(draft)
}
