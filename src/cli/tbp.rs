//! `evomino tbp`.

use std::{io, path::PathBuf};

use super::{args::ModelChoice, output};
use crate::{Model, Result, Rules, api::tools::tbp, game::MAX_PREVIEWS};

/// Play modern Tetris on standard input and output, by the Tetris Bot Protocol
///
/// Give this command to a front end as a bot. Any model plays under the protocol's rules, and looks
/// no further than the queue that it is given.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino tbp
  evomino tbp dt-20 --set player.lookahead=4 --set player.beam=20
  evomino tbp --set game.hold=false")]
pub(super) struct Args {
    /// A built-in model (see `evomino models`), a model file or a run folder
    #[arg(default_value = "neural-modern")]
    model: PathBuf,
    #[command(flatten)]
    choice: ModelChoice,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        // The host decides how many there are.
        let start = |stored: &Model| Rules { previews: MAX_PREVIEWS, ..tbp::rules_for(stored) };
        let model = self.choice.load_adapted(&self.model, start, tbp::fixed_rules)?;
        tbp::serve(&model, &mut io::stdin().lock(), output::offer)
    }
}
