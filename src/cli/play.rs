//! `evomino play`.

use std::{path::PathBuf, time::UNIX_EPOCH};

use super::{
    args::{ModelChoice, blame_option, setting},
    output,
    watch::{display_name, need_terminal, tally, until_stopped},
};
use crate::{Result, error::Invalid, replay::TOP_LEVEL, viewer};

/// Play a game yourself, with a model for hints
///
/// The rules are the model's. Press h for its hint, m to hand the game over and back, c for the
/// hold if there is one, and ? for the other keys.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino play
  evomino play my-run --level 5
  evomino play evolved-modern
  evomino play --set game.pieces=bag --seed 7")]
pub(super) struct Args {
    /// A built-in model (see `evomino models`), a model file or a run folder
    #[arg(default_value = "dt-20")]
    model: PathBuf,
    /// The game's seed [default: from the clock]
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    seed: Option<u64>,
    /// The level to start at, from 1 to 15; it rises every 10 lines
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = 1)]
    level: u64,
    #[command(flatten)]
    choice: ModelChoice,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        Invalid::unless_in("level", self.level, 1..=TOP_LEVEL.into()).map_err(blame_option)?;
        let model = self.choice.load(&self.model)?;
        need_terminal("play", "`evomino watch MODEL --gif FILE` shows a game without one")?;
        let clock = || UNIX_EPOCH.elapsed().map_or(0, |time| time.subsec_micros().into());
        let (name, seed) = (display_name(&self.model, &model), self.seed.unwrap_or_else(clock));
        let level = self.level as u8;
        let game = until_stopped(|control| viewer::play(&name, &model, seed, level, control))?;
        output::print(&format!("{}.", tally(&game)))
    }
}
