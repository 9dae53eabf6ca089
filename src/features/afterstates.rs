//! The boards that sixteen placements leave behind.

use serde::{Deserialize, Serialize};

use crate::{
    game::{MAX_WIDTH, Rules},
    lanes::{Bits, Flags, Int, Ints},
};

/// Whether board features are measured with or without the rows that the piece completed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measured {
    /// Once the full rows are gone.
    AfterClear,
    /// With the full rows still in place.
    BeforeClear,
}

/// Sixteen placements and the boards after them, one to a lane. Every feature reads only this.
///
/// `WIDTH` is the board's width where the kernel is specialised for it, and otherwise zero.
#[derive(Clone, Copy)]
pub(super) struct Afterstates<B: Bits, const WIDTH: usize> {
    pub(super) all_columns: [B; MAX_WIDTH],
    pub(super) all_heights: [Int<B>; MAX_WIDTH],
    /// The rows that the piece completed, where they were before being cleared.
    pub full_rows: B,
    /// How many rows the piece completed.
    pub lines: Int<B>,
    /// Lines of the move before, when two moves are judged by their last board.
    pub earlier_lines: Int<B>,
    pub filled_cells: Int<B>,
    /// The row of the piece's lowest cell, and the row above its highest.
    pub piece_bottom: Int<B>,
    pub piece_top: Int<B>,
    /// The piece's columns, four bits each. A skip has none.
    pub piece_shape: Int<B>,
    /// One for a T-spin.
    pub spin: Int<B>,
    /// Block Battle's counters, before the move.
    pub combo: Int<B>,
    pub skips: Int<B>,
    pub measured: Measured,
    pub fatal: Flags<B::Isa>,
    pub board_width: u8,
    pub board_height: u8,
    pub isa: B::Isa,
}

impl<B: Bits, const WIDTH: usize> Afterstates<B, WIDTH> {
    pub fn blank(isa: B::Isa, rules: &Rules, measured: Measured) -> Self {
        let (no_cells, zero) = (B::splat(isa, 0), Ints::splat(isa, 0));
        Self {
            all_columns: [no_cells; MAX_WIDTH],
            all_heights: [zero; MAX_WIDTH],
            full_rows: no_cells,
            lines: zero,
            earlier_lines: zero,
            filled_cells: zero,
            piece_bottom: zero,
            piece_top: zero,
            piece_shape: zero,
            spin: zero,
            combo: zero,
            skips: zero,
            measured,
            fatal: zero.above(0),
            board_width: rules.width,
            board_height: rules.height,
            isa,
        }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        if WIDTH == 0 { usize::from(self.board_width).clamp(4, MAX_WIDTH) } else { WIDTH }
    }

    #[inline(always)]
    pub fn columns(&self) -> &[B] {
        &self.all_columns[..self.width()]
    }

    #[inline(always)]
    pub fn heights(&self) -> &[Int<B>] {
        &self.all_heights[..self.width()]
    }

    /// Column `x`, or a filled wall on either side of the board.
    #[inline(always)]
    pub fn column_or_wall(&self, x: usize) -> B {
        if x < self.width() { self.all_columns[x] } else { !self.no_cells() }
    }

    /// The height of column `x`, or of a wall that is higher than any stack.
    #[inline(always)]
    pub fn height_or_wall(&self, x: usize) -> Int<B> {
        if x < self.width() { self.all_heights[x] } else { self.int(99) }
    }

    /// The filled cells once the full rows are gone.
    #[inline(always)]
    pub fn cells_left(&self) -> Int<B> {
        match self.measured {
            Measured::AfterClear => self.filled_cells,
            Measured::BeforeClear => self.filled_cells - self.lines * self.width() as i16,
        }
    }

    /// A column filled to the top of the board, or of the lanes if they are shorter.
    #[inline(always)]
    pub fn board_rows(&self) -> B {
        B::splat(self.isa, !(u32::MAX >> self.board_height))
    }

    /// How many rows of the board lie above the lanes. They are empty.
    #[inline(always)]
    pub fn unseen_rows(&self) -> i16 {
        self.board_height.saturating_sub(B::ROWS).into()
    }

    #[inline(always)]
    pub fn no_cells(&self) -> B {
        B::splat(self.isa, 0)
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn int(&self, value: i16) -> Int<B> {
        Ints::splat(self.isa, value)
    }
}

/// Turns counts of "at least k" into counts of "exactly k", leaving the last as it is.
#[inline(always)]
pub(super) fn exactly<B: Bits>(at_least: &[Int<B>], out: &mut [Int<B>]) {
    for (k, &count) in at_least.iter().enumerate() {
        out[k] = if k + 1 < at_least.len() { count - at_least[k + 1] } else { count };
    }
}
