//! A graph at work on vectors, a unit at a time.

use super::{
    Activation, Feed, Graph,
    inputs::{Wholes, load_dense},
};
use crate::lanes::{FLOAT_LANES, Floats, Isa, Plane, compiled_for};

/// Vectors are scored this many at a time, so that they share the work of following each link.
const TOGETHER: usize = 2;

pub(super) struct VectorGraph<S: Isa> {
    isa: S,
    activation: Activation,
    /// How many of the inputs are whole numbers.
    whole: usize,
    /// Each unit's bias, and its sources with their weights.
    units: Vec<(f32, Vec<(u32, f32)>)>,
    /// The inputs, and then each hidden unit's output.
    values: Vec<[Floats<S>; TOGETHER]>,
    /// Those of one vector.
    inputs: Vec<Floats<S>>,
}

impl<S: Isa> VectorGraph<S> {
    pub fn new(isa: S, graph: &Graph, feed: &Feed) -> Self {
        let (mut units, dense) = (Vec::new(), feed.dense.len());
        let mut measured_at = vec![0; dense];
        feed.dense.iter().enumerate().for_each(|(at, input)| measured_at[input.place - 1] = at);
        for node in graph.nodes() {
            let (mut bias, mut links) = (node.bias, Vec::new());
            for (&source, &weight) in node.sources.iter().zip(node.weights) {
                let at = measured_at.get(source).copied().unwrap_or(source);
                let input = feed.dense.get(at);
                bias -= input.map_or(0.0, |input| weight * input.offset);
                links.push((at as u32, weight / input.map_or(1.0, |input| input.divisor)));
            }
            units.push((bias, links));
        }
        let zero = Floats::splat(isa, 0.0);
        let (values, inputs) = (vec![[zero; _]; dense + units.len() - 1], vec![zero; dense]);
        Self { isa, activation: graph.activation, whole: feed.whole, units, values, inputs }
    }

    pub fn score(&mut self, planes: &[Plane], first: usize, scores: &mut [[f32; FLOAT_LANES]]) {
        let Self { isa, activation, whole, ref units, ref mut values, ref mut inputs } = *self;
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                let (values, inputs) = (&mut values[..], &mut inputs[..]);
                for (group, scores) in scores.chunks_mut(TOGETHER).enumerate() {
                    for vector in 0..scores.len() {
                        let lane = first + (group * TOGETHER + vector) * FLOAT_LANES;
                        load_dense(Wholes { isa, planes, lane }, whole, inputs);
                        for (value, &input) in values.iter_mut().zip(&*inputs) {
                            value[vector] = input;
                        }
                    }
                    for (number, (bias, links)) in (inputs.len()..).zip(units) {
                        let [mut a, mut b] = [Floats::splat(isa, *bias); TOGETHER];
                        for &(source, weight) in links {
                            let (weight, [x, y]) = (a.all(weight), values[source as usize]);
                            (a, b) = (a + weight * x, b + weight * y);
                        }
                        let Some(value) = values.get_mut(number) else {
                            for (sum, scores) in [a, b].into_iter().zip(&mut *scores) {
                                sum.clamp(f32::MIN, f32::MAX).store(scores);
                            }
                            break;
                        };
                        *value = [activation.of_lanes(a), activation.of_lanes(b)];
                    }
                }
            },
        );
    }
}
