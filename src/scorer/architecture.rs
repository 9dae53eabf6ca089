//! The shape of a scorer, and where each weight lies in the flat vector.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// What a hidden unit does to its sum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activation {
    /// The sum, or zero if it is negative.
    Relu,
    /// The hyperbolic tangent, from -1 to 1.
    Tanh,
    /// The logistic function, from 0 to 1.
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
pub(super) struct LayerShape {
    pub inputs: usize,
    pub weights: Range<usize>,
}

impl Architecture<'_> {
    /// The hidden layers and the output layer. A linear scorer has none.
    pub(super) fn layer_shapes(&self) -> Vec<LayerShape> {
        let output = (!self.hidden.is_empty()).then_some(&1);
        let (mut inputs, mut start) = (self.inputs, 0_usize);
        let layer = |&units: &usize| {
            // Saturating, since sizes are counted before they are checked.
            let end = start.saturating_add(units.saturating_mul(inputs.saturating_add(1)));
            let shape = LayerShape { inputs, weights: start..end };
            (inputs, start) = (units, end);
            shape
        };
        self.hidden.iter().chain(output).map(layer).collect()
    }

    pub fn has_linear_path(&self) -> bool {
        self.hidden.is_empty() || self.skip
    }

    /// The weights of the linear path, which may be none.
    pub(super) fn linear_path(&self) -> Range<usize> {
        let start = self.layer_shapes().last().map_or(0, |layer| layer.weights.end);
        start..start.saturating_add(if self.has_linear_path() { self.inputs } else { 0 })
    }

    pub fn weight_count(&self) -> usize {
        self.linear_path().end
    }

    /// The weights of each layer, and last those of the linear path.
    pub fn layers(&self) -> Vec<Range<usize>> {
        let layers = self.layer_shapes().into_iter().map(|layer| layer.weights);
        layers.chain([self.linear_path()]).filter(|weights| !weights.is_empty()).collect()
    }

    /// The weights of each unit, and then those on the linear path of each group of inputs.
    pub fn groups(&self, input_groups: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
        let mut groups = Vec::new();
        for layer in self.layer_shapes() {
            let size = layer.inputs + 1;
            groups.extend(layer.weights.step_by(size).map(|start| start..start + size));
        }
        if self.has_linear_path() {
            let start = self.linear_path().start;
            groups.extend(input_groups.map(|inputs| start + inputs.start..start + inputs.end));
        }
        groups
    }
}

impl Activation {
    /// The slope at the sum that gives `output`. A ReLU is taken to be on.
    #[inline(always)]
    pub(crate) fn slope(self, output: f32) -> f32 {
        match self {
            Self::Relu => 1.0,
            Self::Tanh => 1.0 - output * output,
            Self::Sigmoid => output * (1.0 - output),
        }
    }

    #[inline(always)]
    pub(crate) fn of(self, sum: f32) -> f32 {
        match self {
            Self::Relu => sum.max(0.0),
            Self::Tanh => libm::tanhf(sum),
            Self::Sigmoid => 1.0 / (1.0 + libm::expf(-sum)),
        }
    }
}
