//! Features of the steps between neighbouring columns.

use super::{Afterstates, afterstates::exactly};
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
    out: &mut [Int<B>],
) {
    for (x, difference) in out[..after.width() - 1].iter_mut().enumerate() {
        *difference = step(after, x).abs();
    }
}

#[inline(always)]
pub(super) fn step_counts<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut [Int<B>]) {
    let mut at_least = [after.int(0); 5];
    for x in 0..after.width() - 1 {
        for (size, count) in (0..).zip(&mut at_least) {
            *count += step(after, x).abs().above(size - 1).ones();
        }
    }
    exactly::<B>(&at_least, out);
}

#[inline(always)]
pub(super) fn pattern_diversity<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    /// A bit for each step from -2 to 2, at the step plus 3.
    const BITS: [u8; 16] = [0, 1, 2, 4, 8, 16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let mut seen = after.int(0);
    for x in 0..after.width() - 1 {
        seen = seen | (step(after, x) + 3).max(0).min(6).look_up(&BITS);
    }
    seen.count_ones()
}

#[inline(always)]
pub(super) fn edge_steps<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut [Int<B>]) {
    let (left, right) = (step(after, 0) * -1, step(after, after.width() - 2));
    for (rise, count) in (-2..).zip(&mut out[..5]) {
        *count = left.min(2).equals(rise).ones() + right.min(2).equals(rise).ones();
    }
}

/// For each step from -3 (or less) to 3 (or more), a bit for each place where it occurs. The next
/// place to the right is the next lower bit.
#[inline(always)]
fn step_places<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> [Int<B>; 7] {
    let mut places = [after.int(0); 7];
    for x in 0..after.width() - 1 {
        let step = step(after, x).max(-3).min(3);
        for (size, places) in (-3..).zip(&mut places) {
            *places = *places + *places + step.equals(size).ones();
        }
    }
    places
}

#[inline(always)]
pub(super) fn step_pairs<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut [Int<B>]) {
    let places = step_places(after);
    let mut index = 0;
    for left in 0..7 {
        for right in left..7 {
            // A column's neighbours stand `left - 3` and `right - 3` above it, either way round.
            let one_way = places[6 - left] & (places[right] + places[right]);
            let other_way = places[6 - right] & (places[left] + places[left]);
            out[index] = (one_way | other_way).count_ones();
            index += 1;
        }
    }
}

/// The lowest row on which each of O, S, Z, J, L and T can rest without making a hole or
/// overflowing, or `NOWHERE`; and the number of such places.
#[inline(always)]
fn clean_places<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> [[Int<B>; 6]; 2] {
    let (heights, ceiling) = (after.heights(), i16::from(after.board_height));
    let (mut lowest, mut places) = ([after.int(NOWHERE); 6], [after.int(0); 6]);
    for x in 0..after.width() - 1 {
        let (first, second) = (step(after, x), after.height_or_wall(x + 2) - heights[x + 1]);
        let base = heights[x].min(heights[x + 1]);
        let (flat, up, down) = (first.equals(0), first.equals(1), first.equals(-1));
        let (low, lower) = (base.below(ceiling - 1), base.below(ceiling - 2));
        let wide = flat & second.equals(0) & low;
        let fits = [
            flat & low,
            (down & lower) | (flat & second.equals(1) & low),
            (up & lower) | (down & second.equals(0) & low),
            ((flat | first.equals(2)) & lower)
                | wide
                | (flat & second.equals(-1) & base.below(ceiling)),
            ((flat | first.equals(-2)) & lower) | wide | (up & second.equals(0) & low),
            ((up | down) & lower) | wide | (down & second.equals(1) & low),
        ];
        for piece in 0..6 {
            lowest[piece] = lowest[piece].min(fits[piece].select(base, NOWHERE));
            places[piece] += fits[piece].ones();
        }
    }
    [lowest, places]
}

const NOWHERE: i16 = 99;

#[inline(always)]
pub(super) fn piece_fits<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut [Int<B>]) {
    let [lowest, places] = clean_places(after);
    let peak = super::heights::max_height(after);
    let groups = [0, 1, 1, 2, 2, 3];
    let mut values = [after.int(0); 12];
    for piece in 0..6 {
        values[groups[piece]] += places[piece].min(1);
        values[4 + groups[piece]] += places[piece].above(1).ones();
        values[8 + groups[piece]] += (peak - lowest[piece]).max(0);
    }
    out.copy_from_slice(&values);
}

#[inline(always)]
pub(super) fn parity<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    let mut balance = after.int(0);
    for (x, &height) in after.heights().iter().enumerate() {
        balance = if x % 2 == 0 { balance + (height & 1) } else { balance - (height & 1) };
    }
    balance.abs()
}
