//! The scorer at work on vectors.
//!
//! A unit starts from its bias and adds weight times input, input by input, in `f32` and never
//! fused. The linear path then adds its terms to the output in the same way. What tables add
//! comes straight after the bias.

use std::sync::Arc;

use super::{
    Activation, DenseInput, Matrix, Row, Transposed, tables::TableSums, vector_graph::VectorGraph,
};
use crate::lanes::{Floats, Ints, Isa, LANES, compiled_for};

/// Hidden units are summed this many at a time, so that no addition waits for the one before.
const BLOCK: usize = 4;

/// Weights laid out for speed, and room for the values in between.
pub(crate) struct VectorScorer<S: Isa> {
    isa: S,
    activation: Activation,
    /// Whether there are no tables, and no input can make any sum overflow.
    bounded: bool,
    /// How many inputs are not a table's.
    dense: usize,
    tables: Option<TableSums>,
    /// If there is one, it is all of the scorer.
    graph: Option<Box<VectorGraph<S>>>,
    hidden: Vec<Vec<Block>>,
    /// The output unit's weights, a block at a time.
    output: Vec<[f32; BLOCK]>,
    output_bias: f32,
    linear: Vec<f32>,
    /// The inputs, and then each hidden layer's outputs.
    values: Vec<Floats<S>>,
}

/// A few units of one layer. The last block of a layer is padded with units of zero weight.
struct Block {
    /// For each input, its weight in each unit.
    weights: Vec<[f32; BLOCK]>,
    biases: [f32; BLOCK],
}

impl Block {
    fn all_of(layer: &Matrix, inputs: &[DenseInput]) -> Vec<Self> {
        let block = |first: usize| {
            let row = |place| std::array::from_fn(|unit| layer.weight(place, first + unit));
            let scaled = |input: &DenseInput| row(input.place).map(|weight| weight / input.divisor);
            Self { weights: inputs.iter().map(scaled).collect(), biases: row(layer.bias()) }
        };
        (0..layer.units).step_by(BLOCK).map(block).collect()
    }
}

/// Takes every sum to be as large as all its layer's weights together could make it.
fn is_bounded(weights: &Transposed) -> bool {
    let size = |weights: &[f32]| weights.iter().map(|&weight| f64::from(weight.abs())).sum::<f64>();
    let rows = |layer: &Matrix| layer.planes.iter().flatten().map(|row| size(&row.0)).sum();
    let sizes = weights.layers.iter().map(rows).chain([size(&weights.linear)]);
    sizes.map(|size| 1.0 + size).product::<f64>() * f64::from(i16::MAX) < f64::from(f32::MAX) / 2.0
}

impl<S: Isa> VectorScorer<S> {
    /// Each vector's values will be the `dense` inputs, and then any slots of tables.
    pub fn new(isa: S, weights: &Arc<Transposed>, dense: &[DenseInput], has_tables: bool) -> Self {
        let linear = dense.iter().filter_map(|it| Some(weights.linear.get(it.place)? / it.divisor));
        let (mut hidden, mut output, mut output_bias) = (Vec::new(), Vec::new(), 0.0);
        if let Some((last, layers)) = weights.layers.split_last() {
            hidden.push(Block::all_of(&layers[0], dense));
            hidden.extend(layers[1..].iter().map(|it| Block::all_of(it, &DenseInput::all_of(it))));
            let mut flat: Vec<f32> = (1..last.bias()).map(|place| last.weight(place, 0)).collect();
            flat.resize(flat.len().next_multiple_of(BLOCK), 0.0);
            (output, output_bias) = (flat.as_chunks().0.to_vec(), last.weight(last.bias(), 0));
        } else if let Some(&bias) = weights.linear.last() {
            output_bias = bias;
        }

        let room = dense.len() + BLOCK * hidden.iter().map(Vec::len).sum::<usize>();
        Self {
            isa,
            activation: weights.activation,
            bounded: !has_tables && weights.graph.is_none() && is_bounded(weights),
            dense: dense.len(),
            tables: has_tables.then(|| TableSums::new(weights)),
            graph: weights.graph.as_ref().map(|it| Box::new(VectorGraph::new(isa, it, dense))),
            hidden,
            output,
            output_bias,
            linear: linear.collect(),
            values: vec![Floats::splat(isa, 0.0); room],
        }
    }

