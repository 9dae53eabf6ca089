//! `[training]`: where a run starts and when it stops, whatever trains it.

use serde::{Deserialize, Serialize, Serializer};

use super::limits::{MAX_GENERATIONS, MAX_INTEGER};
use crate::error::Invalid;

/// How a file says that a limit is lifted.
pub(super) const UNLIMITED: &str = "unlimited";
/// The length of a run that has no other end.
pub(super) const GENERATIONS: u64 = 10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TrainingSettings {
    #[serde(serialize_with = "count_or_unlimited")]
    pub generations: Option<u64>,
    /// Of training pieces. The generation that spends it is the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<u64>,
    /// The same in placements scored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement_budget: Option<u64>,
    /// The training pieces after which the main settings begin, whatever stages are left.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "count_or_unlimited")]
    pub stage_budget: Option<u64>,
    /// The validation result that ends the run, in `champion.metric`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    /// A model to start from. Loading turns it into `start_weights`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_weights: Option<Vec<f32>>,
    /// The deviation of the weights that a search begins from, in hidden units that have none yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden_spread: Option<f64>,
}

impl Default for TrainingSettings {
    fn default() -> Self {
        Self {
            generations: Some(GENERATIONS),
            budget: None,
            placement_budget: None,
            stage_budget: None,
            target: None,
            start: None,
            start_weights: None,
            hidden_spread: None,
        }
    }
}

impl TrainingSettings {
    /// Whether the main settings get a generation even if the stages have spent the whole budget.
    pub fn limits_stages(&self) -> bool {
        self.stage_budget.is_some_and(|budget| budget < MAX_INTEGER)
    }

    /// `needed` is how many weights the player has.
    pub(super) fn check(&self, needed: usize) -> Result<(), Invalid> {
        Invalid::unless_in("generations", self.generations.unwrap_or(1), 1..=MAX_GENERATIONS)?;
        for (key, budget) in [
            ("budget", self.budget),
            ("placement_budget", self.placement_budget),
            ("stage_budget", self.stage_budget),
        ] {
            Invalid::unless_in(key, budget.unwrap_or(1), 1..=MAX_INTEGER)?;
        }
        if self.target.is_some_and(|target| !target.is_finite()) {
            return Err(Invalid::new("target", "must be a finite number"));
        }
        Invalid::unless_in("hidden_spread", self.hidden_spread.unwrap_or(0.0), 0.0..=1000.0)?;
        if self.start.is_some() {
            return Err(Invalid::new("start", "give either this or `start_weights`, not both"));
        }
        let Some(weights) = &self.start_weights else { return Ok(()) };
        if weights.len() != needed {
            let problem =
                format!("there are {} weights, but the player has {needed}", weights.len());
            return Err(Invalid::new("start_weights", problem));
        }
        if !weights.iter().all(|weight| weight.is_finite()) {
            return Err(Invalid::new("start_weights", "every weight must be finite"));
        }
        Ok(())
    }
}

fn count_or_unlimited<S: Serializer>(count: &Option<u64>, out: S) -> Result<S::Ok, S::Error> {
    match count.filter(|&count| count < MAX_INTEGER) {
        Some(count) => out.serialize_u64(count),
        None => out.serialize_str(UNLIMITED),
    }
}
