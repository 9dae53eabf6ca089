//! Tables: long lists of inputs that are nearly all zero, and so show the board itself cheaply.
//!
//! A table names only its active entries. Each of its slots holds `first` plus the number of an
//! entry, or [`NO_ENTRY`]. An entry's input is the number of slots that name it.

use super::{
    Afterstates, List,
    heights::max_height,
    holes::{hole_rows, holes_of},
};
use crate::lanes::Bits;

/// What a slot holds while it is idle. `first` is always above it.
pub(super) const NO_ENTRY: i16 = 0;

/// The rows that a stack can reach on the highest board. Tables have room for all, so that their
/// weights carry over from one height to another.
const ROWS: usize = 32;
pub(super) const HEIGHT_PATTERNS: usize = ROWS + 1;
/// Each of a column's two steps goes from -4 to 4.
pub(super) const SURFACE_PATTERNS: usize = 9 * 9;
pub(super) const SLOPE_PATTERNS: usize = 9 * 9 * 9;
pub(super) const HOLE_PATTERNS: usize = 1 << 6;
/// From no free row above a column to those of the highest board.
pub(super) const HEADROOMS: usize = 29;
/// The NES has three speeds.
pub(super) const SPEEDS: usize = 3;
pub(super) const HEADROOM_PATTERNS: usize = SPEEDS * HEADROOMS;
/// A wider row is read in two halves, or its table would double with each further column.
const WHOLE_ROW: usize = 10;

#[inline(always)]
pub(super) fn cells<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    first: i16,
    slots: &mut List,
) {
    let top = max_height(after).largest().min(after.board_height.into());
    for y in 0..top {
        for (entry, column) in (first + y * after.width() as i16..).zip(after.columns()) {
            slots.push(column.cell(y as u32) * entry);
        }
    }
    slots.fill(after.int(NO_ENTRY));
}

#[inline(always)]
pub(super) fn height_patterns<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    first: i16,
    slots: &mut List,
) {
    for x in 0..after.width() {
        slots.push(after.heights()[x] + (first + (x * HEIGHT_PATTERNS) as i16));
    }
}

/// As they are at the lowest speed. Each move's own speed is counted in afterwards.
#[inline(always)]
pub(super) fn headroom_patterns<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    first: i16,
    slots: &mut List,
) {
    for x in 0..after.width() {
        let free = (after.int(after.board_height.into()) - after.heights()[x]).max(0);
        slots.push(free + (first + (x * HEADROOM_PATTERNS) as i16));
    }
}

#[inline(always)]
pub(super) fn surface_patterns<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    first: i16,
    slots: &mut List,
) {
    for x in 0..after.width() {
        let height = after.heights()[x];
        let left = (after.height_or_wall(x.wrapping_sub(1)) - height).max(-4).min(4) + 4;
        let right = (after.height_or_wall(x + 1) - height).max(-4).min(4) + 4;
        slots.push(left * 9 + right + (first + (x * SURFACE_PATTERNS) as i16));
    }
}

#[inline(always)]
pub(super) fn slope_patterns<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    first: i16,
    slots: &mut List,
) {
    for (x, heights) in after.heights().windows(4).enumerate() {
        let mut pattern = after.int(0);
        for pair in heights.windows(2) {
            pattern = pattern * 9 + (pair[1] - pair[0]).max(-4).min(4) + 4;
        }
        slots.push(pattern + (first + (x * SLOPE_PATTERNS) as i16));
    }
}

/// The lowest bit of a pattern is the cell just under the top one.
#[inline(always)]
pub(super) fn hole_patterns<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    first: i16,
    slots: &mut List,
) {
    const POWERS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
    for x in 0..after.width() {
        let (holes, height) = (holes_of(after.columns()[x]), after.heights()[x]);
        // Eight rows from the sixth under the top cell, or from the floor if that is higher.
        let bottom = (height - 7).max(0);
        let rows = holes.nibbles(bottom) * 16 + holes.nibbles(bottom + 4);
        let (pattern, _) = (rows * height.min(7).look_up(&POWERS)).div_rem(512);
        let entry = pattern + (first + (x * HOLE_PATTERNS) as i16);
        slots.push(holes.count().above(0).select(entry, NO_ENTRY));
    }
}

/// How many cells of a row make one pattern.
#[inline(always)]
pub(super) fn pattern_width(width: usize) -> usize {
    // Clamped, since weights are counted before a width is checked.
    let cells = if width <= WHOLE_ROW { width } else { width.div_ceil(2) };
    cells.clamp(1, WHOLE_ROW)
}

/// A slot for each pattern of a row, and one for its height and fill.
#[inline(always)]
pub(super) fn slots_per_row(width: usize) -> usize {
    width.div_ceil(pattern_width(width)) + 1
}

#[inline(always)]
pub(super) fn cell_patterns(width: usize) -> usize {
    (slots_per_row(width) - 1) << (pattern_width(width) + 1)
}

pub(super) fn row_pattern_count(width: usize) -> usize {
    cell_patterns(width) + ROWS * (width + 1) * 2
}

/// The lowest bit of every entry says whether the row holds a hole. The patterns of cells come
/// first, with the leftmost cell in the highest bit, and then those of height and fill.
#[inline(always)]
pub(super) fn row_patterns<B: Bits, const W: usize>(
    after: &Afterstates<B, W>,
    first: i16,
    slots: &mut List,
) {
    let (width, top, holes) = (after.width(), max_height(after), hole_rows(after));
    for y in 0..top.largest().min((slots.left() / slots_per_row(width)) as i16) {
        let in_stack = top.above(y);
        let (mut fill, mut start) = (after.int(0), holes.cell(y as u32) + first);
        for columns in after.columns().chunks(pattern_width(width)) {
            let mut cells = after.int(0);
            for column in columns {
                cells = cells + cells + column.cell(y as u32);
            }
            slots.push(in_stack.select(start + cells * 2, NO_ENTRY));
            fill += cells.count_ones();
            start = start + (2 << pattern_width(width));
        }
        let entry = start + (fill + y * (width as i16 + 1)) * 2;
        slots.push(in_stack.select(entry, NO_ENTRY));
    }
    slots.fill(after.int(NO_ENTRY));
}
