//! A few hidden units at work on a vector.

use super::{
    Activation, DenseInput, Matrix, Row,
    inputs::{Inputs, with_offsets},
};
use crate::lanes::{Floats, Isa, compiled_for};

/// Hidden units are summed this many at a time, so that no addition waits for the one before.
pub(super) const BLOCK: usize = 4;

/// A few units of one layer. The last block of a layer is padded with units of zero weight.
pub(super) struct Block {
    /// For each input, its weight in each unit.
    weights: Vec<[f32; BLOCK]>,
    biases: [f32; BLOCK],
}

impl Block {
    pub fn all_of(layer: &Matrix, inputs: &[DenseInput]) -> Vec<Self> {
        let block = |first: usize| {
            let row = |place| std::array::from_fn(|unit| layer.weight(place, first + unit));
            let scaled = |input: &DenseInput| row(input.place).map(|weight| weight / input.divisor);
            let biases = std::array::from_fn(|unit| {
                let weight = |place| layer.weight(place, first + unit);
                with_offsets(weight(layer.bias()), inputs, weight)
            });
            Self { weights: inputs.iter().map(scaled).collect(), biases }
        };
        (0..layer.units).step_by(BLOCK).map(block).collect()
    }

    /// Clears the last six bits of each weight, so that its product with a whole number up to 64 is exact.
    pub fn shorten(&mut self) {
        let weights = self.weights.as_flattened_mut().iter_mut();
        weights.for_each(|weight| *weight = f32::from_bits(weight.to_bits() & !63));
    }

    /// The sums, raised to `floor`, for [short](Self::shorten) weights and such inputs. None may overflow.
    #[inline(always)]
    pub fn short_outputs<S: Isa>(
        &self,
        floor: Floats<S>,
        inputs: &[Floats<S>],
    ) -> [Floats<S>; BLOCK] {
        let mut units = [floor; BLOCK];
        for (sum, &bias) in units.iter_mut().zip(&self.biases) {
            *sum = floor.all(bias);
        }
        for (weights, &input) in self.weights[..inputs.len()].iter().zip(inputs) {
            for (sum, &weight) in units.iter_mut().zip(weights) {
                *sum = sum.plus_exact_product(input.all(weight), input);
            }
        }
        let [a, b, c, d] = units;
        [a.max(floor), b.max(floor), c.max(floor), d.max(floor)]
    }

    #[inline(always)]
    pub fn sums<S: Isa>(
        &self,
        isa: S,
        from_tables: Option<&[Row; BLOCK]>,
        inputs: &(impl Inputs<S> + ?Sized),
    ) -> [Floats<S>; BLOCK] {
        let zero = Floats::splat(isa, 0.0);
        let mut units = [zero; BLOCK];
        for (sum, &bias) in units.iter_mut().zip(&self.biases) {
            *sum = zero.all(bias);
        }
        if let Some(rows) = from_tables {
            for (sum, row) in units.iter_mut().zip(rows) {
                *sum = *sum + Floats::load(isa, &row.0);
            }
        }
        for (weights, index) in self.weights.iter().zip(0..inputs.count()) {
            let input = inputs.get(index);
            for (sum, &weight) in units.iter_mut().zip(weights) {
                *sum = *sum + input.all(weight) * input;
            }
        }
        units
    }

    #[inline(always)]
    pub fn outputs<S: Isa, const GENERAL: bool>(
        &self,
        isa: S,
        activation: Activation,
        from_tables: Option<&[Row; BLOCK]>,
        inputs: &(impl Inputs<S> + ?Sized),
    ) -> [Floats<S>; BLOCK] {
        let (zero, mut units) = (Floats::splat(isa, 0.0), self.sums(isa, from_tables, inputs));
        let [a, b, c, d] = units;
        if !GENERAL {
            return [a.max(zero), b.max(zero), c.max(zero), d.max(zero)];
        }
        if activation == Activation::Relu {
            return [a.at_least(0.0), b.at_least(0.0), c.at_least(0.0), d.at_least(0.0)];
        }
        // Out of line, so that their many constants do not crowd ReLU's sums out of the registers.
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                for unit in &mut units {
                    *unit = activation.of_lanes(*unit);
                }
                units
            },
        )
    }
}

#[inline(always)]
pub(super) fn add_terms<S: Isa>(
    mut sum: Floats<S>,
    weights: &[f32],
    inputs: &(impl Inputs<S> + ?Sized),
) -> Floats<S> {
    for (&weight, index) in weights.iter().zip(0..inputs.count()) {
        sum = sum + sum.all(weight) * inputs.get(index);
    }
    sum
}

/// The output weights of a layer's units, a block at a time.
pub(super) fn in_blocks(mut weights: Vec<f32>) -> Vec<[f32; BLOCK]> {
    weights.resize(weights.len().next_multiple_of(BLOCK), 0.0);
    weights.as_chunks().0.to_vec()
}
