//! The table `[evolution.pbt]`, and how population-based training varies a learner's settings.

use serde::{Deserialize, Serialize};

use super::LearningPlan;
use crate::{
    error::Invalid,
    random::{self, Stream},
};

/// The most weights of all members together. A checkpoint has two numbers for each.
const MAX_WEIGHTS: usize = 4_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PbtSettings {
    /// The share of the members, from the worst, that each take over from one of as many of the best.
    pub replaced_share: f64,
    /// A member that takes over multiplies or divides each setting by this.
    pub perturbation: f64,
    /// The first members' settings lie within this factor of `[learning]`.
    pub spread: f64,
}

impl Default for PbtSettings {
    fn default() -> Self {
        Self { replaced_share: 0.25, perturbation: 1.25, spread: 3.0 }
    }
}

/// The settings in which members differ.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hyperparameters {
    pub rate: f64,
    pub temperature: f64,
    pub discount: f64,
}

impl PbtSettings {
    pub fn check(&self, population: usize, weights: usize) -> Result<(), Invalid> {
        Invalid::unless_in("population", population, 2..=MAX_WEIGHTS / weights.max(1000))?;
        Invalid::unless_in("replaced_share", self.replaced_share, 0.0..=0.5)?;
        Invalid::unless_in("perturbation", self.perturbation, 1.0..=100.0)?;
        Invalid::unless_in("spread", self.spread, 1.0..=1000.0)
    }

    /// At least one, unless there is to be no selection.
    pub fn replaced(&self, population: usize) -> usize {
        ((self.replaced_share * population as f64).ceil() as usize).min(population / 2)
    }

    pub fn first(&self, base: &LearningPlan, stream: &mut Stream) -> Hyperparameters {
        let LearningPlan { rate, temperature, discount, .. } = *base;
        let base = Hyperparameters { rate, temperature, discount };
        base.scaled(|| libm::pow(self.spread, 2.0 * random::unit(stream) - 1.0))
    }

    pub fn perturbed(&self, parent: Hyperparameters, stream: &mut Stream) -> Hyperparameters {
        parent.scaled(|| [self.perturbation, 1.0 / self.perturbation][random::below(stream, 2)])
    }
}

impl Hyperparameters {
    /// Of a discount, it is the distance from 1 that is scaled.
    fn scaled(self, mut factor: impl FnMut() -> f64) -> Self {
        Self {
            rate: (self.rate * factor()).clamp(1e-9, 1e6),
            temperature: (self.temperature * factor()).min(1e6),
            discount: (1.0 - (1.0 - self.discount) * factor()).clamp(0.1, 0.99999),
        }
    }

    pub fn applied_to(self, base: &LearningPlan) -> LearningPlan {
        let Self { rate, temperature, discount } = self;
        LearningPlan { rate, temperature, discount, ..base.clone() }
    }
}
