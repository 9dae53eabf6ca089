//! Training one player.

use std::path::Path;

use super::Options;
use crate::{
    Result,
    experiment::{Experiment, Extension},
    store::{self, Reproduction, Run, RunFiles},
    study::Finish,
    train::{Context, Event, Stop},
};

/// Trains a player in the folder `dir`, and writes its plots and report.
///
/// If the folder already holds this run, the run continues from where it stopped, even if
/// `experiment` has a higher `training.generations`, `budget` or `target`. A folder that holds
/// anything else is refused.
pub fn run(experiment: &Experiment, dir: impl AsRef<Path>, options: Options) -> Result<RunFiles> {
    let (dir, finish) = (dir.as_ref(), finisher(options.skips_plots));
    let experiment = &options.with_scorer_in(experiment)?;
    options
        .for_run(|own, context| finish(warned(Run::open(experiment, dir, own)?, context), context))
}

/// Continues the run in `dir`. It ends after so many generations in all, or where an [`Extension`]
/// says, or with `None` where its settings do.
pub fn resume(
    dir: impl AsRef<Path>,
    extension: impl Into<Extension>,
    options: Options,
) -> Result<RunFiles> {
    let (dir, extension, finish) = (dir.as_ref(), extension.into(), finisher(options.skips_plots));
    options.for_run(|own, context| {
        let files = finish(warned(Run::reopen(dir, extension, own)?, context), context)?;
        if let Some(warning) = shortfall(&files, extension) {
            (context.notify)(Event::Warning(&warning));
        }
        Ok(files)
    })
}

/// Says why a run ended before a limit that was just set, if it did.
pub(super) fn shortfall(run: &RunFiles, extension: Extension) -> Option<String> {
    let played = run.generations.len() as u64;
    let stop = run.stopped_by?;
    let (is_set, cause, key) = match stop {
        Stop::Target => (extension.target.is_some(), "its target is met", "target"),
        Stop::Budget => (extension.budget.is_some(), "its budget is spent", "budget"),
        Stop::PlacementBudget => {
            let is_set = extension.placement_budget.is_some();
            (is_set, "its budget is spent", "placement_budget")
        }
        Stop::Generations => (extension.generations.is_some(), "that is its last", "generations"),
    };
    let wanted_more = extension.generations.is_some_and(|asked| asked > played)
        || extension.budget.is_some_and(|asked| asked > run.training_pieces())
        || extension.placement_budget > run.training_placements()
        || extension.target.is_some();
    (wanted_more && !is_set).then(|| {
        format!(
            "the run ends at generation {played}, since {cause}; to go further, raise \
             `training.{key}` with `resume --{}`",
            key.replace('_', "-")
        )
    })
}

/// Runs the run in `dir` again elsewhere, and compares the results. Nothing in `dir` changes.
pub fn reproduce(dir: impl AsRef<Path>, options: Options) -> Result<Reproduction> {
    options.for_run(|own, context| store::reproduce(dir.as_ref(), own, context))
}

fn warned(run: Run, context: Context) -> Run {
    run.experiment().warnings().iter().for_each(|text| (context.notify)(Event::Warning(text)));
    run
}

/// What takes a run to its end, and draws it if that is wanted.
pub(super) fn finisher(skips_plots: bool) -> Finish {
    match skips_plots {
        #[cfg(feature = "plots")]
        false => super::plots::finish_and_draw,
        _ => |mut run, context| run.complete(context).and_then(|()| RunFiles::load(run.dir())),
    }
}
