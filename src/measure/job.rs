//! Work as plain data. A job carries its own rules, weights and seeds, so it gives the same outcome
//! wherever and whenever it runs.

use serde::{Deserialize, Serialize};

use super::{
    Danger, GameRecord, MatchRecord, Monitor, games,
    levels::{self, Levels, Pilot},
    matches,
    splitting::{self, Repeat},
};
use crate::{Result, bridge::Cartridge, player::Model};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Job {
    /// A game from each seed.
    Games { model: Model, seeds: Vec<u64>, max_pieces: u64 },
    /// A game in FCEUX.
    Emulated { model: Model, rom: Cartridge, seed: u64, max_pieces: u64 },
    /// A match from each seed.
    Matches { models: Box<[Model; 2]>, seeds: Vec<u64>, max_rounds: u64 },
    /// Finds levels for splitting.
    Pilot { model: Model, danger: Danger, seed: u64 },
    /// One repeat of splitting.
    Splitting { model: Model, levels: Levels, states: u32, seed: u64 },
}

/// What the [`Job`] of the same name gives.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Games(Vec<GameRecord>),
    Emulated(GameRecord),
    Matches(Vec<MatchRecord>),
    Pilot(Pilot),
    Splitting(Repeat),
}

impl Job {
    pub fn run(&self, monitor: &Monitor) -> Result<Outcome> {
        match *self {
            Self::Games { ref model, ref seeds, max_pieces } => {
                games::play(model, seeds, max_pieces, monitor).map(Outcome::Games)
            }
            Self::Emulated { ref model, ref rom, seed, max_pieces } => {
                games::emulate(model, rom, seed, max_pieces, monitor).map(Outcome::Emulated)
            }
            Self::Matches { ref models, ref seeds, max_rounds } => {
                matches::play(models, seeds, max_rounds, monitor).map(Outcome::Matches)
            }
            Self::Pilot { ref model, danger, seed } => {
                levels::pilot(model, danger, seed, monitor).map(Outcome::Pilot)
            }
            Self::Splitting { ref model, ref levels, states, seed } => {
                splitting::repeat(model, levels, states, seed, monitor).map(Outcome::Splitting)
            }
        }
    }
}
