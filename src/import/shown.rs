//! What an import understood, for its user to check.

use serde::Serialize;

use super::names::feature_of;
use crate::player::Model;

/// A feature, and the weights that it got.
#[derive(Serialize)]
pub(crate) struct Weighted {
    pub feature: String,
    /// For each of its inputs in turn, the weight that each unit of the first layer gives it. A
    /// linear scorer is one unit.
    pub weights: Vec<f32>,
}

impl Weighted {
    pub fn all_of(model: &Model) -> Vec<Self> {
        let dense = model.layers();
        let Some((weights, biases)) = dense.layers.first() else { return Vec::new() };
        let inputs = weights.len() / biases.len().max(1);
        let names: Vec<_> = model.input_names().into_iter().zip(0..inputs).collect();
        let of_feature = |own: &[(String, usize)]| Self {
            feature: feature_of(&own[0].0).into(),
            weights: (own.iter())
                .flat_map(|(_, input)| weights[*input..].iter().step_by(inputs).copied())
                .collect(),
        };
        names.chunk_by(|a, b| feature_of(&a.0) == feature_of(&b.0)).map(of_feature).collect()
    }
}
