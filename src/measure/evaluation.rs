//! Measuring a finished player, on seeds that no run uses.

use super::{Evaluator, Measurement, Standings};
use crate::{
    Result,
    bridge::as_guest,
    error::Invalid,
    game::{Fixture, Match, Rules},
    player::Model,
    random::Series,
};

/// The most games in one batch. Each leaves a record in memory.
pub(crate) const MAX_GAMES: u64 = 1_000_000;
/// The highest cap on one game: weeks of play on one core.
pub(crate) const MAX_CAP: u64 = 1_000_000_000_000;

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

    pub(crate) fn play(&self, model: &Model, evaluator: &Evaluator) -> Result<Measurement> {
        self.check()?;
        let seeds = Series::EVALUATION_GAMES.seeds(self.seed, 0..self.games);
        evaluator.measure(model, &seeds, self.max_pieces)
    }
}

impl Default for Evaluation {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Which matches to set two players against each other in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matches {
    /// How many matches to play. The default is 200.
    pub count: u64,
    /// What the matches' seeds derive from. The default is 1.
    pub seed: u64,
    /// A match is drawn once each side has placed so many. The default is 1,000, which Block
    /// Battle's solid rows never allow.
    pub max_pieces: u64,
}

impl Matches {
    pub(crate) const DEFAULT: Self = Self { count: 200, seed: 1, max_pieces: 1000 };

    /// So many matches, with the default seed and cap.
    pub fn count(count: u64) -> Self {
        Self { count, ..Self::DEFAULT }
    }

    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("matches", self.count, 1..=MAX_GAMES)?;
        Invalid::unless_in("max_pieces", self.max_pieces, 1..=MAX_CAP)
    }

    /// What two players with these rules of their own meet under: the first that has attack, or else
    /// Block Battle's.
    pub(crate) fn rules(own: [&Rules; 2]) -> Rules {
        let with_attack = own.into_iter().find(|rules| Match::is_in_turns(rules));
        with_attack.map_or(Rules::block_battle(), Match::rules)
    }

    /// The match with this number, from 0.
    pub(crate) fn fixture(&self, rules: &Rules, number: u64) -> Fixture {
        let seed_of = |number| Series::MATCHES.seed(self.seed, number);
        Fixture::nth(rules, number, seed_of, self.max_pieces)
    }

    pub(crate) fn play(&self, models: [&Model; 2], evaluator: &Evaluator) -> Result<Standings> {
        self.check()?;
        let rules = Self::rules(models.map(Model::rules));
        let [model, opponent] = models.map(|model| as_guest(model, rules));
        let seeds = Series::MATCHES.seeds(self.seed, 0..self.count);
        let records = evaluator.matches(&[model?], &opponent?, &seeds, self.max_pieces)?;
        Ok(Standings::of(&records[0], &rules))
    }
}

impl Default for Matches {
    fn default() -> Self {
        Self::DEFAULT
    }
}
