//! Backpropagation and RMSprop, a sample at a time, on the weights that the sample touches.
//!
//! Every loop works on the sixteen units of a row alike, so it gives the same bits however wide
//! the processor's vectors are.

use super::{
    game::{Rival, Sample, Target},
    shared,
};
use crate::{
    lanes::{Bits, Level, WithIsa, compiled_for},
    scorer::{Activation, Feed, ROW_UNITS, Row, Transposed},
};

/// The share of a weight's mean squared gradient that each new gradient replaces.
const NEWNESS: f32 = 0.002;
/// Keeps a mean square above zero, and out of the slow subnormal numbers.
const FLOOR: f32 = 1e-12;
/// A cost that is e to this times too low takes the largest step.
const LARGEST_LOG_ERROR: f32 = 1.5;

/// The output's bias takes steps this many times larger. All values rise together as learning goes
/// on, and hidden units that had to carry that rise would end up always on, or always off.
const OUTPUT_BIAS_SPEED: f32 = 30.0;

/// An input that is not zero: its place in a [`Transposed`] scorer, and its value.
type Active = (usize, f32);

/// One sample's way through a scorer and back.
#[derive(Default)]
pub(super) struct Pass {
    /// For each layer, its active inputs and last its bias. The linear path shares the first.
    pub inputs: Vec<Vec<Active>>,
    /// For each layer, the slope of the score in each unit's sum. The slope in a weight is that of
    /// its unit, times its input.
    pub slopes: Vec<Vec<Row>>,
    /// The slope of the score in each weight of the shared units.
    pub shared: Vec<f32>,
    /// Those of a network's last layer, without the linear path and the shared units.
    outputs: Row,
}

impl Pass {
    /// The score of a placement's measured `values`.
    #[inline(always)]
    pub fn forward(&mut self, weights: &Transposed, feed: &Feed, values: &[i16]) -> f32 {
        let depth = weights.layers.len();
        self.inputs.resize(depth.max(1), Vec::new());
        self.inputs[1..].iter_mut().for_each(Vec::clear);
        // Here and below, each is written and then counted or not, since a branch would guess badly.
        self.inputs[0].resize(values.len(), (0, 0.0));
        let (active, mut count) = (&mut self.inputs[0][..], 0);
        feed.ordinary(
            |at| values[at],
            |place, value| {
                active[count] = (place, value);
                count += usize::from(value != 0.0);
            },
        );
        self.inputs[0].truncate(count);

        let mut score = 0.0;
        for (index, layer) in weights.layers.iter().enumerate() {
            self.inputs[index].push((layer.bias(), 1.0));
            for (first, rows) in (0..).step_by(ROW_UNITS).zip(&layer.planes) {
                let (rows, mut sums) = (&rows[..], [0.0; ROW_UNITS]);
                for &(place, value) in &self.inputs[index] {
                    for (sum, weight) in sums.iter_mut().zip(&rows[place].0) {
                        *sum += value * weight;
                    }
                }
                self.outputs = Row(sums);
                let Some(outputs) = self.inputs.get_mut(index + 1) else {
                    score = self.outputs.0[0];
                    break;
                };
                let units = (first + 1..layer.units + 1).zip(self.outputs.0.iter().copied());
                if weights.activation != Activation::Relu {
                    outputs.extend(units.map(|(place, sum)| (place, weights.activation.of(sum))));
                    continue;
                }
                // A ReLU that is off passes nothing on, in either direction.
                let (mut on, mut count) = ([(0, 0.0); ROW_UNITS], 0);
                for (place, sum) in units {
                    on[count % ROW_UNITS] = (place, sum);
                    count += usize::from(sum > 0.0);
                }
                outputs.extend(&on[..count]);
            }
        }
        if depth == 0 {
            self.inputs[0].push((weights.linear.len() - 1, 1.0));
        }
        for &(place, value) in self.on_linear_path(weights) {
            score += value * weights.linear[place];
        }
        if !weights.shared.1.is_empty() {
            let inputs: Vec<f32> = feed.of_sites(|at| values[at]).collect();
            score += shared::score_and_slopes(weights, &inputs, &mut self.shared);
        }
        score
    }

