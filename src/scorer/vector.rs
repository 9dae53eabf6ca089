//! The scorer at work on vectors.
//!
//! A unit starts from its bias and adds weight times input, input by input, in `f32` and never
//! fused. The linear path then adds its terms to the output in the same way. What tables add
//! comes straight after the bias.

use std::sync::Arc;

use super::{Activation, Matrix, Row, Transposed, tables::TableSums};
use crate::lanes::{Floats, Ints, Isa, compiled_for};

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

/// An input that is not a table's, as it comes in the lanes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DenseInput {
    /// Its place in a [`Transposed`] scorer.
    pub place: usize,
    /// The input is its lane over this. The division is done once, on the weights that it meets.
    pub divisor: f32,
}

impl DenseInput {
    /// The outputs of a layer, as the inputs of the next.
    fn all_of(layer: &Matrix) -> Vec<Self> {
        (1..layer.bias()).map(|place| Self { place, divisor: 1.0 }).collect()
    }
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
            bounded: !has_tables && is_bounded(weights),
            dense: dense.len(),
            tables: has_tables.then(|| TableSums::new(weights)),
            hidden,
            output,
            output_bias,
            linear: linear.collect(),
            values: vec![Floats::splat(isa, 0.0); room],
        }
    }

    /// Gives `take` the index and the scores of each vector, whose inputs are `stride` apart. Scores
    /// are always finite: an overflow is held to the range of `f32`.
    #[inline(always)]
    pub fn score_each(
        &mut self,
        inputs: &[Ints<S>],
        stride: usize,
        take: impl FnMut(usize, Floats<S>),
    ) {
        // The common scorers are compiled apart, without the steps that they have no need of.
        match (self.bounded, self.hidden.is_empty(), self.activation) {
            (true, true, _) => self.score_each_as::<false, false>(inputs, stride, take),
            (true, false, Activation::Relu) => {
                self.score_each_as::<true, false>(inputs, stride, take)
            }
            _ => self.score_each_as::<true, true>(inputs, stride, take),
        }
    }

    #[inline(always)]
    fn score_each_as<const LAYERS: bool, const GENERAL: bool>(
        &mut self,
        inputs: &[Ints<S>],
        stride: usize,
        mut take: impl FnMut(usize, Floats<S>),
    ) {
        compiled_for(
            self.isa,
            #[inline(always)]
            || {
                for (vector, inputs) in inputs.chunks_exact(stride).enumerate() {
                    take(vector, self.score::<LAYERS, GENERAL>(inputs));
                }
            },
        );
    }

    #[inline(always)]
    fn score<const LAYERS: bool, const GENERAL: bool>(&mut self, inputs: &[Ints<S>]) -> Floats<S> {
        let mut score = Floats::splat(self.isa, self.output_bias);
        let (mut inputs, mut from_tables) = (inputs, &[][..]);
        if GENERAL && let Some(tables) = &mut self.tables {
            tables.add_up(self.isa, &inputs[self.dense..]);
            score = score + Floats::load(self.isa, &tables.linear.0);
            (inputs, from_tables) = (&inputs[..self.dense], tables.units.as_chunks().0);
        }
        if LAYERS && let Some((last, earlier)) = self.hidden.split_last() {
            let (mut before, mut rest) = self.values.split_at_mut(inputs.len());
            for (value, &input) in before.iter_mut().zip(inputs) {
                *value = Floats::from_ints(input);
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
                for unit in 0..BLOCK {
                    score = score + score.all(weights[unit]) * outputs[unit];
                }
            }
        }
        for (&weight, &input) in self.linear.iter().zip(inputs) {
            score = score + score.all(weight) * Floats::from_ints(input);
        }
        if GENERAL { score.clamp(f32::MIN, f32::MAX) } else { score }
    }
}

