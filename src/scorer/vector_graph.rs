//! A graph at work on vectors, a unit at a time.

use super::{
    Activation, Feed, Graph,
    inputs::{Wholes, load_dense},
};
use crate::lanes::{FLOAT_LANES, Floats, Isa, Plane, compiled_for};

pub(super) struct VectorGraph<S: Isa> {
    isa: S,
    activation: Activation,
    /// How many inputs there are, and how many of them are whole numbers.
    dense: usize,
    whole: usize,
    /// Each unit's bias, and its sources with their weights.
    units: Vec<(f32, Vec<(u32, f32)>)>,
    /// The inputs, and then each hidden unit's output.
    values: Vec<Floats<S>>,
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
        let values = vec![Floats::splat(isa, 0.0); dense + units.len() - 1];
        Self { isa, activation: graph.activation, dense, whole: feed.whole, units, values }
    }

    pub fn score(&mut self, planes: &[Plane], first: usize, scores: &mut [[f32; FLOAT_LANES]]) {
        let Self { isa, activation, dense, whole, ref units, ref mut values } = *self;
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                for (vector, scores) in scores.iter_mut().enumerate() {
                    let lane = first + vector * FLOAT_LANES;
                    load_dense(Wholes { isa, planes, lane }, whole, &mut values[..dense]);
                    for (number, (bias, links)) in (dense..).zip(units) {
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
