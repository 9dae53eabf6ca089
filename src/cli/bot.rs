//! `evomino bot`.

use std::{
    io::{self, BufRead, Read},
    path::PathBuf,
};

use super::{args::ModelChoice, output};
use crate::{Error, Result, Rules, api::tools::Bot};

/// A field takes 400. Anything longer is read in pieces, none of which means anything.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// The engine allows half a second a move, so the bot can afford more than a simulated match can.
const DEEPER: [&str; 2] = ["player.search=3", "player.beam=3"];

/// Play AI Block Battle on standard input and output
///
/// Give this command to the engine as a bot. Any model plays under Block Battle's rules.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino bot
  evomino bot lee --set player.lookahead=0")]
pub(super) struct Args {
    /// A built-in model (see `evomino models`), a model file or a run folder [default: neural-battle,
    /// with a deeper search]
    model: Option<PathBuf>,
    #[command(flatten)]
    choice: ModelChoice,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let (model, choice) = match self.model {
            Some(model) => (model, self.choice),
            None => ("neural-battle".into(), self.choice.after(&DEEPER)),
        };
        let mut bot = Bot::new(&choice.load_under(&model, |_| Rules::block_battle())?)?;
        let (mut input, mut line) = (io::stdin().lock(), Vec::new());
        let unreadable = |cause| Error::Failed(format!("cannot read standard input: {cause}"));
        while input
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .map_err(unreadable)?
            > 0
        {
            if let Some(answer) = bot.hear(&String::from_utf8_lossy(&line)) {
                if !output::offer(&answer.moves)? {
                    break;
                }
                answer
                    .problem
                    .iter()
                    .for_each(|why| output::note(&format!("note: no moves: {why}")));
            }
            line.clear();
        }
        Ok(())
    }
}
