//! A learner between two generations, as checkpoints and workers get it.
//!
//! These types are plain data, so that the engine's own can change. A change here needs a new
//! version of the learning trainers' state.

use serde::{Deserialize, Serialize};

use super::game::SavedGame;
use crate::{Error, Result, player::Model, scorer::Transposed};

/// All that one generation of learning hands to the next.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedLearner {
    pub weights: PerWeight,
    /// Each weight's mean squared gradient.
    pub squares: PerWeight,
    /// Whether the starting weights were values already, so that the cap has no need to grow.
    pub warm: bool,
    pub games: Vec<SavedGame>,
}

/// A number for each weight that is learned.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PerWeight {
    /// In the order of a model's weights.
    pub values: Vec<f32>,
    /// A model has no bias on its linear path, since that changes no move. A value needs one.
    pub linear_bias: Option<f32>,
}

impl PerWeight {
    pub(super) fn of(numbers: &Transposed) -> Self {
        Self { values: numbers.to_flat(), linear_bias: numbers.linear.last().copied() }
    }

    /// Lays the numbers out for a scorer like that of `model`. Places without a weight get `padding`.
    pub(super) fn laid_out(&self, model: &Model, padding: f32) -> Result<Transposed> {
        if self.values.len() != model.weights().len() {
            return Err(Error::Input("the saved learner does not fit these settings".into()));
        }
        let mut numbers = Transposed::of(&model.scorer).filled_with(padding);
        let mut values = self.values.iter().copied();
        for layer in &mut numbers.layers {
            for unit in 0..layer.units {
                for (place, value) in (1..=layer.bias()).zip(&mut values) {
                    *layer.weight_mut(place, unit) = value;
                }
            }
        }
        if let [_, inputs @ .., bias] = &mut numbers.linear[..] {
            inputs.iter_mut().zip(&mut values).for_each(|(input, value)| *input = value);
            *bias = self.linear_bias.unwrap_or(padding);
        }
        numbers.shared.1 = values.collect();
        Ok(numbers)
    }
}
