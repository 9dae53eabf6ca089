//! Features of wells: places one column wide between higher neighbours.

use super::Afterstates;
use crate::{
    game::MAX_WIDTH,
    lanes::{Bits, Int},
};

/// How far column `x` lies below the lower of its neighbours.
#[inline(always)]
fn depth<B: Bits, const W: usize>(after: &Afterstates<B, W>, x: usize) -> Int<B> {
    after.height_or_wall(x.wrapping_sub(1)).min(after.height_or_wall(x + 1)) - after.heights()[x]
}

#[inline(always)]
fn depths_from<B: Bits, const W: usize>(after: &Afterstates<B, W>, least: i16) -> Int<B> {
    let mut sum = after.int(0);
    for x in 0..after.width() {
        let depth = depth(after, x);
        sum += depth.below(least).select(0, depth);
    }
    sum
}

#[inline(always)]
pub(super) fn well_depths<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    depths_from(after, 2)
}

#[inline(always)]
pub(super) fn deep_well_depths<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    depths_from(after, 3)
}

#[inline(always)]
pub(super) fn deep_wells<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    let mut wells = after.int(0);
    for x in 0..after.width() {
        wells += depth(after, x).above(2).ones();
    }
    wells
}

#[inline(always)]
pub(super) fn cumulative_wells<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    summed_falls(after, false)
}

/// 1 + 2 + ... + d is the sum of the falls from every cell of a run d long.
#[inline(always)]
pub(super) fn triangular_wells<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    summed_falls(after, true)
}

/// Puts a marker on each well cell (with `whole_runs`, also on the empty cells under it), and sums
/// the cells that each passes on its way to the bottom of its run.
#[inline(always)]
fn summed_falls<B: Bits, const W: usize>(after: &Afterstates<B, W>, whole_runs: bool) -> Int<B> {
    // The runs under the wells of neighbouring columns never share a row, so two share a mask.
    let mut markers = [after.no_cells(); MAX_WIDTH / 2];
    let mut can_sink = markers;
    for x in 0..after.width() {
        let column = after.columns()[x];
        let wells = !column & after.column_or_wall(x.wrapping_sub(1)) & after.column_or_wall(x + 1);
        let runs = wells.sink_in(column);
        markers[x / 2] = markers[x / 2] | if whole_runs { runs } else { wells };
        can_sink[x / 2] = can_sink[x / 2] | (runs & runs.up(1));
    }
    let mut sum = after.int(0);
    loop {
        let mut passed = after.int(0);
        // Wide vectors nearly always hold a deep well, and a branch on its depth guesses badly.
        for _ in 0..B::LANES / 8 {
            for pair in 0..after.width().div_ceil(2) {
                passed += markers[pair].tally();
                markers[pair] = (markers[pair] & can_sink[pair]).down(1);
            }
        }
        sum += B::total(passed);
        let mut left = after.no_cells();
        for &markers in &markers[..after.width().div_ceil(2)] {
            left = left | markers;
        }
        if !left.any() {
            return sum;
        }
    }
}
