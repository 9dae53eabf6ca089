//! Measuring a finished player, on seeds that no run uses.

use serde::Serialize;

use super::{
    config::{MAX_CAP, MAX_GAMES},
    validation::{play, seeds},
};
use crate::{
    Result,
    error::Invalid,
    measure::{GameRecord, Lab, Summary},
    player::Model,
    random::Purpose,
};

/// Which games to measure a player on. Models that are given equal evaluations meet equal pieces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// How many games to play. The default is 100.
    pub games: u64,
    /// What the games' seeds derive from. The default is 1.
    pub seed: u64,
    /// The cap on each game. The default is 100,000.
    pub max_pieces: u64,
}

impl Evaluation {
    pub(crate) const DEFAULT: Self = Self { games: 100, seed: 1, max_pieces: 100_000 };

    /// So many games, with the default seed and cap.
    pub fn games(games: u64) -> Self {
        Self { games, ..Self::DEFAULT }
    }

    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("games", self.games, 1..=MAX_GAMES)?;
        Invalid::unless_in("max_pieces", self.max_pieces, 1..=MAX_CAP)
    }

    pub(crate) fn play(&self, model: &Model, lab: &Lab) -> Result<Vec<GameRecord>> {
        self.check()?;
        play(lab, model, &seeds(self.seed, Purpose::Evaluation, 0, 0..self.games), self.max_pieces)
    }
}

impl Default for Evaluation {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// What a player's games say about it. It serializes to the figures of `evomino eval --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Measurement(Summary);

impl Measurement {
    pub(crate) fn of(games: &[GameRecord]) -> Self {
        Self(Summary::of(games))
    }

    /// The pieces played in all the games.
    pub fn pieces(&self) -> u64 {
        self.0.pieces
    }

    /// How many games died before the cap.
    pub fn deaths(&self) -> u64 {
        self.0.deaths
    }

    /// The mean lines of the games as played. A capped game counts with the lines it had.
    pub fn mean_lines(&self) -> f64 {
        self.0.mean_lines
    }

    /// The 95% interval of the mean lines.
    pub fn mean_lines_ci(&self) -> [f64; 2] {
        self.0.mean_lines_ci
    }

    /// The mean score of the games as played.
    pub fn mean_score(&self) -> f64 {
        self.0.mean_score
    }

    /// All lines over all deaths, which a cap does not bias. `None` if no game died.
    pub fn lines_per_death(&self) -> Option<f64> {
        self.0.lines_per_death
    }

    /// The 95% interval of the lines per death. It has no upper end if no game died.
    pub fn lines_per_death_ci(&self) -> (f64, Option<f64>) {
        self.0.lines_per_death_ci
    }
}
