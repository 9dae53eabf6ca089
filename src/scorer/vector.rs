//! The scorer at work on vectors.
//!
//! A unit starts from its bias and adds weight times input, input by input, in `f32` and never
//! fused. The linear path then adds its terms to the output in the same way.

use ndarray::{ArrayView2, Axis};

use super::{Activation, Layer, Scorer};
use crate::lanes::{Floats, Ints, Isa, compiled_for};

/// Hidden units are summed this many at a time, so that no addition waits for the one before.
const BLOCK: usize = 4;

/// Weights laid out for speed, and room for the values in between.
pub(crate) struct VectorScorer<S: Isa> {
    isa: S,
    activation: Activation,
    /// Whether no input can make any sum overflow.
    bounded: bool,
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

/// Up to a block of values, padded with zeros.
fn padded<'a>(values: impl IntoIterator<Item = &'a f32>) -> [f32; BLOCK] {
    let mut values = values.into_iter();
    std::array::from_fn(|_| values.next().copied().unwrap_or(0.0))
}

/// Takes every sum to be as large as all its layer's weights together could make it.
fn is_bounded(scorer: &Scorer) -> bool {
    let gain =
        |weights: &[f32]| 1.0 + weights.iter().map(|&weight| f64::from(weight.abs())).sum::<f64>();
    let layers = scorer.layers().into_iter().map(Layer::weights);
    let gains = layers.chain([scorer.linear_path()]).map(gain);
    gains.product::<f64>() * f64::from(i16::MAX) < f64::from(f32::MAX) / 2.0
}

impl<S: Isa> VectorScorer<S> {
    /// Each input is taken to be its lane over its entry in `divisors`. The division is done here,
    /// once, on the weights that the input meets.
    pub fn new(isa: S, scorer: &Scorer, divisors: &[f32]) -> Self {
        let (architecture, weights) = (scorer.architecture(), scorer.weights());
        let mut linear = scorer.linear_path().to_vec();
        linear.iter_mut().zip(divisors).for_each(|(weight, divisor)| *weight /= divisor);

        let mut shapes = architecture.layer_shapes();
        let output = shapes.pop().map_or(&[][..], |layer| &weights[layer.weights]);
        let (&output_bias, output) = output.split_last().unwrap_or((&0.0, &[]));
        let output = output.chunks(BLOCK).map(padded).collect();
        let mut hidden = Vec::new();
        for shape in shapes {
            let size = (shape.units, shape.inputs + 1);
            let units = ArrayView2::from_shape(size, &weights[shape.weights]);
            let mut units = units.expect("a layer's range holds all its units").to_owned();
            if hidden.is_empty() {
                let mut on_inputs = units.slice_axis_mut(Axis(1), (..shape.inputs).into());
                on_inputs /= &ndarray::aview1(divisors);
            }
            let block = |units: ArrayView2<f32>| Block {
                weights: (0..shape.inputs).map(|input| padded(units.column(input))).collect(),
                biases: padded(units.column(shape.inputs)),
            };
            hidden.push(units.axis_chunks_iter(Axis(0), BLOCK).map(block).collect::<Vec<_>>());
        }

        let room = architecture.inputs + BLOCK * hidden.iter().map(Vec::len).sum::<usize>();
        let values = vec![Floats::splat(isa, 0.0); room];
        Self {
            isa,
            activation: architecture.activation,
            bounded: is_bounded(scorer),
            hidden,
            output,
            output_bias,
            linear,
            values,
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
        if LAYERS && let Some((last, earlier)) = self.hidden.split_last() {
            let (mut before, mut rest) = self.values.split_at_mut(inputs.len());
            for (value, &input) in before.iter_mut().zip(inputs) {
                *value = Floats::from_ints(input);
            }
            for layer in earlier {
                let outputs;
                (outputs, rest) = rest.split_at_mut(layer.len() * BLOCK);
                for (block, outputs) in layer.iter().zip(outputs.as_chunks_mut().0) {
                    *outputs = block.outputs::<S, GENERAL>(self.isa, self.activation, before);
                }
                before = outputs;
            }
            // The last hidden layer goes straight into the output, without a trip through memory.
            for (block, weights) in last.iter().zip(&self.output) {
                let outputs = block.outputs::<S, GENERAL>(self.isa, self.activation, before);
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
        inputs: &[Floats<S>],
    ) -> [Floats<S>; BLOCK] {
        let (zero, one) = (Floats::splat(isa, 0.0), Floats::splat(isa, 1.0));
        let mut units = [zero; BLOCK];
        for (sum, &bias) in units.iter_mut().zip(&self.biases) {
            *sum = zero.all(bias);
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
        scorer::Architecture,
    };

    struct Case<'a>(&'a Scorer, &'a [i16]);

    impl WithIsa for Case<'_> {
        type Output = f32;

        fn run<S: Isa, const MAINSTREAM: bool>(self, isa: S) -> f32 {
            let Self(scorer, inputs) = self;
            let mut scorer = VectorScorer::new(isa, scorer, &vec![1.0; inputs.len()]);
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
