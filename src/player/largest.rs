//! The first of the best scores among a position's drops.

use super::kernel::AVOIDED;
use crate::{
    features::MAX_DROPS,
    lanes::{FLOAT_LANES, Floats, Isa},
};

/// The index of the first largest of `count` scores. [`MAX_DROPS`] must be there to read.
///
/// It reads as many vectors for an O as for a T, because a branch on the piece would guess badly.
#[inline(always)]
pub(super) fn first_largest<S: Isa, const WIDTH: usize>(
    isa: S,
    scores: &[f32],
    count: usize,
) -> usize {
    /// A window into this, taken as ceilings, keeps its first lanes and sinks the rest.
    static CEILINGS: [[f32; MAX_DROPS]; 2] = [[f32::INFINITY; MAX_DROPS], [AVOIDED; MAX_DROPS]];
    let vectors =
        if WIDTH == 0 { MAX_DROPS / FLOAT_LANES } else { (4 * WIDTH - 6).div_ceil(FLOAT_LANES) };
    let ceilings = &CEILINGS.as_flattened()[MAX_DROPS.saturating_sub(count)..][..MAX_DROPS];
    let scores = &scores[..MAX_DROPS];

    let mut largest = Floats::load(isa, scores).min(Floats::load(isa, ceilings));
    for start in (FLOAT_LANES..vectors * FLOAT_LANES).step_by(FLOAT_LANES) {
        let ceiling = Floats::load(isa, &ceilings[start..]);
        largest = largest.max(Floats::load(isa, &scores[start..]).min(ceiling));
    }
    let (largest, mut equal) = (largest.largest(), 0);
    for start in (0..vectors * FLOAT_LANES).step_by(FLOAT_LANES) {
        equal |= Floats::load(isa, &scores[start..]).lanes_equal_to(largest) << start;
    }
    equal.trailing_zeros() as usize % MAX_DROPS
}
