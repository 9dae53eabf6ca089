//! Features of whole rows.

use super::{Afterstates, List, holes::hole_rows};
use crate::lanes::{Bits, Int};

#[inline(always)]
pub(super) fn lines_cleared<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    after.lines + after.earlier_lines
}

#[inline(always)]
pub(super) fn eroded_cells<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    let full_in_each_column = after.full_rows.nibbles(after.piece_bottom) * 0x1111;
    after.lines * (after.piece_shape & full_in_each_column).count_ones()
}

/// Between filled walls, each empty run makes two transitions. Runs are counted by their left ends,
/// and neighbouring cells cannot both be one, so two columns share a count.
#[inline(always)]
pub(super) fn row_transitions<B: Bits, const W: usize>(after: &Afterstates<B, W>) -> Int<B> {
    let mut runs = after.int(0);
    for pair in 0..after.width().div_ceil(2) {
        let before = after.column_or_wall((2 * pair).wrapping_sub(1));
        let (left, right) = (after.columns()[2 * pair], after.column_or_wall(2 * pair + 1));
        runs += (((before & !left) | (left & !right)) & after.board_rows).tally();
    }
    (B::total(runs) + after.unseen_rows()) * 2
}

/// How many of some `columns` have a cell in each row, as a binary number with a mask for each digit.
#[inline(always)]
pub(super) fn count_by_row<B: Bits>(columns: &[B], no_cells: B) -> [B; 5] {
    let mut digits = [no_cells; 5];
    for &column in columns {
        let mut carry = column;
        for digit in &mut digits {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
    }
    digits
}

#[inline(always)]
pub(super) fn row_fill_counts<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    let digits = count_by_row(after.columns(), after.no_cells());
    for fill in 0..after.width() + 1 {
        let mut rows = after.board_rows;
        for (place, &digit) in digits.iter().enumerate() {
            rows = rows & if fill >> place & 1 == 1 { digit } else { !digit };
        }
        out.push(rows.count() + if fill == 0 { after.unseen_rows() } else { 0 });
    }
}

#[inline(always)]
pub(super) fn open_line<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    let row = hole_rows(after).ground();
    let (mut empty, mut gaps, mut in_gap) = (after.int(0), after.int(0), row.below(0));
    for &height in after.heights() {
        let open = !height.above(row);
        empty += open.ones();
        gaps += (open & !in_gap).ones();
        in_gap = open;
    }
    for size in 1..5 {
        out.push((gaps.equals(1) & empty.equals(size)).ones());
    }
}
