//! Plots and the HTML report, drawn from the files of a run or a study alone.

mod archive;
mod curves;
mod draw;
mod fitness;
mod graph;
mod lineage;
mod overlay;
mod page;
mod run;
mod search;
mod study;
mod tables;
mod weights;
pub(crate) mod wording;

use std::path::{Path, PathBuf};

pub(crate) use self::{
    page::TextTable,
    study::{arms_table, pairs_table, verdicts},
};
use crate::{
    Error, Result,
    store::{
        RunFiles,
        names::{EXPERIMENT, REPORT},
    },
    study::{Study, StudyFiles},
};

/// Writes the plots and the page of the run in `dir` to `out`, and returns their paths.
pub(crate) fn write_run(dir: &Path, out: &Path) -> Result<Vec<PathBuf>> {
    let run = RunFiles::load(dir)?;
    keep_good_plots(&run.warnings, out)?;
    run::page(&run, dir)?.write(out)
}

/// Writes a plot and a page that show several runs together.
pub(crate) fn write_overlay(dirs: &[PathBuf], out: &Path) -> Result<Vec<PathBuf>> {
    let runs = dirs.iter().map(RunFiles::load).collect::<Result<Vec<_>>>()?;
    if out.join(EXPERIMENT).exists() || Study::is_in(out) {
        let problem =
            "has a report of its own, which an overlay would replace; choose another folder";
        return Err(Error::Input(format!("{} {problem}", out.display())));
    }
    overlay::page(&runs, dirs)?.write(out)
}

/// Writes the plots and the page of a study.
pub(crate) fn write_study(files: &StudyFiles, out: &Path) -> Result<Vec<PathBuf>> {
    if files.runs.iter().all(Vec::is_empty) {
        let name = &files.study.name;
        return Err(Error::Input(format!("the folder of `{name}` has no finished run to draw")));
    }
    keep_good_plots(&files.changes, out)?;
    study::page(files)?.write(out)
}

/// Refuses to replace a report with one that is drawn from changed files.
fn keep_good_plots(changes: &[String], out: &Path) -> Result<()> {
    if changes.is_empty() || !out.join(REPORT).exists() {
        return Ok(());
    }
    Err(Error::Input(format!(
        "{}, so the plots in {} are left as they are; to draw the files as they are now, name a new \
         folder with --out",
        changes.join(", and "),
        out.display()
    )))
}
