//! Features of the steps between neighbouring columns.

use super::{Afterstates, List, afterstates::exactly};
use crate::lanes::{Bits, Int};

/// How much higher column `x + 1` is than column `x`.
#[inline(always)]
fn step<B: Bits, const W: usize>(after: &Afterstates<B, W>, x: usize) -> Int<B> {
    after.heights()[x + 1] - after.heights()[x]
}

#[inline(always)]
pub(super) fn bumpiness<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    let mut sum = after.int(0);
    for x in 0..after.width() - 1 {
        sum += step(after, x).abs();
    }
    sum
}

#[inline(always)]
pub(super) fn height_differences<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    out: &mut List,
) {
    for x in 0..after.width() - 1 {
        out.push(step(after, x).abs());
    }
}

#[inline(always)]
pub(super) fn step_counts<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    let mut at_least = [after.int(0); 5];
    for x in 0..after.width() - 1 {
        for (size, count) in (0..).zip(&mut at_least) {
            *count += step(after, x).abs().above(size - 1).ones();
        }
    }
    out.extend(exactly(at_least));
}

#[inline(always)]
pub(super) fn pattern_diversity<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    /// A bit for each step from -2 to 2, at the step plus 3.
    const BITS: [u8; 16] = [0, 1, 2, 4, 8, 16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let mut seen = after.int(0);
    for x in 0..after.width() - 1 {
        seen = seen | (step(after, x) + 3).within(6).look_up(&BITS);
    }
    seen.count_ones()
}

#[inline(always)]
pub(super) fn edge_steps<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    let (left, right) = (step(after, 0) * -1, step(after, after.width() - 2));
    for rise in -2..3 {
        out.push(left.min(2).equals(rise).ones() + right.min(2).equals(rise).ones());
    }
}

/// The other four pieces nearly always fit somewhere, and evolution gave them no weight.
#[inline(always)]
pub(super) fn piece_fits<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    let (heights, ceiling) = (after.heights(), i16::from(after.board_height));
    let [mut o, mut s, mut z] = [after.int(0); 3];
    for x in 0..after.width() - 1 {
        let (first, second) = (step(after, x), after.height_or_wall(x + 2) - heights[x + 1]);
        let row = heights[x].min(heights[x + 1]);
        let (room_lying, room_upright) = (row.below(ceiling - 1), row.below(ceiling - 2));
        let (flat, down) = (first.equals(0) & room_lying, first.equals(-1));
        o += flat.ones();
        s += ((down & room_upright) | (flat & second.equals(1))).ones();
        z += ((first.equals(1) & room_upright) | (down & second.equals(0) & room_lying)).ones();
    }
    for spare in 0..2 {
        out.extend([o.above(spare).ones(), s.above(spare).ones() + z.above(spare).ones()]);
    }
}
