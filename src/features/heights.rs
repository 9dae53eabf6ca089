//! Features of how high the piece and the columns stand.

use super::{Afterstates, List, afterstates::exactly};
use crate::lanes::{Bits, Int};

/// In half rows.
#[inline(always)]
pub(super) fn landing_height<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    after.piece_bottom + after.piece_top - 1
}

#[inline(always)]
pub(super) fn aggregate_height<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    after.aggregate_height
}

#[inline(always)]
pub(super) fn max_height<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    after.max_height
}

#[inline(always)]
pub(super) fn min_height<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    after.min_height
}

#[inline(always)]
pub(super) fn height_range<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    max_height(after) - min_height(after)
}

#[inline(always)]
pub(super) fn crowding<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    let rows = (max_height(after) + (10 - i16::from(after.board_height))).max(0);
    rows * rows
}

#[inline(always)]
pub(super) fn column_heights<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    for &height in after.heights() {
        out.push(height);
    }
}

#[inline(always)]
pub(super) fn mirrored_heights<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    let heights = after.heights();
    for x in 0..heights.len().div_ceil(2) {
        out.push(heights[x] + heights[heights.len() - 1 - x]);
    }
}

#[inline(always)]
pub(super) fn headroom_counts<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    // From the lowest band to the highest, so that the last takes in any overflow.
    let mut at_least = [after.int(0); 4];
    for &height in after.heights() {
        for (band, count) in (0..).zip(&mut at_least) {
            *count += height.above(i16::from(after.board_height) - 4 + band).ones();
        }
    }
    let [three, two, one, none] = exactly(at_least);
    out.extend([none, one, two, three]);
}
