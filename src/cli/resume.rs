//! `evomino resume`.

use std::{convert::Infallible, path::PathBuf};

use super::{
    args::{Plots, Work, setting},
    compare, run,
};
use crate::{
    Error, Result, Study,
    api::tools::{self, Extension},
};

/// Continue a stopped run or study, or extend a finished one
///
/// The results are byte-identical to those of a run that was never stopped.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino resume my-run
  evomino resume my-run --generations 30
  evomino resume my-study --budget 2e7")]
pub(super) struct Args {
    /// The folder of a run or a study
    dir: PathBuf,
    /// End the run after this many generations in all, and update its experiment.toml
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    generations: Option<u64>,
    /// Raise the budget of training pieces, training.budget, to this many in all
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    budget: Option<u64>,
    /// Raise the budget of placements scored, training.placement_budget, to this many in all
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    placement_budget: Option<u64>,
    /// Raise the validation result that ends the run, training.target, to this
    #[arg(long, value_name = "RESULT", value_parser = setting::<f64>)]
    target: Option<f64>,
    /// Show the run live in the terminal; results do not depend on it
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    #[arg(long, hide = true, value_name = "N", value_parser = renamed("--budget"))]
    max_pieces: Option<Infallible>,
    #[arg(long, hide = true, value_name = "N", value_parser = renamed("--placement-budget"))]
    max_placements: Option<Infallible>,
    #[command(flatten)]
    plots: Plots,
    #[command(flatten)]
    work: Work,
}

/// Refuses any value of a flag that has a new name.
fn renamed(name: &'static str) -> impl Fn(&str) -> Result<Infallible, String> + Clone {
    move |_| Err(format!("this flag is now {name}"))
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let Self { generations, budget, placement_budget, target, .. } = self;
        let extension = Extension { generations, budget, placement_budget, target };
        if Study::is_in(&self.dir) {
            if self.watch {
                return Err(Error::Input("--watch shows one run, not a comparison".into()));
            }
            return compare::finish(&self.dir, &self.work, |options| {
                tools::extend_study(&self.dir, extension, options.plots(self.plots.wanted))
            });
        }
        run::finish(&self.dir, &self.work, self.watch, |options| {
            crate::resume(&self.dir, extension, options.plots(self.plots.wanted))
        })
    }
}
