//! The table `[learning]`.

use serde::{Deserialize, Serialize};

use crate::{
    error::Invalid,
    game::{Randomizer, Rules},
    player::{Output, PlayerSettings},
};

/// The cap on the value of survival grows from this.
pub(super) const FIRST_CAP: f64 = 2.0;
/// A risk of e to the minus this is still an ordinary `f64`.
const MAX_CAP: f64 = 500.0;
const DEATH_COST: f64 = 150.0;
/// A round's samples are held in memory.
const MAX_ROUND: u64 = 1 << 16;

/// What the value of a board is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Objective {
    /// Minus the logarithm of the discounted chance of dying.
    Survival,
    /// The discounted sum of the rewards, from the move that led to the board on.
    Reward,
    /// Minus the logarithm of the points that will be missed, which is
    /// [`Output::LostPoints`](crate::Output).
    Points,
    /// The discounted attack to come, which is [`Output::Attack`](crate::Output).
    Attack,
}

/// What a move earns, under the objective "reward".
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reward {
    /// The rows that it clears.
    Lines,
    /// One, if it is not fatal.
    Pieces,
    /// One on a board without holes, and less with each hole.
    FewHoles,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LearningSettings {
    pub objective: Objective,
    pub reward: Reward,
    /// In each generation.
    pub backups: u64,
    /// The generations over which the rate falls. It starts as the run's length, and stays when
    /// the run is extended.
    pub schedule: u64,
    /// The size of a step at the start.
    pub rate: f64,
    /// Follows from the board if it is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discount: Option<f64>,
    /// The highest value of a board, under the objective "survival". Follows from the board if it is
    /// left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_value: Option<f64>,
    /// What dying costs under the objective "points", in lines' worth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub death_cost: Option<f64>,
    /// Of the softmax that draws the moves of training games.
    pub temperature: f64,
    /// Training games that advance in turn.
    pub games: u64,
    /// The moves that each game makes in a round.
    pub steps: u64,
    /// The share of each backup's surprise that is passed back to the move before, within a round.
    pub trace: f64,
    /// The share of the games that are kept on high stacks, whatever the value says of those.
    pub explorers: f64,
    /// Above zero, each move is backed up with a rival, and an error in the difference of their
    /// values counts this many times as much as an error that they share.
    pub contrast: f64,
}

impl Default for LearningSettings {
    fn default() -> Self {
        Self {
            objective: Objective::Survival,
            reward: Reward::Pieces,
            backups: 200_000,
            schedule: 10,
            rate: 0.0004,
            discount: None,
            max_value: None,
            death_cost: None,
            temperature: 0.15,
            games: 512,
            steps: 1,
            trace: 0.8,
            explorers: 0.0,
            contrast: 0.0,
        }
    }
}

impl LearningSettings {
    pub fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("backups", self.backups, 1..=1_000_000_000)?;
        Invalid::unless_in("schedule", self.schedule, 1..=10_000_000)?;
        Invalid::unless_in("rate", self.rate, 1e-9..=1e6)?;
        Invalid::unless_in(
            "discount",
            self.discount.unwrap_or(0.5),
            0.1..=if self.is_priced() { 1.0 } else { 0.99999 },
        )?;
        Invalid::unless_in("death_cost", self.death_cost(), 10.0..=10_000.0)?;
        Invalid::unless_in("max_value", self.max_value.unwrap_or(FIRST_CAP), FIRST_CAP..=MAX_CAP)?;
        Invalid::unless_in("temperature", self.temperature, 0.0..=1e6)?;
        Invalid::unless_in("games", self.games, 1..=MAX_ROUND)?;
        Invalid::unless_in("steps", self.steps, 1..=MAX_ROUND / self.games)?;
        Invalid::unless_in("explorers", self.explorers, 0.0..=1.0)?;
        Invalid::unless_in("contrast", self.contrast, 0.0..=1000.0)?;
        if self.contrast > 0.0 && self.temperature == 0.0 {
            return Err(Invalid::new(
                "contrast",
                "rivals are drawn by softmax, so `temperature` must be above 0",
            ));
        }
        Invalid::unless_in("trace", self.trace, 0.0..=1.0)
    }

    /// What the scores of `player` come to mean. A linear scorer gives no risks, for want of a bias.
    pub fn output(&self, player: &PlayerSettings) -> Output {
        match self.objective {
            Objective::Points => Output::LostPoints,
            Objective::Attack => Output::Attack,
            Objective::Survival if !player.hidden.is_empty() => Output::LogRisk,
            Objective::Survival | Objective::Reward => Output::Value,
        }
    }

    /// The defaults under this objective, with those that follow from the rules filled in.
    pub fn defaults(&self, rules: &Rules) -> Self {
        let usual = Self { objective: self.objective, ..Self::default() };
        Self {
            discount: Some(usual.discount(rules)),
            max_value: usual.is_for_survival().then(|| usual.max_value(rules)),
            death_cost: usual.is_for_points().then_some(DEATH_COST),
            ..usual
        }
    }

    pub fn is_for_survival(&self) -> bool {
        self.objective == Objective::Survival
    }

    pub fn is_for_points(&self) -> bool {
        self.objective == Objective::Points
    }

    /// Whether the rules price each move, with a discount of their own.
    fn is_priced(&self) -> bool {
        matches!(self.objective, Objective::Points | Objective::Attack)
    }

    pub fn death_cost(&self) -> f64 {
        self.death_cost.unwrap_or(DEATH_COST)
    }

    /// By default a value looks five pieces ahead for each row, since trouble takes longer to end a
    /// game on a higher board. Rewards need a longer view, and prices have their own discount.
    pub fn discount(&self, rules: &Rules) -> f64 {
        if self.is_priced() {
            return self.discount.unwrap_or(1.0);
        }
        let pieces_per_row = if self.objective == Objective::Survival { 5.0 } else { 10.0 };
        self.discount.unwrap_or(1.0 - 1.0 / (pieces_per_row * f64::from(rules.height.max(10))))
    }

    /// By default it is well above the value of an empty board, which grows with the board and with
    /// kinder pieces. A limit below that would make all calm boards look alike.
    pub fn max_value(&self, rules: &Rules) -> f64 {
        let kindness = if rules.pieces == Randomizer::Bag { 2.0 } else { 1.0 };
        let (height, width) = (f64::from(rules.height), f64::from(rules.width.max(10)));
        self.max_value.unwrap_or(1.8 * kindness * height * width / 10.0)
    }
}