    /// Fills `scores`, a vector at a time, from inputs that are `stride` apart. Scores are always
    /// finite: an overflow is held to the range of `f32`.
    #[inline]
    pub fn score(&mut self, inputs: &[Ints<S>], stride: usize, scores: &mut [f32]) {
        let scores = scores.as_chunks_mut().0;
        // The common scorers are compiled apart, without the steps that they have no need of.
        match (self.bounded, &self.hidden[..], self.activation) {
            (true, [], _) => self.score_small::<false>(inputs, stride, scores),
            (true, [blocks], Activation::Relu) if blocks.len() == 1 => {
                self.score_small::<true>(inputs, stride, scores);
            }
            (true, _, Activation::Relu) => self.score_layers::<false>(inputs, stride, scores),
            _ => match &mut self.graph {
                Some(graph) => graph.score(inputs, stride, scores),
                None => self.score_layers::<true>(inputs, stride, scores),
            },
        }
    }

    /// With one block of hidden units or none, every value stays in the registers.
    fn score_small<const HIDDEN: bool>(
        &self,
        inputs: &[Ints<S>],
        stride: usize,
        scores: &mut [[f32; LANES]],
    ) {
        compiled_for(
            self.isa,
            #[inline(always)]
            move || {
                let (isa, bias, linear) = (self.isa, self.output_bias, &self.linear[..]);
                let hidden = if HIDDEN { Some((&self.hidden[0][0], self.output[0])) } else { None };
                let mut rest = inputs;
                for scores in scores {
                    let inputs;
                    (inputs, rest) = rest.split_at(stride);
                    let mut score = Floats::splat(isa, bias);
                    if let Some((block, weights)) = hidden {
                        let outputs =
                            block.outputs::<S, false>(isa, Activation::Relu, None, inputs);
                        score = add_terms(score, &weights, &outputs);
                    }
                    add_terms(score, linear, inputs).store(scores);
                }
            },
        );
    }

    fn score_layers<const GENERAL: bool>(
        &mut self,
        inputs: &[Ints<S>],
        stride: usize,
        scores: &mut [[f32; LANES]],
    ) {
        compiled_for(
            self.isa,
            #[inline(always)]
            move || {
                for (inputs, scores) in inputs.chunks_exact(stride).zip(scores) {
                    self.score_vector::<GENERAL>(inputs).store(scores);
                }
            },
        );
    }

    #[inline(always)]
    fn score_vector<const GENERAL: bool>(&mut self, inputs: &[Ints<S>]) -> Floats<S> {
        let mut score = Floats::splat(self.isa, self.output_bias);
        let (mut inputs, mut from_tables) = (inputs, &[][..]);
        if GENERAL && let Some(tables) = &mut self.tables {
            tables.add_up(self.isa, &inputs[self.dense..]);
            score = score + Floats::load(self.isa, &tables.linear.0);
            (inputs, from_tables) = (&inputs[..self.dense], tables.units.as_chunks().0);
        }
        if let Some((last, earlier)) = self.hidden.split_last() {
            let (mut before, mut rest) = self.values.split_at_mut(inputs.len());
            for (value, &input) in before.iter_mut().zip(inputs) {
                *value = input.into();
            }
            for layer in earlier {
                let outputs;
                (outputs, rest) = rest.split_at_mut(layer.len() * BLOCK);
                for (index, (block, outputs)) in
                    layer.iter().zip(outputs.as_chunks_mut().0).enumerate()
                {
                    *outputs = block.outputs::<S, GENERAL>(
                        self.isa,
                        self.activation,
                        from_tables.get(index),
                        before,
                    );
                }
                (before, from_tables) = (outputs, &[]);
            }
            // The last hidden layer goes straight into the output, without a trip through memory.
            for (index, (block, weights)) in last.iter().zip(&self.output).enumerate() {
                let outputs = block.outputs::<S, GENERAL>(
                    self.isa,
                    self.activation,
                    from_tables.get(index),
                    before,
                );
                score = add_terms(score, weights, &outputs);
            }
        }
        score = add_terms(score, &self.linear, inputs);
        if GENERAL { score.clamp(f32::MIN, f32::MAX) } else { score }
    }
}

#[inline(always)]
fn add_terms<S: Isa>(
    mut sum: Floats<S>,
    weights: &[f32],
    inputs: &[impl Copy + Into<Floats<S>>],
) -> Floats<S> {
    for (&weight, &input) in weights.iter().zip(inputs) {
        sum = sum + sum.all(weight) * input.into();
    }
    sum
}

impl Block {
    #[inline(always)]
    fn outputs<S: Isa, const GENERAL: bool>(
        &self,
        isa: S,
        activation: Activation,
        from_tables: Option<&[Row; BLOCK]>,
        inputs: &[impl Copy + Into<Floats<S>>],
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
        for (weights, &input) in self.weights.iter().zip(inputs) {
            let input: Floats<S> = input.into();
            for (sum, &weight) in units.iter_mut().zip(weights) {
                *sum = *sum + input.all(weight) * input;
            }
        }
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

#[cfg(test)]
mod tests;
