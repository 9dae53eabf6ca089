//! Drawing stored runs and studies.

use std::path::{Path, PathBuf};

use crate::{Result, report};

/// Draws the plots and the report of one run or study, or several runs together, in the folder
/// `out`. Returns the files that were written.
pub fn plot(dirs: &[impl AsRef<Path>], out: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let dirs: Vec<PathBuf> = dirs.iter().map(|dir| dir.as_ref().into()).collect();
    report::page_for(&dirs, Some(out.as_ref()))?.write(out.as_ref())
}
