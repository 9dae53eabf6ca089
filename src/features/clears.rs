//! Features for games that reward more than survival: clears, and the shapes that lead to them.

use super::{Afterstates, List, tables::NO_ENTRY};
use crate::{
    game::MAX_HEIGHT,
    lanes::{Bits, Int},
};

/// Three cells on each side, and two rows.
pub(super) const NOTCH_PATTERNS: usize = 1 << 8;

#[inline(always)]
pub(super) fn clear_sizes<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    for lines in 1..5 {
        out.push(after.lines.equals(lines).ones());
    }
}

/// The rows that have at least one empty cell, at least two, and so on.
#[inline(always)]
fn gaps<B: Bits, const W: usize, const N: usize>(after: &Afterstates<B, W>) -> [B; N] {
    let mut at_least = [after.no_cells(); N];
    for &column in after.columns() {
        for more in (1..N).rev() {
            at_least[more] = at_least[more] | (at_least[more - 1] & !column);
        }
        at_least[0] = at_least[0] | !column;
    }
    at_least
}

/// Each mask marks the row of a slot's bar. The T's stem goes in the row below.
#[inline(always)]
pub(super) fn t_slots<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    let [_, two, _, four] = gaps(after);
    let (mut open, mut roofed) = (after.no_cells(), after.no_cells());
    for x in 1..after.width() - 1 {
        let [left, middle, right] =
            [after.columns()[x - 1], after.columns()[x], after.columns()[x + 1]];
        let notch = (left & right & !middle.shadow()).up(1) & !left & !right;
        let (left_open, right_open) = (!left.shadow(), !right.shadow());
        open = open | (notch & left_open & right_open);
        roofed = roofed | (notch & ((left.down(1) & right_open) | (right.down(1) & left_open)));
    }
    let (stem_clears, bar_clears) = ((!two).up(1), !four);
    let (clearing, double) = (stem_clears | bar_clears, stem_clears & bar_clears);
    for slots in [open & stem_clears, roofed, roofed & clearing, roofed & double] {
        out.push(slots.count().min(1));
    }
}

/// A notch is the cell on top of an inner column, if both its neighbours are filled. From the highest
/// bit, an entry has: whether the notch's row lacks only that cell, whether the next row lacks at most
/// three, and the three cells above each neighbour, the left and the lowest first.
#[inline(always)]
pub(super) fn notch_patterns<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    first: i16,
    slots: &mut List,
) {
    let [_, two, _, four] = gaps(after);
    for x in 1..after.width() - 1 {
        let y = after.heights()[x].min(i16::from(MAX_HEIGHT));
        let (left, right) = (after.columns()[x - 1].nibbles(y), after.columns()[x + 1].nibbles(y));
        let rows = ((!two).nibbles(y) & 8) + ((!four).nibbles(y) & 4);
        let entry = rows * 16 + (left & 7) * 8 + (right & 7) + first;
        slots.push((left & right).above(7).select(entry, NO_ENTRY));
    }
}

/// Of the four rows above the lowest column, how many lack one cell only.
#[inline(always)]
fn ready_rows<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    let mut covered = !after.no_cells();
    for &column in after.columns() {
        covered = covered & column.shadow();
    }
    let [_, two] = gaps(after);
    let four_rows = !covered & (covered.up(4) | B::splat(after.isa, !(u32::MAX >> 4)));
    (four_rows & !two).count()
}

#[inline(always)]
pub(super) fn tetris_ready<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    let ready = ready_rows(after);
    out.extend([ready, ready.equals(4).ones()]);
}

/// Of columns that are equally low, the leftmost counts.
#[inline(always)]
pub(super) fn well_patterns<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    first: i16,
    slots: &mut List,
) {
    let mut lowest = after.int(i16::MAX);
    for (x, &height) in (0..).zip(after.heights()) {
        lowest = lowest.min(height * 16 + x);
    }
    slots.push(lowest.div_rem(16).1 * 5 + ready_rows(after) + first);
}
