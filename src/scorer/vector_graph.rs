//! A graph at work on vectors, a unit at a time.

use super::{Activation, DenseInput, Graph};
use crate::lanes::{Floats, Ints, Isa, LANES, compiled_for};

pub(super) struct VectorGraph<S: Isa> {
    isa: S,
    activation: Activation,
    /// Each unit's bias, and its sources with their weights.
    units: Vec<(f32, Vec<(u32, f32)>)>,
    /// The inputs, and then each hidden unit's output.
    values: Vec<Floats<S>>,
}

impl<S: Isa> VectorGraph<S> {
    pub fn new(isa: S, graph: &Graph, inputs: &[DenseInput]) -> Self {
        let link = |(&source, weight): (&usize, &f32)| {
            (source as u32, weight / inputs.get(source).map_or(1.0, |input| input.divisor))
        };
        let units: Vec<_> = (graph.nodes())
            .map(|node| (node.bias, node.sources.iter().zip(node.weights).map(link).collect()))
            .collect();
        let values = vec![Floats::splat(isa, 0.0); inputs.len() + units.len() - 1];
        Self { isa, activation: graph.activation, units, values }
    }

    pub fn score(&mut self, inputs: &[Ints<S>], stride: usize, scores: &mut [[f32; LANES]]) {
        let Self { isa, activation, ref units, ref mut values } = *self;
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                for (inputs, scores) in inputs.chunks_exact(stride).zip(scores) {
                    for (value, &input) in values.iter_mut().zip(inputs) {
                        *value = input.into();
                    }
                    for (number, (bias, links)) in (stride..).zip(units) {
                        let mut sum = Floats::splat(isa, *bias);
                        for &(source, weight) in links {
                            sum = sum + sum.all(weight) * values[source as usize];
                        }
                        match values.get_mut(number) {
                            Some(value) => *value = activation.of_lanes(sum),
                            None => sum.clamp(f32::MIN, f32::MAX).store(scores),
                        }
                    }
                }
            },
        );
    }
}
