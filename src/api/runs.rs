//! Training one player.

use std::path::Path;

use super::Options;
use crate::{
    Result,
    experiment::Experiment,
    report,
    store::{self, Reproduction, Run, RunFiles, names::REPORT},
    train::Context,
};

/// Trains a player in the folder `dir`, and writes its plots and report.
///
/// If the folder already holds this run, the run continues from where it stopped. A folder that
/// holds anything else is refused.
pub fn run(experiment: &Experiment, dir: impl AsRef<Path>, options: Options) -> Result<RunFiles> {
    let dir = dir.as_ref();
    options.for_run(|custom, context| finish(Run::open(experiment, dir, custom)?, context))
}

/// Continues the run in `dir`, or makes it end after `generations` in all.
pub fn resume(
    dir: impl AsRef<Path>,
    generations: Option<u64>,
    options: Options,
) -> Result<RunFiles> {
    let dir = dir.as_ref();
    options.for_run(|custom, context| finish(Run::reopen(dir, generations, custom)?, context))
}

/// Runs the run in `dir` again elsewhere, and compares the results. Nothing in `dir` changes.
pub fn reproduce(dir: impl AsRef<Path>, options: Options) -> Result<Reproduction> {
    options.for_run(|custom, context| store::reproduce(dir.as_ref(), custom, context))
}

/// Takes a run to its end and draws it, while its folder is still locked.
pub(super) fn finish(mut run: Run, context: Context) -> Result<RunFiles> {
    run.complete(context)?;
    let dir = run.dir();
    // A run that had work left has no report: it was removed with the old results.
    if !dir.join(REPORT).exists() {
        report::write_run(dir, dir)?;
    }
    RunFiles::load(dir)
}
