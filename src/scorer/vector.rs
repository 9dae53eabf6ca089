//! The scorer at work on vectors.
//!
//! A unit starts from its bias and adds weight times input, input by input, in `f32` and never
//! fused. The linear path then adds its terms to the output in the same way. What tables add
//! comes straight after the bias, and what shared units add comes last.

use std::{ops::Range, sync::Arc};

use super::{
    Activation, DenseInput, Feed, Matrix, Row, Transposed,
    inputs::{Wholes, load_dense, with_offsets},
    tables::TableSums,
    vector_block::{BLOCK, Block, add_terms, in_blocks},
    vector_graph::VectorGraph,
    vector_shared::VectorShared,
};
use crate::lanes::{FLOAT_LANES, Floats, Isa, Plane, compiled_for};

/// Weights laid out for speed, and room for the values in between.
pub(crate) struct VectorScorer<S: Isa> {
    isa: S,
    activation: Activation,
    /// Whether the ordinary inputs are all whole numbers, and none can make any sum overflow.
    bounded: bool,
    /// How many inputs are not a table's, and how many of those are whole numbers.
    dense: usize,
    whole: usize,
    /// With the place of their slots.
    tables: Option<(TableSums, Range<usize>)>,
    shared: Option<Box<VectorShared<S>>>,
    /// If there is one, it is all of the scorer.
    graph: Option<Box<VectorGraph<S>>>,
    hidden: Vec<Vec<Block>>,
    /// The output unit's weights, a block at a time.
    output: Vec<[f32; BLOCK]>,
    output_bias: f32,
    /// The last layer, if it has several units.
    outputs: Vec<Block>,
    linear: Vec<f32>,
    /// The inputs, and then each hidden layer's outputs.
    values: Vec<Floats<S>>,
}

/// Takes every sum to be as large as all its layer's weights together could make it.
fn is_bounded(weights: &Transposed) -> bool {
    let size = |weights: &[f32]| weights.iter().map(|&weight| f64::from(weight.abs())).sum::<f64>();
    let rows = |layer: &Matrix| layer.planes.iter().flatten().map(|row| size(&row.0)).sum();
    let sizes = weights.layers.iter().map(rows).chain([size(&weights.linear)]);
    sizes.map(|size| 1.0 + size).product::<f64>() * f64::from(i16::MAX) < f64::from(f32::MAX) / 2.0
}

impl<S: Isa> VectorScorer<S> {
    pub fn new(isa: S, weights: &Arc<Transposed>, feed: &Feed) -> Self {
        let (dense, slots) = (&feed.dense, feed.first_slot()..feed.first_slot() + feed.slots);
        let linear = dense.iter().filter_map(|it| Some(weights.linear.get(it.place)? / it.divisor));
        let (mut hidden, mut output, mut output_bias) = (Vec::new(), Vec::new(), 0.0);
        let mut outputs = Vec::new();
        if let Some((last, layers)) = weights.layers.split_last() {
            if last.units > 1 {
                outputs = Block::all_of(last, &DenseInput::all_of(last));
            }
            hidden.push(Block::all_of(&layers[0], dense));
            hidden.extend(layers[1..].iter().map(|it| Block::all_of(it, &DenseInput::all_of(it))));
            output = in_blocks((1..last.bias()).map(|place| last.weight(place, 0)).collect());
            output_bias = last.weight(last.bias(), 0);
        } else if let Some(&bias) = weights.linear.last() {
            output_bias = bias;
        }
        let on_path = |place| weights.linear.get(place).copied().unwrap_or(0.0);

        let room = dense.len() + BLOCK * hidden.iter().map(Vec::len).sum::<usize>();
        Self {
            isa,
            activation: weights.activation,
            bounded: slots.end == dense.len() && weights.graph.is_none() && is_bounded(weights),
            dense: dense.len(),
            whole: feed.whole,
            shared: VectorShared::new(isa, weights, feed, slots.end).map(Box::new),
            tables: (!slots.is_empty()).then(|| (TableSums::new(weights), slots)),
            graph: weights.graph.as_ref().map(|it| Box::new(VectorGraph::new(isa, it, feed))),
            hidden,
            output,
            outputs,
            output_bias: with_offsets(output_bias, dense, on_path),
            linear: linear.collect(),
            values: vec![Floats::splat(isa, 0.0); room],
        }
    }

    /// Scores some `lanes` into the start of `scores`, which must have room for whole vectors. Scores
    /// are always finite: an overflow is held to the range of `f32`.
    #[inline]
    pub fn score(&mut self, planes: &[Plane], lanes: Range<usize>, scores: &mut [f32]) {
        let scores = &mut scores.as_chunks_mut().0[..lanes.len().div_ceil(FLOAT_LANES)];
        let first = lanes.start;
        // The common scorers are compiled apart, without the steps that they have no need of.
        match (self.bounded, &self.hidden[..], self.activation) {
            (true, [], _) => self.score_small::<false>(planes, first, scores),
            (true, [blocks], Activation::Relu) if blocks.len() == 1 => {
                self.score_small::<true>(planes, first, scores);
            }
            (true, _, Activation::Relu) => self.score_layers::<false>(planes, lanes, scores),
            _ => match &mut self.graph {
                Some(graph) => graph.score(planes, first, scores),
                None => self.score_layers::<true>(planes, lanes, scores),
            },
        }
        if let Some(shared) = &mut self.shared {
            shared.add_to(planes, first, scores);
        }
    }

