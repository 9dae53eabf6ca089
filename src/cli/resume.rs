//! `evomino resume`.

use std::path::PathBuf;

use super::{
    args::{Work, setting},
    compare, run,
};
use crate::{Error, Result, Study};

/// Continue a stopped run or study, or extend a finished one
///
/// The results are byte-identical to those of a run that was never stopped.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino resume my-run
  evomino resume my-run --generations 30")]
pub(super) struct Args {
    /// The folder of a run or a study
    dir: PathBuf,
    /// End the run after this many generations in all, and update its experiment.toml
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    generations: Option<u64>,
    /// Show the run live in the terminal; results do not depend on it
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    #[command(flatten)]
    work: Work,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        if Study::is_in(&self.dir) {
            if self.watch {
                return Err(Error::Input("--watch shows one run, not a comparison".into()));
            }
            return compare::finish(&self.dir, &self.work, |options| {
                crate::resume_study(&self.dir, self.generations, options)
            });
        }
        run::finish(&self.dir, &self.work, self.watch, |options| {
            crate::resume(&self.dir, self.generations, options)
        })
    }
}
