//! Every drop of the next piece on every board that the piece in hand can leave, in full vectors.
//!
//! The boards repeat along the lanes, and so do the drops. Their periods have no common factor, so
//! the product of the two holds each pair exactly once. A vector is then a window into each cycle,
//! and goes from there to the features without being written out lane by lane.

use super::{
    Afterstates, Batch, Drops, MAX_DROPS,
    cycles::{BoardCycle, DIGITS, DropCycle, PIECE_ROWS},
};
use crate::{
    game::{MAX_WIDTH, Piece},
    lanes::{BATCH_LANES, Bits, BytePairs, Int, Ints, compiled_for},
};

/// By the nibble of a piece's rows that it leaves open: how many it completes.
const LINES: [u8; 16] = [4, 3, 3, 2, 3, 2, 2, 1, 3, 2, 2, 1, 2, 1, 1, 0];
/// By the same: which one it completes, counted from 1. Without one, it is higher than any stack, and
/// with several it is never read.
const FULL_ROW: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 3, 4, 99];

/// The two cycles.
pub(crate) struct Pairs<B: Bits> {
    boards: Box<BoardCycle<B>>,
    /// For each piece.
    drops: Vec<DropCycle>,
    /// Working memory: for each vector, the rows that the second piece leaves open.
    open_rows: Vec<Int<B>>,
}

impl<B: Bits> Pairs<B> {
    pub fn new(isa: B::Isa, drops: &Drops) -> Self {
        let drops = Piece::ALL.iter().map(|&piece| DropCycle::of(drops, piece)).collect();
        let open_rows = vec![Ints::splat(isa, 0); BATCH_LANES / B::LANES];
        Self { boards: Box::new(BoardCycle::blank()), drops, open_rows }
    }

    /// Whether the heights are all that is needed, and quicker to find without the columns.
    #[inline(always)]
    fn goes_by_outline<const WIDTH: usize>(batch: &Batch<B, WIDTH>) -> bool {
        !B::COUNTS_AT_ONCE && !batch.layout.reads_cells
    }

    /// Takes the boards of a batch that has measured the drops of the first piece after clearing,
    /// and returns the periods of the boards and of the drops. With `carry_lines`, the lines of the
    /// first piece count for the second too.
    #[inline(always)]
    pub fn start<const WIDTH: usize>(
        &mut self,
        batch: &Batch<B, WIDTH>,
        [piece, next]: [Piece; 2],
        carry_lines: bool,
    ) -> (usize, usize) {
        let (boards, drops) = (&mut *self.boards, &self.drops[next as usize]);
        let period = drops.board_periods[piece as usize];
        boards.period = period;
        compiled_for(
            batch.isa,
            #[inline(always)]
            move || {
                // The first comes last, so that its repeats overwrite the idle lanes of the others.
                for vector in (0..batch.vectors()).rev() {
                    boards.store(&batch.afterstates[vector], vector * B::LANES, carry_lines);
                    if Self::goes_by_outline(batch) {
                        boards.store_outline(&batch.afterstates[vector], vector * B::LANES);
                    }
                }
            },
        );
        (period, drops.period)
    }

    /// Measures as many pairs as the batch holds, from the lane `first`. Both pieces must land
    /// within the lanes. The values of one that reaches past the top mean nothing.
    pub fn measure<const WIDTH: usize>(
        &mut self,
        batch: &mut Batch<B, WIDTH>,
        next: Piece,
        first: usize,
    ) {
        let (boards, drops) = (&*self.boards, &self.drops[next as usize]);
        batch.lanes = (boards.period * drops.period - first).min(BATCH_LANES);
        let (isa, vectors, reads_cells) = (batch.isa, batch.vectors(), batch.layout.reads_cells);
        let by_outline = Self::goes_by_outline(batch);
        let (afterstates, open_rows) = (&mut batch.afterstates[..vectors], &mut self.open_rows[..]);
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                let mut windows = Windows::new(boards, drops, first);
                if !by_outline {
                    for after in afterstates {
                        let window = windows.advance();
                        window.land(after);
                        window.settle(after, reads_cells);
                    }
                    return;
                }
                // In two passes, since the long wait for each landing would hold up the rest.
                for (after, open_rows) in afterstates.iter_mut().zip(&mut *open_rows) {
                    let window = windows.advance();
                    window.land(after);
                    *open_rows = window.open_rows(after);
                }
                let mut windows = Windows::new(boards, drops, first);
                for (after, &mut open_rows) in afterstates.iter_mut().zip(open_rows) {
                    let window = windows.advance();
                    if !window.settle_outline(after, open_rows) {
                        window.settle(after, false);
                    }
                }
            },
        );
        batch.measure_settled();
    }
}

/// One vector of pairs, by the lane at which it starts in each cycle.
struct Window<'a, B: Bits> {
    boards: &'a BoardCycle<B>,
    drops: &'a DropCycle,
    board: usize,
    drop: usize,
}