    /// The same for a network with several outputs, and neither a linear path nor shared units. Each
    /// output fills its own list, from `offset` on.
    pub fn score_each(
        &mut self,
        planes: &[Plane],
        lanes: Range<usize>,
        lists: &mut [Vec<f32>],
        offset: usize,
    ) {
        let (isa, activation) = (self.isa, self.activation);
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                for lane in lanes.clone().step_by(FLOAT_LANES) {
                    let mut from_tables = &[][..];
                    if let Some((tables, slots)) = &mut self.tables {
                        tables.add_up(isa, &planes[slots.clone()], lane..lanes.end);
                        from_tables = tables.units.as_chunks().0;
                    }
                    let (dense, rest) = self.values.split_at_mut(self.dense);
                    load_dense(Wholes { isa, planes, lane }, self.whole, dense);
                    let (last, _) = through::<S, true>(
                        isa,
                        activation,
                        &self.hidden,
                        (dense, from_tables),
                        rest,
                    );
                    for (block, lists) in self.outputs.iter().zip(lists.chunks_mut(BLOCK)) {
                        for (output, list) in block.sums(isa, None, last).into_iter().zip(lists) {
                            output.clamp(f32::MIN, f32::MAX).store(&mut list[offset + lane..]);
                        }
                    }
                }
            },
        );
    }

    /// With one block of hidden units or none, every value stays in the registers.
    fn score_small<const HIDDEN: bool>(
        &self,
        planes: &[Plane],
        first: usize,
        scores: &mut [[f32; FLOAT_LANES]],
    ) {
        compiled_for(
            self.isa,
            #[inline(always)]
            move || {
                let (isa, bias, linear) = (self.isa, self.output_bias, &self.linear[..]);
                let hidden = if HIDDEN { Some((&self.hidden[0][0], self.output[0])) } else { None };
                for (vector, scores) in scores.iter_mut().enumerate() {
                    let inputs = &Wholes { isa, planes, lane: first + vector * FLOAT_LANES };
                    let mut score = Floats::splat(isa, bias);
                    if let Some((block, weights)) = hidden {
                        let outputs =
                            block.outputs::<S, false>(isa, Activation::Relu, None, inputs);
                        score = add_terms(score, &weights, &outputs[..]);
                    }
                    add_terms(score, linear, inputs).store(scores);
                }
            },
        );
    }

    fn score_layers<const GENERAL: bool>(
        &mut self,
        planes: &[Plane],
        lanes: Range<usize>,
        scores: &mut [[f32; FLOAT_LANES]],
    ) {
        compiled_for(
            self.isa,
            #[inline(always)]
            move || {
                for (vector, scores) in scores.iter_mut().enumerate() {
                    let rest = lanes.start + vector * FLOAT_LANES..lanes.end;
                    self.score_vector::<GENERAL>(planes, rest).store(scores);
                }
            },
        );
    }

    /// The first vector of the `lanes`.
    #[inline(always)]
    fn score_vector<const GENERAL: bool>(
        &mut self,
        planes: &[Plane],
        lanes: Range<usize>,
    ) -> Floats<S> {
        let mut score = Floats::splat(self.isa, self.output_bias);
        let mut from_tables = &[][..];
        if GENERAL && let Some((tables, slots)) = &mut self.tables {
            tables.add_up(self.isa, &planes[slots.clone()], lanes.clone());
            score = score + Floats::load(self.isa, &tables.linear.0);
            from_tables = tables.units.as_chunks().0;
        }
        let (dense, rest) = self.values.split_at_mut(self.dense);
        load_dense(Wholes { isa: self.isa, planes, lane: lanes.start }, self.whole, dense);
        if let Some((last, earlier)) = self.hidden.split_last() {
            let (before, from_tables) = through::<S, GENERAL>(
                self.isa,
                self.activation,
                earlier,
                (dense, from_tables),
                rest,
            );
            // The last hidden layer goes straight into the output, without a trip through memory.
            for (index, (block, weights)) in last.iter().zip(&self.output).enumerate() {
                let outputs = block.outputs::<S, GENERAL>(
                    self.isa,
                    self.activation,
                    from_tables.get(index),
                    before,
                );
                score = add_terms(score, weights, &outputs[..]);
            }
        }
        score = add_terms(score, &self.linear, dense);
        if GENERAL { score.clamp(f32::MIN, f32::MAX) } else { score }
    }
}

/// What goes into a layer: its inputs, and for the first what tables add to each block.
type Incoming<'a, S> = (&'a [Floats<S>], &'a [[Row; BLOCK]]);

/// What comes out of some hidden layers, whose outputs are written into `room`.
#[inline(always)]
fn through<'a, S: Isa, const GENERAL: bool>(
    isa: S,
    activation: Activation,
    layers: &[Vec<Block>],
    (mut before, mut from_tables): Incoming<'a, S>,
    mut room: &'a mut [Floats<S>],
) -> Incoming<'a, S> {
    for layer in layers {
        let outputs;
        (outputs, room) = room.split_at_mut(layer.len() * BLOCK);
        for (index, (block, outputs)) in layer.iter().zip(outputs.as_chunks_mut().0).enumerate() {
            *outputs = block.outputs::<S, GENERAL>(isa, activation, from_tables.get(index), before);
        }
        (before, from_tables) = (outputs, &[]);
    }
    (before, from_tables)
}

#[cfg(test)]
mod tests;
