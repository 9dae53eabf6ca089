//! `[learning]`, resolved for the rules and the player to what a learner runs on.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::settings::{FIRST_CAP, LearningSettings, Objective, Reward};
use crate::{
    error::Invalid,
    features::Feature,
    game::Rules,
    player::{PlayerSettings, worth_of_attack},
};

/// After the schedule, learning goes on at this share of the first rate.
const LAST_RATE_SHARE: f64 = 0.01;
/// The cap on the value grows over this share of the schedule.
const CAP_GROWTH_SHARE: f64 = 0.3;

/// An [`Objective`] with all that it needs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Aim {
    Survival { max_value: f64 },
    Reward(Reward),
    Points { death_cost: f64 },
    Attack,
}

/// Two that are equal learn alike. The fields mean what they do in [`LearningSettings`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct LearningPlan {
    pub aim: Aim,
    pub backups: u64,
    pub schedule: u64,
    pub rate: f64,
    pub discount: f64,
    pub temperature: f64,
    pub games: u64,
    pub steps: u64,
    /// It is 0 where nothing is passed back.
    pub trace: f64,
    pub explorers: f64,
    pub contrast: f64,
}

impl Aim {
    fn of(
        settings: &LearningSettings,
        rules: &Rules,
        player: &PlayerSettings,
    ) -> Result<Self, Invalid> {
        let sees_lines =
            |feature: &Feature| matches!(feature, Feature::LinesCleared | Feature::ClearSizes);
        let only_points = |case| ("learning.objective", format!("only \"points\" learns {case}"));
        let (key, problem) = match (settings.objective, rules.unsteady_key()) {
            (Objective::Attack, _) if !rules.has_attack() => {
                let problem =
                    "\"attack\" needs rules with attack, such as `game.placements` = \"srs\"";
                ("learning.objective", problem.into())
            }
            (Objective::Attack, _) if player.preview => {
                ("player.preview", "a learner of attack reads the queue by `queue_patterns`".into())
            }
            (Objective::Attack, _) => return Ok(Self::Attack),
            _ if player.features.contains(&Feature::QueuePatterns) => {
                let problem =
                    "only a learner of \"attack\" sees the queue, as `queue_patterns` needs";
                ("player.features", problem.into())
            }
            (Objective::Points, _) if settings.contrast > 0.0 => {
                ("learning.contrast", "learning for points has none".into())
            }
            (Objective::Points, _) if player.hidden.is_empty() => {
                ("player.hidden", "learning for points needs a hidden layer".into())
            }
            (Objective::Points, _) => {
                return Ok(Self::Points { death_cost: settings.death_cost() });
            }
            (_, Some(key)) => only_points(format!(
                "where a board's worth changes with the time, as it does with this `{key}`"
            )),
            _ if player.preview => only_points("with `player.preview`".into()),
            (Objective::Survival, _) => {
                return Ok(Self::Survival { max_value: settings.max_value(rules) });
            }
            (Objective::Reward, _)
                if settings.reward == Reward::Lines && !player.features.iter().any(sees_lines) =>
            {
                let problem = "a move's value includes its lines, so `player.features` must have \
                               `lines_cleared`; or reward \"pieces\", which comes to nearly the same";
                ("learning.reward", problem.into())
            }
            (Objective::Reward, _) => return Ok(Self::Reward(settings.reward)),
        };
        Err(Invalid::new(key, problem))
    }

    /// The loss is quadratic up to this error, and linear beyond. Rows of attack come in lumps, which
    /// must count in full.
    pub(super) fn huber(self) -> f32 {
        if self == Self::Attack { 6.0 } else { 1.0 }
    }

    pub(super) fn is_points(self) -> bool {
        matches!(self, Self::Points { .. })
    }
}

impl LearningPlan {
    /// The settings must be in range. The keys of a refusal are whole.
    pub fn of(
        settings: &LearningSettings,
        rules: &Rules,
        player: &PlayerSettings,
    ) -> Result<Self, Invalid> {
        let (aim, output) = (Aim::of(settings, rules, player)?, settings.output(player));
        if !player.graph.is_empty() {
            let problem = "learning takes a linear scorer or layers; evolve the weights of a graph";
            Err(Invalid::new("player.graph", problem))
        } else if player.output != output {
            let problem = format!("this player learns to give {}; remove the key", json!(output));
            Err(Invalid::new("player.output", problem))
        } else if !player.avoid_fatal {
            let problem = "learning never values a fatal move, so the player must avoid them";
            Err(Invalid::new("player.avoid_fatal", problem))
        } else {
            Ok(Self::new(aim, settings, rules))
        }
    }

    /// That of the default settings, which are for survival.
    pub(super) fn usual(rules: &Rules) -> Self {
        let settings = &LearningSettings::default();
        Self::new(Aim::Survival { max_value: settings.max_value(rules) }, settings, rules)
    }

    fn new(aim: Aim, settings: &LearningSettings, rules: &Rules) -> Self {
        let has_trace = settings.steps > 1 && !aim.is_points();
        Self {
            aim,
            backups: settings.backups,
            schedule: settings.schedule,
            rate: settings.rate,
            discount: settings.discount(rules),
            temperature: settings.temperature,
            games: settings.games,
            steps: settings.steps,
            trace: if has_trace { settings.trace } else { 0.0 },
            explorers: settings.explorers,
            contrast: settings.contrast,
        }
    }

    /// The rounds of one generation. A move with a rival takes two backups.
    pub(super) fn rounds(&self) -> u64 {
        self.backups.div_ceil(self.games * self.steps * if self.contrast > 0.0 { 2 } else { 1 })
    }

    /// The rate, once `progress` of the schedule is over.
    pub(super) fn rate_at(&self, progress: f64) -> f32 {
        (self.rate * (1.0 - progress).max(LAST_RATE_SHARE)) as f32
    }

    /// The highest value, once `progress` of the schedule is over. Early values are guesses, and
    /// without a low cap each backup would build on the most hopeful of them.
    pub(super) fn cap_at(&self, progress: f64) -> f64 {
        match self.aim {
            Aim::Survival { max_value } => {
                FIRST_CAP + (max_value - FIRST_CAP) * (progress / CAP_GROWTH_SHARE).min(1.0)
            }
            // No move earns more than one on average.
            Aim::Reward(_) => 4.0 + 1.0 / (1.0 - self.discount),
            // No player keeps up two rows a piece.
            Aim::Attack => worth_of_attack(2).forever().into(),
            Aim::Points { death_cost } => libm::log(death_cost),
        }
    }
}
