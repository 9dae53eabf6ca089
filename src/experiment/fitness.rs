//! `[fitness]`, and the `[[stages]]` that override it for the first generations.

use serde::{Deserialize, Serialize};

use super::{ObjectiveKind, limits::MAX_GENERATIONS};
use crate::{
    error::Invalid,
    game::{Randomizer, Rules},
    measure::{Danger, MAX_CAP, MAX_GAMES, Statistic, least_cap},
};

/// Declares each key of `[fitness]` once, for the main table and for a stage's overrides.
macro_rules! fitness_keys {
    ($($(#[$doc:meta])* $key:ident: $type:ty = $default:expr,)+) => {
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct FitnessSettings {
            $($(#[$doc])* pub $key: $type,)+
        }

        impl Default for FitnessSettings {
            fn default() -> Self {
                Self { $($key: $default,)+ }
            }
        }

        /// Some generations with overrides of the board's height, the pieces, the lookahead, or any
        /// key of `[fitness]`.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct Stage {
            pub generations: u64,
            #[serde(skip_serializing_if = "Option::is_none")]
            height: Option<u8>,
            #[serde(skip_serializing_if = "Option::is_none")]
            pieces: Option<Randomizer>,
            #[serde(skip_serializing_if = "Option::is_none")]
            pub lookahead: Option<u8>,
            $(#[serde(skip_serializing_if = "Option::is_none")] $key: Option<$type>,)+
        }

        impl Stage {
            pub fn apply(&self, game: Rules, main: &FitnessSettings) -> (Rules, FitnessSettings) {
                let fitness = FitnessSettings { $($key: self.$key.as_ref().unwrap_or(&main.$key).clone(),)+ };
                let (height, pieces) = (self.height.unwrap_or(game.height), self.pieces.unwrap_or(game.pieces));
                (Rules { height, pieces, ..game }, fitness)
            }
        }
    };
}

fitness_keys! {
    objective: ObjectiveKind = ObjectiveKind::Games(vec![Statistic::Score.into()]),
    /// Per member and generation. Under splitting, each is one repeat of the estimate, and under
    /// regret one game of the teacher's.
    games: u64 = 1,
    /// The cap of the first generation.
    start_pieces: u64 = 500,
    max_pieces: u64 = 32_000,
    /// The cap doubles after a generation in which this share of the games reached it.
    growth_share: f64 = 0.1,
    /// The share of the members that play a second round.
    contenders: f64 = 0.0,
    contender_games: u64 = 4,
    danger: Danger = Danger::default(),
    /// States kept per level, under splitting.
    states: u32 = 100,
}

impl FitnessSettings {
    /// The cap once it has stopped growing.
    pub fn highest_cap(&self, game: &Rules) -> u64 {
        self.max_pieces.max(self.least_cap(game))
    }

    /// The lowest cap under which the objective is what its name says.
    pub fn least_cap(&self, game: &Rules) -> u64 {
        let mut quantities = self.objective.quantities().iter();
        if quantities.any(|quantity| quantity.uses(Statistic::LinesPerDeath)) {
            least_cap(game)
        } else {
            1
        }
    }

    pub fn check(&self) -> Result<(), Invalid> {
        if self.danger == Danger::Value {
            let problem = "members have no value to climb; choose a measure of the board";
            return Err(Invalid::new("danger", problem));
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

impl Stage {
    pub fn check(&self, game: Rules, main: &FitnessSettings) -> Result<(), Invalid> {
        Invalid::unless_in("generations", self.generations, 1..=MAX_GENERATIONS)?;
        let (game, fitness) = self.apply(game, main);
        game.check()?;
        Invalid::unless_in("lookahead", self.lookahead.unwrap_or(0), 0..=game.previews)?;
        fitness.check()
    }
}
