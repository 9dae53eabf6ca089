//! `evomino reproduce`.

use std::path::PathBuf;

use serde_json::json;

use super::{args::Work, compare, output, progress::Progress};
use crate::{Error, Reproduction, Result, Study};

/// Play a run or a study again from its settings, and name the first difference
///
/// Nothing in the folder changes. The exit status is 1 if there is a difference.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  evomino reproduce my-run --threads 1")]
pub(super) struct Args {
    /// The folder of a run or a study
    dir: PathBuf,
    #[command(flatten)]
    work: Work,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        if Study::is_in(&self.dir) {
            return compare::reproduce(&self.dir, &self.work);
        }
        let progress = Progress::new(self.work.format.quiet, None);
        let Reproduction { files, difference } = self.work.carry_out(&progress, |execution| {
            crate::reproduce(&self.dir, execution.options().on_event(|event| progress.show(event)))
        })?;
        let dir = self.dir.display();
        if self.work.format.json {
            let identical = difference.is_none();
            output::print_json(
                &json!({"identical": identical, "files": files, "difference": difference}),
            )?;
        } else if difference.is_none() {
            output::print(&format!("{dir} reproduces: {} are identical.", files.join(", ")))?;
        }
        difference.map_or(Ok(()), |first| Err(Error::Failed(format!("{dir} differs in {first}"))))
    }
}
