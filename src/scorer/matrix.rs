//! A layer's weights by input, in rows of sixteen units.

use super::Layer;

/// The units in a [`Row`].
pub(crate) const ROW_UNITS: usize = 16;

/// The weights of one input in up to sixteen units: one line of the cache.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub(crate) struct Row(pub [f32; ROW_UNITS]);

/// Place 0 holds zeros and stands for no input. The inputs are at 1 and up, and the bias is last.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Matrix {
    pub units: usize,
    /// For each sixteen units, a row for each place. The last is padded with units of zero weight.
    pub planes: Vec<Vec<Row>>,
}

impl Matrix {
    pub(super) fn of(layer: Layer) -> Self {
        let units = layer.units().len();
        let mut planes = vec![vec![Row::default(); layer.inputs + 2]; units.div_ceil(ROW_UNITS)];
        for (index, unit) in layer.units().enumerate() {
            let weights = unit.weights.iter().chain([&unit.bias]);
            for (row, &weight) in planes[index / ROW_UNITS][1..].iter_mut().zip(weights) {
                row.0[index % ROW_UNITS] = weight;
            }
        }
        Self { units, planes }
    }

    /// The place of the bias.
    pub fn bias(&self) -> usize {
        self.planes[0].len() - 1
    }

    /// The weight at a place in a unit, which may be padding.
    pub fn weight(&self, place: usize, unit: usize) -> f32 {
        self.planes[unit / ROW_UNITS][place].0[unit % ROW_UNITS]
    }

    pub fn weight_mut(&mut self, place: usize, unit: usize) -> &mut f32 {
        &mut self.planes[unit / ROW_UNITS][place].0[unit % ROW_UNITS]
    }
}
