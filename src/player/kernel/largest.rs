//! The first of the best scores among a position's moves.

use std::ops::Range;

use super::table::AVOIDED;
use crate::{
    features::MAX_DROPS,
    lanes::{Bits, FLOAT_LANES, Floats, Isa, Level, WithIsa, compiled_for},
};

/// So many vectors hold the drops of any piece on a board of the usual width.
const USUAL_VECTORS: usize = 3;
const MOST_VECTORS: usize = MAX_DROPS / FLOAT_LANES;

/// The index of the first largest of `count` scores. [`MAX_DROPS`] must be there to read.
///
/// It reads as many vectors for an O as for a T, because a branch on the piece would guess badly.
#[inline(always)]
pub(super) fn first_largest<S: Isa>(isa: S, scores: &[f32], count: usize) -> usize {
    if count <= USUAL_VECTORS * FLOAT_LANES {
        in_vectors::<S, USUAL_VECTORS>(isa, scores, count)
    } else if count <= MAX_DROPS {
        in_vectors::<S, MOST_VECTORS>(isa, scores, count)
    } else {
        (1..count).fold(0, |best, index| if scores[index] > scores[best] { index } else { best })
    }
}

#[inline(always)]
fn in_vectors<S: Isa, const VECTORS: usize>(isa: S, scores: &[f32], count: usize) -> usize {
    /// A window into this, taken as ceilings, keeps its first lanes and sinks the rest.
    static CEILINGS: [[f32; MAX_DROPS]; 2] = [[f32::INFINITY; MAX_DROPS], [AVOIDED; MAX_DROPS]];
    let ceilings = &CEILINGS.as_flattened()[MAX_DROPS.saturating_sub(count)..][..MAX_DROPS];
    let scores = &scores[..MAX_DROPS];

    let mut largest = Floats::load(isa, scores).min(Floats::load(isa, ceilings));
    for start in (FLOAT_LANES..VECTORS * FLOAT_LANES).step_by(FLOAT_LANES) {
        let ceiling = Floats::load(isa, &ceilings[start..]);
        largest = largest.max(Floats::load(isa, &scores[start..]).min(ceiling));
    }
    let (largest, mut equal) = (largest.largest(), 0);
    for start in (0..VECTORS * FLOAT_LANES).step_by(FLOAT_LANES) {
        equal |= Floats::load(isa, &scores[start..]).lanes_equal_to(largest) << start;
    }
    equal.trailing_zeros() as usize % MAX_DROPS
}

/// Finds the [first largest](first_largest) score within each of the `spans`.
pub(crate) fn first_largest_of_each(
    level: Level,
    scores: &[f32],
    spans: &[Range<usize>],
    indices: &mut Vec<usize>,
) {
    indices.resize(spans.len(), 0);
    level.dispatch(FirstLargestOfEach { scores, spans, indices });
}

struct FirstLargestOfEach<'a> {
    scores: &'a [f32],
    spans: &'a [Range<usize>],
    indices: &'a mut [usize],
}

impl WithIsa for FirstLargestOfEach<'_> {
    type Output = ();

    fn run<Low: Bits, const WIDTH: usize>(self, isa: Low::Isa) {
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                for (index, span) in self.indices.iter_mut().zip(self.spans) {
                    *index = first_largest(isa, &self.scores[span.start..], span.len());
                }
            },
        );
    }
}
