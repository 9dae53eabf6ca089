//! `[fitness]`, and the `[[stages]]` that override it for the first generations.

use serde::{Deserialize, Serialize};

use super::{MAX_CAP, MAX_GAMES, evolution::MAX_GENERATIONS};
use crate::{
    error::Invalid,
    game::{Rules, Scoring},
    measure::{Danger, Splitting},
};

/// What a member is rewarded for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Objective {
    Score,
    Lines,
    /// All lines over one more than the deaths, which is finite and still rewards surviving.
    LinesPerDeath,
    /// The logarithm of the lines per game that multilevel splitting estimates.
    Splitting,
    /// The share of matches won against the previous generation's leader. A draw is half a win.
    Wins,
}

impl Objective {
    pub fn label(self) -> &'static str {
        match self {
            Self::Score => "score per game",
            Self::Lines => "lines per game",
            Self::LinesPerDeath => "lines / (deaths + 1)",
            Self::Splitting => "log10 lines per game",
            Self::Wins => "share won against the last leader",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fitness {
    pub objective: Objective,
    /// Per member and generation. Under splitting, each is one repeat of the estimate.
    pub games: u64,
    /// The cap of the first generation.
    pub start_pieces: u64,
    pub max_pieces: u64,
    /// The cap doubles after a generation in which this share of the games reached it.
    pub growth_share: f64,
    /// The share of the members that play a second round.
    pub contenders: f64,
    pub contender_games: u64,
    pub danger: Danger,
    /// States kept per level, under splitting.
    pub states: u32,
}

impl Default for Fitness {
    fn default() -> Self {
        Self {
            objective: Objective::Score,
            games: 1,
            start_pieces: 500,
            max_pieces: 32_000,
            growth_share: 0.1,
            contenders: 0.0,
            contender_games: 4,
            danger: Danger::default(),
            states: 100,
        }
    }
}

impl Fitness {
    /// The cap in force, given the one that earlier generations have grown.
    pub fn cap(&self, grown: u64) -> u64 {
        grown.max(self.start_pieces).min(self.max_pieces)
    }

    pub fn second_round_games(&self) -> u64 {
        if self.contenders > 0.0 { self.contender_games } else { 0 }
    }

    pub fn check(&self, game: &Rules) -> Result<(), Invalid> {
        if self.objective == Objective::Splitting {
            Splitting::suits(game).map_err(|problem| Invalid::new("objective", problem))?;
        }
        if self.objective == Objective::Wins && game.scoring != Scoring::BlockBattle {
            return Err(Invalid::new(
                "objective",
                "matches need `game.scoring` = \"block_battle\"",
            ));
        }
        Invalid::unless_in("games", self.games, 1..=MAX_GAMES)?;
        Invalid::unless_in("start_pieces", self.start_pieces, 1..=MAX_CAP)?;
        Invalid::unless_in("max_pieces", self.max_pieces, 1..=MAX_CAP)?;
        Invalid::unless_in("growth_share", self.growth_share, 0.0..=1.0)?;
        Invalid::unless_in("contenders", self.contenders, 0.0..=1.0)?;
        Invalid::unless_in("contender_games", self.contender_games, 1..=MAX_GAMES)?;
        Invalid::unless_in("states", self.states, 10..=100_000)
    }
}

/// Some generations on another board height, lookahead or fitness. What it leaves out is as in the main
/// settings.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stage {
    pub generations: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lookahead: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objective: Option<Objective>,
    #[serde(skip_serializing_if = "Option::is_none")]
    games: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_pieces: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_pieces: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth_share: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contenders: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contender_games: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    danger: Option<Danger>,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<u32>,
}

impl Stage {
    pub fn apply(&self, game: Rules, main: Fitness) -> (Rules, Fitness) {
        let fitness = Fitness {
            objective: self.objective.unwrap_or(main.objective),
            games: self.games.unwrap_or(main.games),
            start_pieces: self.start_pieces.unwrap_or(main.start_pieces),
            max_pieces: self.max_pieces.unwrap_or(main.max_pieces),
            growth_share: self.growth_share.unwrap_or(main.growth_share),
            contenders: self.contenders.unwrap_or(main.contenders),
            contender_games: self.contender_games.unwrap_or(main.contender_games),
            danger: self.danger.unwrap_or(main.danger),
            states: self.states.unwrap_or(main.states),
        };
        (Rules { height: self.height.unwrap_or(game.height), ..game }, fitness)
    }

    pub fn check(&self, game: Rules, main: Fitness) -> Result<(), Invalid> {
        Invalid::unless_in("generations", self.generations, 1..=MAX_GENERATIONS)?;
        let (game, fitness) = self.apply(game, main);
        game.check()?;
        Invalid::unless_in("lookahead", self.lookahead.unwrap_or(0), 0..=1)?;
        fitness.check(&game)
    }
}
