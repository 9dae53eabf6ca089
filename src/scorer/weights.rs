//! A scorer with its weights, and the plain statement of what it computes.

use super::{Activation, Architecture, Graph, Layer, Matrix, Quantised, Shared, layer::Unit};

/// A function from inputs to a score. Its weights are finite, and as many as its shape needs.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Scorer {
    inputs: usize,
    hidden: Vec<usize>,
    outputs: usize,
    activation: Activation,
    skip: bool,
    graph: Option<Graph>,
    shared: Shared,
    weights: Vec<f32>,
}

fn weighted_sum(start: f32, weights: &[f32], values: &[f32]) -> f32 {
    weights.iter().zip(values).fold(start, |sum, (weight, value)| sum + weight * value)
}

/// The inputs that are not zero, by index.
pub(crate) fn not_zero(inputs: &[f32]) -> impl Iterator<Item = (usize, f32)> {
    const BLOCK: usize = 32;
    // Most blocks of a table are all zero, which a few vectors show.
    let is_live = |block: &[f32]| block.iter().fold(0, |bits, value| bits | value.to_bits()) != 0;
    let blocks = (0..).step_by(BLOCK).zip(inputs.chunks(BLOCK)).filter(move |(_, it)| is_live(it));
    let values = blocks.flat_map(|(first, block)| (first..).zip(block.iter().copied()));
    values.filter(|&(_, value)| value != 0.0)
}

impl Scorer {
    /// The error says what is wrong with the weights.
    pub fn new(architecture: Architecture<'_>, weights: Vec<f32>) -> Result<Self, String> {
        let Architecture { inputs, hidden, outputs, activation, skip, graph, shared } =
            architecture;
        let (given, needed) = (weights.len(), architecture.weight_count());
        if given != needed {
            return Err(match graph {
                [] if shared.unit_count() > 0 => {
                    format!(
                        "{given} given, but the features and units of this column network need {needed}"
                    )
                }
                [] => format!(
                    "{given} given, but {inputs} inputs with `hidden` = {hidden:?} need {needed}"
                ),
                _ => format!("{given} given, but the links and units of `graph` need {needed}"),
            });
        }
        if let Some(index) = weights.iter().position(|weight| !weight.is_finite()) {
            return Err(format!("number {} is not finite", index + 1));
        }
        let graph = (!graph.is_empty()).then(|| Graph {
            inputs,
            activation,
            topology: graph.into(),
            weights: weights.clone(),
        });
        Ok(Self {
            inputs,
            hidden: hidden.into(),
            outputs,
            activation,
            skip,
            graph,
            shared,
            weights,
        })
    }