    /// A network has its bias in its output unit, and a linear scorer on its path.
    #[inline(always)]
    pub fn on_linear_path(&self, weights: &Transposed) -> &[Active] {
        let inputs = &self.inputs[0][..];
        match (weights.linear.is_empty(), weights.layers.is_empty()) {
            (true, _) => &[],
            (false, true) => inputs,
            (false, false) => &inputs[..inputs.len() - 1],
        }
    }

    /// Finds the slopes, for the sample of the last [`Self::forward`].
    #[inline(always)]
    pub fn backward(&mut self, weights: &Transposed) {
        self.backward_from(weights, &[1.0]);
    }

    /// The same for a sum of the outputs, each times its `share`.
    #[inline(always)]
    fn backward_from(&mut self, weights: &Transposed, shares: &[f32]) {
        self.slopes.resize(weights.layers.len(), Vec::new());
        for (slopes, layer) in self.slopes.iter_mut().zip(&weights.layers) {
            slopes.clear();
            slopes.resize(layer.planes.len(), Row::default());
        }
        let Some(output) = self.slopes.last_mut() else { return };
        output[0].0[..shares.len()].copy_from_slice(shares);
        for (index, layer) in weights.layers.iter().enumerate().skip(1).rev() {
            let (earlier, later) = self.slopes.split_at_mut(index);
            let inputs = &self.inputs[index];
            for &(place, value) in &inputs[..inputs.len() - 1] {
                let mut terms = [0.0; ROW_UNITS];
                for (rows, slopes) in layer.planes.iter().zip(&later[0]) {
                    for ((term, weight), slope) in
                        terms.iter_mut().zip(&rows[place].0).zip(&slopes.0)
                    {
                        *term += weight * slope;
                    }
                }
                let unit = place - 1;
                earlier[index - 1][unit / ROW_UNITS].0[unit % ROW_UNITS] =
                    total(terms) * weights.activation.slope(value);
            }
        }
    }
}

/// Adds in halves, which is quicker than one by one.
#[inline(always)]
fn total(mut terms: [f32; ROW_UNITS]) -> f32 {
    for half in [8, 4, 2, 1] {
        for index in 0..half {
            terms[index] += terms[index + half];
        }
    }
    terms[0]
}

/// Moves the weights towards each sample's target in turn. It returns the summed Huber loss.
pub(super) struct Update<'a> {
    pub weights: &'a mut Transposed,
    /// Each weight's mean squared gradient.
    pub squares: &'a mut Transposed,
    pub feed: &'a Feed,
    pub samples: &'a [Sample],
    pub rate: f32,
    /// The weight of the difference of two rivals' errors, beside that of their mean.
    pub contrast: f32,
    /// The error at which the loss turns from quadratic to linear.
    pub huber: f32,
}