impl<B: Bits> Window<'_, B> {
    /// Finds where the second piece lands.
    #[inline(always)]
    fn land<const WIDTH: usize>(&self, after: &mut Afterstates<B, WIDTH>) {
        let (&Self { boards, drops, board, drop }, isa) = (self, after.isa);
        let mut bottoms = BytePairs::splat(isa, 0);
        for pair in 0..after.width().div_ceil(2) {
            let heights = BytePairs::load(isa, &boards.heights[pair][board..]);
            let lowest = BytePairs::load(isa, &drops.bottoms[pair][drop..]);
            bottoms = bottoms.max(heights.saturating_sub(lowest));
        }
        after.piece_bottom = bottoms.larger();
        after.piece_top = after.piece_bottom + Ints::load(isa, &drops.height[drop..]);
        after.earlier_lines = Ints::load(isa, &boards.lines[board..]);
    }

    /// A nibble of the rows that the piece leaves open, once it has landed.
    #[inline(always)]
    fn open_rows<const WIDTH: usize>(&self, after: &Afterstates<B, WIDTH>) -> Int<B> {
        let (&Self { boards, drops, board, drop }, isa) = (self, after.isa);
        let mut open_rows = after.int(0);
        for digit in 0..DIGITS {
            let gaps = B::load(isa, &boards.gaps[digit][board..]).nibbles(after.piece_bottom);
            open_rows = open_rows | (gaps ^ Ints::load(isa, &drops.row_cells[digit][drop..]));
        }
        open_rows
    }

    /// Locks the piece, and clears its rows.
    #[inline(always)]
    fn settle<const WIDTH: usize>(&self, after: &mut Afterstates<B, WIDTH>, reads_cells: bool) {
        let (&Self { boards, drops, board, drop }, isa) = (self, after.isa);
        let mut columns = [after.no_cells(); MAX_WIDTH];
        for (x, column) in columns[..after.width()].iter_mut().enumerate() {
            let nibbles = Ints::load(isa, &drops.nibbles[x][drop..]);
            *column = B::load(isa, &boards.columns[x][board..])
                | B::from_nibbles(nibbles, after.piece_bottom);
        }
        let cells = Ints::load(isa, &boards.filled_cells[board..]);
        if reads_cells {
            after.piece_shape = Ints::load(isa, &drops.shape[drop..]);
            after.settle(columns, cells, None);
        } else {
            after.settle_heights(&columns, cells);
        }
    }

    /// A quicker way to the heights, the lines and the number of cells, which never builds the columns.
    /// Returns whether it could: no piece may complete more than one row, and few do.
    #[inline(always)]
    fn settle_outline<const WIDTH: usize>(
        &self,
        after: &mut Afterstates<B, WIDTH>,
        open_rows: Int<B>,
    ) -> bool {
        let (&Self { boards, drops, board, drop }, isa) = (self, after.isa);
        let (open_rows, bottom) = (BytePairs::both(open_rows), BytePairs::both(after.piece_bottom));
        let (lines, full_row) = (open_rows.look_up(&LINES), bottom + open_rows.look_up(&FULL_ROW));
        let [count, _] = lines.split();
        if count.above(1).any() {
            return false;
        }
        after.lines = count;
        let cells = Ints::load(isa, &boards.filled_cells[board..]);
        after.filled_cells = cells - after.lines * after.width() as i16;

        let over_piece = bottom + BytePairs::splat(isa, PIECE_ROWS);
        let mut heights = [bottom; MAX_WIDTH / 2];
        for (pair, heights) in heights[..after.width().div_ceil(2)].iter_mut().enumerate() {
            let old = BytePairs::load(isa, &boards.heights[pair][board..]);
            let old_second = BytePairs::load(isa, &boards.second_heights[pair][board..]);
            let [top, second] = &drops.clearances;
            let top = over_piece.saturating_sub(BytePairs::load(isa, &top[pair][drop..]));
            let second = over_piece.saturating_sub(BytePairs::load(isa, &second[pair][drop..]));
            let (top, second) = (top.max(old), second.max(old_second).max(top.min(old)));
            // A column that loses its top cell sinks to the next, past any holes.
            *heights = top.if_equal(full_row, second, top - lines);
        }
        after.set_paired_heights(&heights);
        true
    }
}

/// One vector of pairs after the other.
struct Windows<'a, B: Bits> {
    next: Window<'a, B>,
    /// How far a vector goes round each cycle.
    steps: [usize; 2],
}

impl<'a, B: Bits> Windows<'a, B> {
    #[inline(always)]
    fn new(boards: &'a BoardCycle<B>, drops: &'a DropCycle, lane: usize) -> Self {
        let next = Window { boards, drops, board: lane % boards.period, drop: lane % drops.period };
        Self { next, steps: [B::LANES % boards.period, B::LANES % drops.period] }
    }

    #[inline(always)]
    fn advance(&mut self) -> Window<'a, B> {
        let Window { boards, drops, board, drop } = self.next;
        let round = |lane: usize, period| lane.min(lane.wrapping_sub(period));
        self.next.board = round(board + self.steps[0], boards.period);
        self.next.drop = round(drop + self.steps[1], drops.period);
        // The remainders change nothing, but spare every load its bounds check.
        Window { boards, drops, board: board % MAX_DROPS, drop: drop % MAX_DROPS }
    }
}
