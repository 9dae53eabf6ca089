//! Drawing stored runs and studies.

use std::path::{Path, PathBuf};

use crate::{
    Error, Result, report,
    study::{Study, StudyFiles},
};

/// Draws the plots and the report of one run or study, or several runs together, in the folder
/// `out`. Returns the files that were written.
pub fn plot(dirs: &[impl AsRef<Path>], out: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let dirs: Vec<PathBuf> = dirs.iter().map(|dir| dir.as_ref().into()).collect();
    match &dirs[..] {
        [] => Err(Error::Input("there is no folder to draw".into())),
        [dir] if Study::is_in(dir) => report::write_study(&StudyFiles::load(dir)?, out.as_ref()),
        [dir] => report::write_run(dir, out.as_ref()),
        dirs => report::write_overlay(dirs, out.as_ref()),
    }
}