impl Update<'_> {
    pub fn apply(self) -> f64 {
        Level::in_use().dispatch(self)
    }

    /// Takes a step on outputs that are minus the logarithms of costs, and returns their mean Huber
    /// loss. The slope is the relative error of the cost itself, which is zero at its mean, whereas
    /// the error of its logarithm would make light of rare disasters.
    #[inline(always)]
    fn fit_costs(&mut self, pass: &mut Pass, score: f32, targets: &[Option<f32>; 7]) -> f32 {
        pass.outputs.0[0] = score;
        let (mut slopes, mut loss, mut count) = ([0.0; 7], 0.0, 0.0);
        for ((slope, output), target) in slopes.iter_mut().zip(pass.outputs.0).zip(targets) {
            let Some(error) = target.map(|target| output - target) else { continue };
            let held = error.clamp(-self.huber, self.huber);
            (loss, count) = (loss + held * (error - held / 2.0), count + 1.0);
            *slope = libm::expm1f(error.min(LARGEST_LOG_ERROR));
        }
        // A single output may have a linear path and shared units, which only `descend` scales.
        let (shares, error) = match self.weights.layers.last().map(|layer| layer.units) {
            Some(1) => (&[1.0][..], slopes[0]),
            _ => (&slopes[..], 1.0),
        };
        pass.backward_from(self.weights, shares);
        self.descend(pass, error);
        loss / count
    }

    #[inline(always)]
    fn descend(&mut self, pass: &Pass, error: f32) {
        let (rate, output) = (self.rate, pass.slopes.len().wrapping_sub(1));
        let layers = self.weights.layers.iter_mut().zip(&mut self.squares.layers);
        for (depth, (layer, squares)) in layers.enumerate() {
            let (inputs, slopes) = (&pass.inputs[depth], &pass.slopes[depth]);
            let output_bias = (depth == output).then(|| layer.bias());
            for ((rows, squares), slopes) in
                layer.planes.iter_mut().zip(&mut squares.planes).zip(slopes)
            {
                let (rows, squares, slopes) = (&mut rows[..], &mut squares[..], *slopes);
                for &(place, value) in inputs {
                    let speed = if Some(place) == output_bias { OUTPUT_BIAS_SPEED } else { 1.0 };
                    let (mut row, mut square) = (rows[place].0, squares[place].0);
                    for unit in 0..ROW_UNITS {
                        let gradient = error * value * slopes.0[unit];
                        rmsprop(&mut row[unit], &mut square[unit], gradient, speed * rate);
                    }
                    (rows[place].0, squares[place].0) = (row, square);
                }
            }
        }
        for &(place, value) in pass.on_linear_path(self.weights) {
            let (weight, square) =
                (&mut self.weights.linear[place], &mut self.squares.linear[place]);
            rmsprop(weight, square, error * value, rate);
        }
        let shared = self.weights.shared.1.iter_mut().zip(&mut self.squares.shared.1);
        for ((weight, square), slope) in shared.zip(&pass.shared) {
            rmsprop(weight, square, error * slope, rate);
        }
    }
}

#[inline(always)]
fn rmsprop(weight: &mut f32, square: &mut f32, gradient: f32, rate: f32) {
    *square += NEWNESS * (gradient * gradient + FLOOR - *square);
    *weight -= rate * gradient / square.sqrt();
}

impl WithIsa for Update<'_> {
    type Output = f64;

    fn run<Low: Bits, const WIDTH: usize>(mut self, isa: Low::Isa) -> f64 {
        compiled_for(
            isa,
            #[inline(always)]
            || {
                let (mut pass, mut other, mut loss) = (Pass::default(), Pass::default(), 0.0);
                for sample in self.samples {
                    let score = pass.forward(self.weights, self.feed, &sample.inputs);
                    let (target, rival) = match &sample.target {
                        Target::One { value, rival } => (*value, rival),
                        Target::ByOutput(targets) => {
                            loss += f64::from(self.fit_costs(&mut pass, score, targets));
                            continue;
                        }
                    };
                    let error = score - target;
                    let slope = error.clamp(-self.huber, self.huber);
                    loss += f64::from(slope * (error - slope / 2.0));
                    pass.backward(self.weights);
                    let Some(Rival { inputs, lead }) = rival else {
                        self.descend(&pass, slope);
                        continue;
                    };
                    let its_error = other.forward(self.weights, self.feed, inputs) - target - lead;
                    other.backward(self.weights);
                    let shared = ((error + its_error) / 2.0).clamp(-self.huber, self.huber);
                    let apart =
                        self.contrast * ((error - its_error) / 2.0).clamp(-self.huber, self.huber);
                    self.descend(&pass, shared + apart);
                    self.descend(&other, shared - apart);
                }
                loss
            },
        )
    }
}
