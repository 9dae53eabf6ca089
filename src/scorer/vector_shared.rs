//! Shared units at work on vectors, a site at a time.

use std::ops::Range;

use super::{
    Activation, Feed, Matrix, Transposed,
    inputs::{Inputs, Wholes},
    vector_block::{BLOCK, Block, add_terms, in_blocks},
};
use crate::lanes::{FLOAT_LANES, Floats, Isa, Plane, compiled_for};

pub(super) struct VectorShared<S: Isa> {
    isa: S,
    activation: Activation,
    /// Whether they are ReLUs or linear, and no input can make any sum overflow.
    is_plain: bool,
    kinds: Vec<Kind<S>>,
}

struct Kind<S: Isa> {
    /// Those of all its sites, among a vector's.
    values: Range<usize>,
    /// Those of the present site. On the stack, they would straddle lines of the cache.
    inputs: Vec<Floats<S>>,
    /// Each with its output weights.
    blocks: Vec<(Block, [f32; BLOCK])>,
}

impl<S: Isa> VectorShared<S> {
    /// `None` if there are no such units. The values of the sites begin at `first`.
    pub fn new(isa: S, weights: &Transposed, feed: &Feed, mut first: usize) -> Option<Self> {
        let ((shared, own), activation) = (&weights.shared, weights.activation);
        let mut kinds = Vec::new();
        for ((kind, layer, outputs), (_, site)) in shared.layers(own).into_iter().zip(&feed.sites) {
            if kind.units > 0 {
                let values = first..first + kind.sites * site.len();
                let mut blocks = Block::all_of(&Matrix::of(layer), &site[..kind.inputs]);
                blocks.iter_mut().for_each(Block::shorten);
                let blocks = blocks.into_iter().zip(in_blocks(outputs.into())).collect();
                first = values.end;
                kinds.push(Kind {
                    values,
                    inputs: vec![Floats::splat(isa, 0.0); kind.inputs],
                    blocks,
                });
            }
        }
        let is_plain = matches!(activation, Activation::Relu | Activation::Identity)
            && own.iter().all(|it| it.abs() < 1e12);
        (!kinds.is_empty()).then_some(Self { isa, activation, is_plain, kinds })
    }

    pub fn add_to(&mut self, planes: &[Plane], first: usize, scores: &mut [[f32; FLOAT_LANES]]) {
        for kind in &mut self.kinds {
            let (isa, activation) = (self.isa, self.activation);
            // The usual sizes are compiled apart, with their loops unrolled.
            match (self.is_plain, kind.inputs.len()) {
                (true, 8) => kind.add_to::<8>(isa, activation, planes, first, scores),
                (true, 4) => kind.add_to::<4>(isa, activation, planes, first, scores),
                _ => kind.add_to::<0>(isa, activation, planes, first, scores),
            }
        }
    }
}

impl<S: Isa> Kind<S> {
    /// `INPUTS` is the number of a site's inputs if the units are plain, and otherwise zero.
    fn add_to<const INPUTS: usize>(
        &mut self,
        isa: S,
        activation: Activation,
        planes: &[Plane],
        first: usize,
        scores: &mut [[f32; FLOAT_LANES]],
    ) {
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                let count = if INPUTS == 0 { self.inputs.len() } else { INPUTS };
                let (zero, inputs) = (Floats::splat(isa, 0.0), &mut self.inputs[..count]);
                let floor = zero.all(if activation == Activation::Relu { 0.0 } else { f32::MIN });
                let (blocks, shape) = (&self.blocks[..], (activation, floor));
                for (vector, scores) in scores.iter_mut().enumerate() {
                    let (mut score, lane) =
                        (Floats::load(isa, scores), first + vector * FLOAT_LANES);
                    for planes in planes[self.values.clone()].chunks_exact(count + 1) {
                        // Those that count come first.
                        if !planes[count].any(isa, lane) {
                            break;
                        }
                        // The last input is a flag that is mostly off in every lane, and then adds
                        // nothing. Each branch unrolls its loops.
                        let site = Wholes { isa, planes, lane };
                        let sum = match INPUTS > 0 && !planes[count - 1].any(isa, lane) {
                            true => site_sum::<S, INPUTS>(
                                blocks,
                                shape,
                                &site,
                                &mut inputs[..count - 1],
                            ),
                            false => site_sum::<S, INPUTS>(blocks, shape, &site, inputs),
                        };
                        score = score + sum * site.get(count);
                    }
                    score.clamp(f32::MIN, f32::MAX).store(scores);
                }
            },
        );
    }
}

/// What the units give at one site. `inputs` is room for as many of its values as count.
#[inline(always)]
fn site_sum<S: Isa, const INPUTS: usize>(
    blocks: &[(Block, [f32; BLOCK])],
    (activation, floor): (Activation, Floats<S>),
    site: &Wholes<S>,
    inputs: &mut [Floats<S>],
) -> Floats<S> {
    for (index, input) in inputs.iter_mut().enumerate() {
        *input = site.get(index);
    }
    let mut sum = floor.all(0.0);
    for (block, weights) in blocks {
        let outputs = match INPUTS {
            0 => block.outputs::<S, true>(site.isa, activation, None, inputs),
            _ => block.short_outputs(floor, inputs),
        };
        sum = add_terms(sum, weights, &outputs[..]);
    }
    if INPUTS == 0 { sum.clamp(f32::MIN, f32::MAX) } else { sum }
}
