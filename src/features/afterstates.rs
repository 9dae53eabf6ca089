//! The boards that a vector of placements leaves behind.

use serde::{Deserialize, Serialize};

use crate::{
    game::{MAX_WIDTH, Ruleset, TopOut},
    lanes::{Bits, BytePairs, Int, Ints, Isa},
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

/// Placements and the boards after them, one to a lane. Every feature reads only this.
///
/// `WIDTH` is the board's width where the kernel is specialised for it, and otherwise zero.
#[derive(Clone, Copy)]
pub(super) struct Afterstates<B: Bits, const WIDTH: usize> {
    pub(super) all_columns: [B; MAX_WIDTH],
    pub(super) all_heights: [Int<B>; MAX_WIDTH],
    /// Of the heights. They are quickest to find while those are still in the registers.
    pub aggregate_height: Int<B>,
    pub max_height: Int<B>,
    pub min_height: Int<B>,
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
    pub measured: Measured,
    pub board_width: u8,
    /// What the solid rows leave of it.
    pub board_height: u8,
    /// A column filled to the top of the board, or of the lanes if they are shorter.
    pub board_rows: B,
    pub isa: B::Isa,
}

/// How high a piece may lie, by a [`TopOut`] on a board of one height.
#[derive(Clone, Copy)]
pub(super) struct Limits<S: Isa> {
    /// A piece whose top is higher clears no row.
    top_to_clear: Ints<S>,
    /// For its top once rows are cleared, and for its lowest cell.
    ceiling: Ints<S>,
    bottom: Ints<S>,
}

impl<S: Isa> Limits<S> {
    #[inline(always)]
    pub fn new(isa: S, top_out: TopOut, board_height: u8) -> Self {
        let only_if = |applies, limit| Ints::splat(isa, if applies { limit } else { i16::MAX });
        Self {
            top_to_clear: only_if(!top_out.clears_first(), board_height.into()),
            ceiling: Ints::splat(isa, top_out.ceiling(board_height).into()),
            bottom: only_if(top_out == TopOut::LockOut, i16::from(board_height) - 1),
        }
    }
}

impl<B: Bits, const WIDTH: usize> Afterstates<B, WIDTH> {
    pub fn blank(isa: B::Isa, rules: &Ruleset, measured: Measured) -> Self {
        let (no_cells, zero) = (B::splat(isa, 0), Ints::splat(isa, 0));
        Self {
            all_columns: [no_cells; MAX_WIDTH],
            all_heights: [zero; MAX_WIDTH],
            aggregate_height: zero,
            max_height: zero,
            min_height: zero,
            full_rows: no_cells,
            lines: zero,
            earlier_lines: zero,
            filled_cells: zero,
            piece_bottom: zero,
            piece_top: zero,
            piece_shape: zero,
            measured,
            board_width: rules.width,
            board_height: rules.height,
            board_rows: B::splat(isa, !(u32::MAX >> rules.height)),
            isa,
        }
    }

    pub fn set_board_height(&mut self, height: u8) {
        (self.board_height, self.board_rows) = (height, B::splat(self.isa, !(u32::MAX >> height)));
    }

    /// Takes the columns with their pieces locked, and their number of `cells`: finds the full rows,
    /// removes them, and takes the heights. The piece's rows must be set first. Without `limits`,
    /// no piece may overflow.
    #[inline(always)]
    pub(super) fn settle(
        &mut self,
        mut columns: [B; MAX_WIDTH],
        mut cells: Int<B>,
        limits: Option<Limits<B::Isa>>,
    ) {
        let columns = &mut columns[..self.width()];
        let mut full = self.full_rows_of(columns);
        if let Some(limits) = limits {
            full = full.unless(self.piece_top.above(limits.top_to_clear));
        }
        self.full_rows = full;
        self.lines = full.count();

        let mut to_clear = self.no_cells();
        if self.measured == Measured::AfterClear {
            to_clear = full;
            cells = cells - self.lines * columns.len() as i16;
        }
        self.filled_cells = cells;
        // Adding the cells above a removed row doubles them, which moves them down. The first row
        // is taken without asking, since half of all vectors have one and a branch would guess badly.
        // The negated rows remove themselves, and share no bit with the cells above.
        let (mut above, negated) = (to_clear.sky(), self.no_cells() - to_clear);
        for column in &mut *columns {
            *column = *column + (*column & above | negated);
        }
        loop {
            to_clear = to_clear.without_highest();
            if !to_clear.any() {
                break;
            }
            above = to_clear.sky();
            for column in &mut *columns {
                *column = *column + (*column & above);
            }
        }
        for (x, &column) in columns.iter().enumerate() {
            self.all_columns[x] = column;
            self.set_height(x, column.height());
        }
    }

    /// A quicker [`Self::settle`] after clearing, which leaves out the columns and the full rows. No
    /// piece may overflow.
    #[inline(always)]
    pub(super) fn settle_heights(&mut self, columns: &[B; MAX_WIDTH], cells: Int<B>) {
        let columns = &columns[..self.width()];
        let full = self.full_rows_of(columns);
        self.lines = full.count();
        self.filled_cells = cells - self.lines * columns.len() as i16;
        for (x, &column) in columns.iter().enumerate() {
            self.set_height(x, ((column ^ full).shadow() & !full).count());
        }
    }

    /// Takes the heights two columns at a time, which halves the work of their sum and their extremes.
    #[inline(always)]
    pub(super) fn set_paired_heights(&mut self, pairs: &[BytePairs<B::Isa>; MAX_WIDTH / 2]) {
        let (mut sum, mut highest, mut lowest) = (pairs[0], pairs[0], pairs[0]);
        for &pair in &pairs[1..self.width() / 2] {
            (sum, highest, lowest) = (sum + pair, highest.max(pair), lowest.min(pair));
        }
        self.aggregate_height = sum.total();
        (self.max_height, self.min_height) = (highest.larger(), lowest.smaller());
        let whole_pairs = &pairs[..self.width() / 2];
        for (heights, pair) in self.all_heights.as_chunks_mut().0.iter_mut().zip(whole_pairs) {
            *heights = pair.split();
        }
        if self.width() % 2 == 1 {
            self.set_height(self.width() - 1, pairs[self.width() / 2].split()[0]);
        }
    }

    /// The columns must come in order.
    #[inline(always)]
    fn set_height(&mut self, x: usize, height: Int<B>) {
        self.all_heights[x] = height;
        (self.aggregate_height, self.max_height, self.min_height) = match x {
            0 => (height, height, height),
            _ => (
                self.aggregate_height + height,
                self.max_height.max(height),
                self.min_height.min(height),
            ),
        };
    }

    #[inline(always)]
    fn full_rows_of(&self, columns: &[B]) -> B {
        let mut full = !self.no_cells();
        for &column in columns {
            full = full & column;
        }
        full
    }

    /// One where the piece overflows or is locked out, and otherwise zero.
    #[inline(always)]
    pub fn fatal(&self, limits: Limits<B::Isa>) -> Int<B> {
        let overflows = (self.piece_top - self.lines).above(limits.ceiling);
        (overflows | self.piece_bottom.above(limits.bottom)).ones()
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        Self::width_of(self.board_width)
    }

    /// A board's width, as a constant where the kernel is specialised for it.
    #[inline(always)]
    pub fn width_of(width: u8) -> usize {
        if WIDTH == 0 { usize::from(width).clamp(4, MAX_WIDTH) } else { WIDTH }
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
pub(super) fn exactly<S: Isa, const N: usize>(mut counts: [Ints<S>; N]) -> [Ints<S>; N] {
    for k in 1..N {
        counts[k - 1] = counts[k - 1] - counts[k];
    }
    counts
}
