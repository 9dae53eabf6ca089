//! The shape of a scorer, and where each weight lies in the flat vector.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// What a hidden unit does to its sum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Activation {
    Relu,
    Tanh,
    Sigmoid,
}

/// A scorer without its weights.
///
/// A network lists its units layer by layer, each unit's input weights and then its bias. A linear
/// path, one weight per input and no bias, comes last: it is all of a linear scorer, and the skip
/// path of a network that has one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Architecture<'a> {
    pub inputs: usize,
    pub hidden: &'a [usize],
    pub activation: Activation,
    pub skip: bool,
}

/// The weights of one layer of a network.
#[derive(Debug, Clone)]
pub(crate) struct LayerShape {
    pub inputs: usize,
    pub units: usize,
    pub weights: Range<usize>,
}

impl Architecture<'_> {
    /// The hidden layers and the output layer. A linear scorer has none.
    pub fn layers(&self) -> Vec<LayerShape> {
        let output = (!self.hidden.is_empty()).then_some(&1);
        let (mut inputs, mut start) = (self.inputs, 0);
        let layer = |&units: &usize| {
            let shape = LayerShape { inputs, units, weights: start..start + units * (inputs + 1) };
            (inputs, start) = (units, shape.weights.end);
            shape
        };
        self.hidden.iter().chain(output).map(layer).collect()
    }

    /// The weights of the linear path, which may be none.
    pub fn linear_path(&self) -> Range<usize> {
        let start = self.layers().last().map_or(0, |layer| layer.weights.end);
        start..start + if self.hidden.is_empty() || self.skip { self.inputs } else { 0 }
    }

    pub fn weight_count(&self) -> usize {
        self.linear_path().end
    }

    /// The outputs of each hidden layer and then the score, one number at a time. This is the plain
    /// statement of what [`Scorer`](super::Scorer) computes.
    pub fn activations(&self, weights: &[f32], inputs: &[f32]) -> Vec<Vec<f32>> {
        let sum = |start: f32, weights: &[f32], values: &[f32]| {
            weights.iter().zip(values).fold(start, |sum, (weight, value)| sum + weight * value)
        };
        let mut layers: Vec<Vec<f32>> = Vec::new();
        for (depth, layer) in self.layers().into_iter().enumerate() {
            let values = layers.last().map_or(inputs, Vec::as_slice);
            let units = weights[layer.weights].chunks(layer.inputs + 1);
            let sums = units.map(|unit| sum(unit[layer.inputs], unit, values));
            let hidden = depth < self.hidden.len();
            layers.push(sums.map(|x| if hidden { self.activation.of(x) } else { x }).collect());
        }
        let output = layers.pop().map_or(0.0, |output| output[0]);
        layers.push(vec![sum(output, &weights[self.linear_path()], inputs)]);
        layers
    }
}

impl Activation {
    fn of(self, sum: f32) -> f32 {
        match self {
            Self::Relu => sum.max(0.0),
            Self::Tanh => libm::tanhf(sum),
            Self::Sigmoid => 1.0 / (1.0 + libm::expf(-sum)),
        }
    }
}
