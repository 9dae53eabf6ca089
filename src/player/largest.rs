//! The first of the best scores among a position's drops.

use super::kernel::AVOIDED;
use crate::lanes::{Floats, Isa, LANES};

/// The most drops of a piece on the widest board, in whole vectors.
pub(super) const WINDOW: usize = 4 * LANES;

/// The index of the first largest of `count` scores. A whole [`WINDOW`] must be there to read.
///
/// It reads as many vectors for an O as for a T, because a branch on the piece would guess badly.
#[inline(always)]
pub(super) fn first_largest<S: Isa, const WIDTH: usize>(
    isa: S,
    scores: &[f32],
    count: usize,
) -> usize {
    /// A window into this, taken as ceilings, keeps its first lanes and sinks the rest.
    static CEILINGS: [[f32; WINDOW]; 2] = [[f32::INFINITY; WINDOW], [AVOIDED; WINDOW]];
    let vectors = if WIDTH == 0 { WINDOW / LANES } else { (4 * WIDTH - 6).div_ceil(LANES) };
    let ceilings = &CEILINGS.as_flattened()[WINDOW.saturating_sub(count)..][..WINDOW];
    let scores = &scores[..WINDOW];

    let mut largest = Floats::load(isa, scores).min(Floats::load(isa, ceilings));
    for start in (LANES..vectors * LANES).step_by(LANES) {
        let ceiling = Floats::load(isa, &ceilings[start..]);
        largest = largest.max(Floats::load(isa, &scores[start..]).min(ceiling));
    }
    let (largest, mut equal) = (largest.largest(), 0);
    for start in (0..vectors * LANES).step_by(LANES) {
        equal |= Floats::load(isa, &scores[start..]).lanes_equal_to(largest) << start;
    }
    equal.trailing_zeros() as usize % WINDOW
}
