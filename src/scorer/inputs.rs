//! Inputs as they come in the lanes.

use super::Matrix;

/// An input that is not a table's, as it comes in the lanes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DenseInput {
    /// Its place in a [`Transposed`](super::Transposed) scorer.
    pub place: usize,
    /// The input is its lane over this. The division is done once, on the weights that it meets.
    pub divisor: f32,
}

impl DenseInput {
    /// The outputs of a layer, as the inputs of the next.
    pub(super) fn all_of(layer: &Matrix) -> Vec<Self> {
        (1..layer.bias()).map(|place| Self { place, divisor: 1.0 }).collect()
    }
}