    pub fn architecture(&self) -> Architecture<'_> {
        let Self { inputs, ref hidden, outputs, activation, skip, shared, .. } = *self;
        let graph = self.graph.as_ref().map_or(&[][..], |graph| &graph.topology);
        Architecture { inputs, hidden, outputs, activation, skip, graph, shared }
    }

    /// Every weight, in the order that [`Architecture`] describes.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// Rounds the first layer, which there must be, for tables with so many `slots`.
    pub fn round(&mut self, slots: usize) -> Quantised {
        let whole = Quantised::of(&Matrix::of(self.layers()[0]), slots);
        let rounded = whole.units().flat_map(|unit| unit.weights().collect::<Vec<_>>());
        let first = self.architecture().layer_shapes().swap_remove(0).weights;
        self.weights[first].iter_mut().zip(rounded).for_each(|(weight, new)| *weight = new);
        whole
    }

    pub fn graph(&self) -> Option<&Graph> {
        self.graph.as_ref()
    }

    /// The weights of the [`Shared`] units.
    pub fn shared_weights(&self) -> &[f32] {
        &self.weights[self.weights.len() - self.shared.weight_count()..]
    }

    /// Each shared unit's outputs at all its sites, summed.
    pub fn pooled(&self, inputs: &[f32]) -> Vec<f32> {
        let (weights, inputs) = (self.shared_weights(), &inputs[self.inputs..]);
        self.shared
            .units()
            .iter()
            .map(|unit| unit.pooled(weights, self.activation, inputs))
            .collect()
    }

    /// The hidden layers and the output layer. A linear scorer has none, and nor has a graph.
    pub fn layers(&self) -> Vec<Layer<'_>> {
        let shapes = self.architecture().layer_shapes().into_iter();
        shapes
            .map(|shape| Layer { inputs: shape.inputs, weights: &self.weights()[shape.weights] })
            .collect()
    }

    /// The weights straight from the inputs to the score. A network without a skip path has none.
    pub fn linear_path(&self) -> &[f32] {
        &self.weights()[self.architecture().linear_path()]
    }

    /// The plain statement of what [`VectorScorer`](super::VectorScorer) computes, as a function
    /// that writes every hidden unit's output, layer by layer, and then the score. It takes only the
    /// inputs that are not zero, in their order, since few of a table's are.
    pub fn forward(&self) -> impl Fn(&[(usize, f32)], &mut Vec<f32>) {
        let (layers, linear_path) = (self.layers(), self.linear_path());
        let activation = self.architecture().activation;
        let graph = self.graph().map(|graph| (graph, graph.columns().concat()));
        move |inputs, outputs| {
            outputs.clear();
            if let Some((graph, units)) = &graph {
                let values = graph.values(inputs);
                return outputs.extend(units.iter().map(|&unit| values[unit]));
            }
            let (inputs, of_sites) =
                inputs.split_at(inputs.partition_point(|it| it.0 < self.inputs));
            let of_inputs = |start: f32, weights: &[f32]| {
                inputs.iter().fold(start, |sum, &(input, value)| sum + weights[input] * value)
            };
            for (depth, layer) in layers.iter().enumerate() {
                let end = outputs.len();
                for Unit { weights, bias } in layer.units() {
                    let sum = match depth {
                        0 => of_inputs(bias, weights),
                        _ => weighted_sum(bias, weights, &outputs[end - layer.inputs..end]),
                    };
                    outputs.push(if depth + 1 < layers.len() { activation.of(sum) } else { sum });
                }
            }
            if self.outputs > 1 {
                let sum: f32 = outputs.drain(outputs.len() - self.outputs..).sum();
                outputs.push(sum / self.outputs as f32);
            }
            if !linear_path.is_empty() {
                let output = outputs.pop().unwrap_or(0.0);
                outputs.push(of_inputs(output, linear_path));
            }
            if let Some(score) = outputs.last_mut().filter(|_| !of_sites.is_empty()) {
                let mut all = vec![0.0; self.inputs + self.shared.input_count()];
                of_sites.iter().for_each(|&(input, value)| all[input] = value);
                *score = weighted_sum(*score, self.shared_weights(), &self.pooled(&all));
            }
        }
    }

    /// The number of units in each hidden layer. Those of a graph are the columns of its drawing.
    pub fn hidden_sizes(&self) -> Vec<usize> {
        let Some(graph) = self.graph() else { return self.architecture().hidden.into() };
        let columns = graph.columns();
        columns[..columns.len() - 1].iter().map(Vec::len).collect()
    }

    /// The outputs of each hidden layer, and then the score.
    pub fn activations(&self, inputs: &[f32]) -> Vec<Vec<f32>> {
        let mut outputs = Vec::new();
        self.forward()(&not_zero(inputs).collect::<Vec<_>>(), &mut outputs);
        let sizes = self.hidden_sizes().into_iter().chain([1]);
        sizes.map(|size| outputs.drain(..size).collect()).collect()
    }

    /// The score of each row of `inputs`.
    pub fn scores(&self, inputs: &[f32]) -> Vec<f32> {
        let (forward, mut active, mut outputs) = (self.forward(), Vec::new(), Vec::new());
        let score = |row: &[f32]| {
            active.clear();
            active.extend(not_zero(row));
            forward(&active, &mut outputs);
            outputs.pop()
        };
        inputs.chunks(self.architecture().all_inputs()).filter_map(score).collect()
    }

    /// Every output of a network of layers, for each row of inputs. [`Self::scores`] has their mean.
    pub fn all_outputs(&self, inputs: &[f32]) -> Vec<f32> {
        let (forward, mut units, mut outputs) = (self.forward(), Vec::new(), Vec::new());
        let last = self.layers().pop().expect("a network has layers");
        for row in inputs.chunks(self.architecture().all_inputs()) {
            forward(&not_zero(row).collect::<Vec<_>>(), &mut units);
            units.pop();
            let hidden = &units[units.len() - last.inputs..];
            outputs.extend(last.units().map(|unit| weighted_sum(unit.bias, unit.weights, hidden)));
        }
        outputs
    }

    /// Whether the score of these inputs is past `limit` in size, or a sum on the way overflows.
    pub fn exceeds(&self, limit: f32, inputs: &[f32]) -> bool {
        let outputs = self.activations(inputs);
        // An activation can turn an infinite sum into an ordinary number.
        let layer_inputs = [inputs].into_iter().chain(outputs.iter().map(Vec::as_slice));
        let hides_overflow = self.layers().into_iter().zip(layer_inputs).any(|(layer, values)| {
            layer.units().any(|unit| !weighted_sum(unit.bias, unit.weights, values).is_finite())
        });
        let score = outputs[outputs.len() - 1][0];
        let shows_overflow = outputs.iter().flatten().any(|output| !output.is_finite());
        hides_overflow || shows_overflow || !(-limit..=limit).contains(&score)
    }
}
