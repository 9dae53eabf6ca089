//! `[champion]`: how the champion is chosen among the leaders, and how it is tested.

use serde::{Deserialize, Serialize};

use super::{Metric, limits::MAX_GENERATIONS};
use crate::{
    bridge::as_guest,
    error::Invalid,
    game::Rules,
    measure::{Danger, MAX_CAP, MAX_GAMES, Splitting, Statistic, least_cap},
    player::Model,
};

/// The usual cap on the games of a player whose goal is to last.
pub(super) const SURVIVAL_CAP: u64 = 50_000;

/// When lines per death are estimated by splitting, beside the games that are always played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum UseSplitting {
    Never,
    /// In the test, if too few of its games died.
    Auto,
    /// In validation, the playoff and the test.
    Always,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ChampionSettings {
    pub metric: Metric,
    /// The built-in model that the metric "wins" plays against.
    pub opponent: String,
    pub validation_games: u64,
    pub validate_every: u64,
    pub finalists: usize,
    pub playoff_games: u64,
    pub test_games: u64,
    pub max_pieces: u64,
    pub splitting: UseSplitting,
    pub danger: Danger,
    /// Of the estimates in the playoff and the test.
    pub precision: f64,
    pub validation_precision: f64,
    /// An estimate begins no further repeats after this many pieces.
    pub splitting_pieces: u64,
}

impl Default for ChampionSettings {
    fn default() -> Self {
        Self {
            metric: Metric::Score,
            opponent: "dt-20".into(),
            validation_games: 10,
            validate_every: 1,
            finalists: 3,
            playoff_games: 10,
            test_games: 30,
            max_pieces: SURVIVAL_CAP,
            splitting: UseSplitting::Never,
            danger: Danger::default(),
            precision: 0.1,
            validation_precision: 0.3,
            splitting_pieces: 1_000_000_000,
        }
    }
}

impl ChampionSettings {
    pub(super) fn splitting_to(&self, precision: f64) -> Splitting {
        Splitting { danger: self.danger, precision, max_pieces: self.splitting_pieces }
    }

    /// The opponent, ready to play under `game`.
    pub(super) fn opponent(&self, game: &Rules) -> Result<Model, Invalid> {
        let invalid = |problem: String| Invalid::new("opponent", problem);
        let model = Model::builtin(&self.opponent).ok_or_else(|| {
            invalid(format!("`{}` is not a built-in model; see `evomino models`", self.opponent))
        })?;
        as_guest(&model, *game).map_err(|cause| invalid(cause.to_string()))
    }

    pub(super) fn check(&self, game: &Rules) -> Result<(), Invalid> {
        Invalid::unless_in("validation_games", self.validation_games, 1..=MAX_GAMES)?;
        Invalid::unless_in("validate_every", self.validate_every, 1..=MAX_GENERATIONS)?;
        Invalid::unless_in("finalists", self.finalists, 1..=100)?;
        Invalid::unless_in("playoff_games", self.playoff_games, 0..=MAX_GAMES)?;
        Invalid::unless_in("test_games", self.test_games, 0..=MAX_GAMES)?;
        Invalid::unless_in("max_pieces", self.max_pieces, 1..=MAX_CAP)?;
        Invalid::unless_in("splitting_pieces", self.splitting_pieces, 1..=MAX_CAP)?;
        if matches!(&self.metric, Metric::Formula(formula) if formula.uses(Statistic::LinesPerDeath))
        {
            let explain = |Invalid { key, problem, .. }| {
                Invalid::new(key, format!("a short cap hides deaths from the metric: {problem}"))
            };
            Invalid::unless_in("max_pieces", self.max_pieces, least_cap(game)..=MAX_CAP)
                .map_err(explain)?;
        }
        for (key, precision) in
            [("precision", self.precision), ("validation_precision", self.validation_precision)]
        {
            self.splitting_to(precision)
                .check()
                .map_err(|invalid| Invalid::new(key, invalid.problem))?;
        }
        Ok(())
    }
}
