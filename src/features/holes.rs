//! Features of holes: empty cells with a filled cell anywhere above.

use super::{Afterstates, List, afterstates::exactly, heights::aggregate_height};
use crate::lanes::{Bits, Int};

#[inline(always)]
pub(super) fn holes_of<B: Bits>(column: B) -> B {
    column.shadow() & !column
}

/// The rows that hold a hole.
#[inline(always)]
pub(super) fn hole_rows<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> B {
    let mut rows = after.no_cells();
    for &column in after.columns() {
        rows = rows | holes_of(column);
    }
    rows
}

#[inline(always)]
pub(super) fn holes<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    aggregate_height(after) - after.filled_cells
}

#[inline(always)]
pub(super) fn has_holes<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    holes(after).min(1)
}

#[inline(always)]
pub(super) fn rows_with_holes<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    hole_rows(after).count()
}

/// Each is counted by the hole under it. Two such holes never touch in a column, so two columns
/// share a count: where both have one, the second takes the row above.
#[inline(always)]
pub(super) fn blockades<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    let mut blockades = after.int(0);
    for pair in 0..after.width().div_ceil(2) {
        let (left, right) = (after.columns()[2 * pair], after.column_or_wall(2 * pair + 1));
        let (left, right) = (left.down(1) & !left, right.down(1) & !right);
        blockades += (left | right | (left & right).up(1)).tally();
    }
    B::total(blockades)
}

/// A column changes once at its top, and twice for each run of holes.
#[inline(always)]
pub(super) fn column_transitions<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    blockades(after) * 2 + after.width() as i16
}

/// Every cell has a hole below it but those in the unbroken run on the floor.
#[inline(always)]
pub(super) fn hole_depth<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    let mut depth = after.filled_cells;
    for &column in after.columns() {
        depth = depth - column.ground();
    }
    depth
}

#[inline(always)]
pub(super) fn hole_run_counts<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    let mut at_least = [after.int(0); 5];
    for &column in after.columns() {
        // A marker sinks from the cell over each run for as long as the run lasts.
        let mut markers = column;
        for count in &mut at_least {
            markers = markers.down(1) & !column;
            *count += markers.count();
        }
    }
    out.extend(exactly(at_least));
}

#[inline(always)]
pub(super) fn highest_hole<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    hole_rows(after).shadow().count()
}

#[inline(always)]
pub(super) fn lid_gaps<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    let rows = hole_rows(after);
    let (top_row, mut lid) = (rows ^ rows.without_highest(), after.no_cells());
    for &column in after.columns() {
        lid = lid | (column & (top_row & !column).sky());
    }
    let mut gaps = after.int(0);
    for &column in after.columns() {
        gaps += (lid & !column).tally();
    }
    B::total(gaps)
}

/// A piece may still be slid or spun into these.
#[inline(always)]
pub(super) fn overhangs<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    let mut count = after.int(0);
    for x in 0..after.width() {
        let (left, right) = (after.column_or_wall(x.wrapping_sub(1)), after.column_or_wall(x + 1));
        count += (holes_of(after.columns()[x]) & !(left.shadow() & right.shadow())).tally();
    }
    B::total(count)
}