impl Block {
    #[inline(always)]
    fn outputs<S: Isa, const GENERAL: bool>(
        &self,
        isa: S,
        activation: Activation,
        from_tables: Option<&[Row; BLOCK]>,
        inputs: &[Floats<S>],
    ) -> [Floats<S>; BLOCK] {
        let (zero, one) = (Floats::splat(isa, 0.0), Floats::splat(isa, 1.0));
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
                    *unit = match activation {
                        Activation::Tanh => one - (one + one) / (one + (*unit + *unit).exp()),
                        _ => one / (one + (zero - *unit).exp()),
                    };
                }
                units
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        lanes::{LANES, Level, WithIsa},
        random,
        scorer::{Architecture, Scorer},
    };

    struct Case<'a>(&'a Scorer, &'a [i16]);

    impl WithIsa for Case<'_> {
        type Output = f32;

        fn run<S: Isa, const MAINSTREAM: bool>(self, isa: S) -> f32 {
            let Self(scorer, inputs) = self;
            let dense: Vec<_> =
                (1..=inputs.len()).map(|place| DenseInput { place, divisor: 1.0 }).collect();
            let mut scorer =
                VectorScorer::new(isa, &Arc::new(Transposed::of(scorer)), &dense, false);
            let inputs: Vec<_> = inputs.iter().map(|&input| Ints::splat(isa, input)).collect();
            let mut scores = [0.0; LANES];
            scorer.score_each(&inputs, inputs.len(), |_, found| found.store(&mut scores));
            scores[LANES - 1]
        }
    }

    /// The score, having checked that every level gives the same bits.
    fn score(architecture: Architecture, weights: &[f32], inputs: &[i16]) -> f32 {
        let scorer = Scorer::new(architecture, weights.to_vec()).unwrap();
        let at = |level: Level| level.dispatch(Case(&scorer, inputs));
        let scores: Vec<_> = Level::available().into_iter().map(at).collect();
        assert!(scores.iter().all(|score| score.to_bits() == scores[0].to_bits()), "{scores:?}");
        scores[0]
    }

    #[test]
    fn matches_the_outputs_of_the_original_network() {
        #[derive(serde::Deserialize)]
        struct Recorded {
            hidden: Vec<usize>,
            weights: Vec<f32>,
            cases: Vec<Output>,
        }
        #[derive(serde::Deserialize)]
        struct Output {
            inputs: Vec<i16>,
            output: f32,
        }
        let Recorded { hidden, weights, cases } =
            serde_json::from_str(include_str!("../../tests/data/network.json")).unwrap();
        let shape =
            Architecture { inputs: 5, hidden: &hidden, activation: Activation::Relu, skip: false };
        assert_eq!((shape.weight_count(), cases.len()), (29, 20));
        for Output { inputs, output } in cases {
            assert!((score(shape, &weights, &inputs) - output).abs() < 1e-5, "{inputs:?}");
        }
    }

    #[test]
    fn matches_the_plain_statement_for_any_shape() {
        let mut stream = random::stream(1);
        for case in 0..300 {
            let hidden: Vec<_> = (0..case % 4).map(|_| 1 + random::below(&mut stream, 9)).collect();
            let activation = [Activation::Relu, Activation::Tanh, Activation::Sigmoid][case % 3];
            let shape = Architecture {
                inputs: 1 + case % 7,
                hidden: &hidden,
                activation,
                skip: case % 5 == 0,
            };
            let weight = |_| random::unit(&mut stream) as f32 * 2.0 - 1.0;
            let weights: Vec<_> = (0..shape.weight_count()).map(weight).collect();
            let inputs: Vec<_> =
                (0..shape.inputs).map(|_| random::below(&mut stream, 9) as i16 - 2).collect();

            let floats: Vec<f32> = inputs.iter().map(|&input| input.into()).collect();
            let expected =
                Scorer::new(shape, weights.clone()).unwrap().activations(&floats).pop().unwrap()[0];
            let tolerance = if activation == Activation::Relu { 0.0 } else { 1e-5 };
            assert!((score(shape, &weights, &inputs) - expected).abs() <= tolerance, "{shape:?}");
        }
    }

    #[test]
    fn an_overflow_still_gives_a_finite_score() {
        for activation in [Activation::Relu, Activation::Tanh, Activation::Sigmoid] {
            let shape = Architecture { inputs: 2, hidden: &[2], activation, skip: true };
            let weights =
                [1.0, -1.0, 0.0, 1.0, 1.0, 0.0, 1.0, -1.0, 0.0, 1.0, -1.0].map(|w| w * f32::MAX);
            assert!(score(shape, &weights, &[9, 9]).is_finite());
        }
    }
}
