//! The boards and the drops of [`Pairs`](super::Pairs), each repeating along the lanes.

use std::iter::successors;

use super::{Afterstates, Drops, MAX_DROPS, rows::count_by_row};
use crate::{
    game::{MAX_WIDTH, Piece, Placement},
    lanes::{Bits, BytePairs, MAX_LANES},
};

/// A period, a window that starts in its last lane, and slack for whole stores.
type Cycle<T> = [T; MAX_DROPS + 2 * MAX_LANES];

/// A row for each column, two columns to a lane.
type ByColumnPair = [Cycle<[u8; 2]>; MAX_WIDTH / 2];

/// Enough binary digits for the cells that a piece has in one row.
pub(super) const DIGITS: usize = 3;
/// The rows that a piece is taken to span.
pub(super) const PIECE_ROWS: u8 = 4;

/// What the first piece leaves. Lanes past its last drop hold boards that mean nothing.
pub(super) struct BoardCycle<B: Bits> {
    pub period: usize,
    pub columns: [Cycle<B::Word>; MAX_WIDTH],
    pub heights: ByColumnPair,
    /// What the heights would be without each column's top cell.
    pub second_heights: ByColumnPair,
    /// How many cells each row lacks, with a mask for each digit. Seven stands for more too.
    pub gaps: [Cycle<B::Word>; DIGITS],
    /// With the cells of the second piece.
    pub filled_cells: Cycle<i16>,
    pub lines: Cycle<i16>,
}

impl<B: Bits> BoardCycle<B> {
    pub fn blank() -> Self {
        Self {
            period: 0,
            columns: [[B::Word::default(); _]; _],
            heights: [[[0; 2]; _]; _],
            second_heights: [[[0; 2]; _]; _],
            gaps: [[B::Word::default(); _]; _],
            filled_cells: [0; _],
            lines: [0; _],
        }
    }

    /// Where a vector that begins at `lane` is stored: there, and again wherever a window can reach it.
    #[inline(always)]
    fn places(period: usize, lane: usize) -> impl Iterator<Item = usize> {
        let repeats = successors(Some(lane), move |lane| Some(lane + period));
        // The limit changes nothing, but spares every store its bounds check.
        repeats
            .take_while(move |&lane| lane < period + B::LANES)
            .map(|lane| lane.min(MAX_DROPS + MAX_LANES))
    }

    #[inline(always)]
    pub fn store<const WIDTH: usize>(
        &mut self,
        after: &Afterstates<B, WIDTH>,
        lane: usize,
        carry_lines: bool,
    ) {
        for at in Self::places(self.period, lane) {
            for x in 0..after.width() {
                after.columns()[x].store(&mut self.columns[x][at..]);
            }
            for pair in 0..after.width().div_ceil(2) {
                BytePairs::of(after.heights()[2 * pair], after.height_or_wall(2 * pair + 1))
                    .store(&mut self.heights[pair][at..]);
            }
            (after.filled_cells + 4).store(&mut self.filled_cells[at..]);
            (after.lines * i16::from(carry_lines)).store(&mut self.lines[at..]);
        }
    }

    /// Stores the second heights and the gaps, which stand in for the columns.
    #[inline(always)]
    pub fn store_outline<const WIDTH: usize>(
        &mut self,
        after: &Afterstates<B, WIDTH>,
        lane: usize,
    ) {
        let (mut empty, mut heights) = (after.all_columns, [after.int(0); MAX_WIDTH]);
        for x in 0..after.width() {
            empty[x] = !empty[x];
            heights[x] = after.columns()[x].without_highest().height();
        }
        let [ones, twos, fours, eights, sixteens] =
            count_by_row(&empty[..after.width()], after.no_cells());
        for at in Self::places(self.period, lane) {
            for pair in 0..after.width().div_ceil(2) {
                BytePairs::of(heights[2 * pair], heights[2 * pair + 1])
                    .store(&mut self.second_heights[pair][at..]);
            }
            for (digit, gaps) in [ones, twos, fours].into_iter().zip(&mut self.gaps) {
                (digit | eights | sixteens).store(&mut gaps[at..]);
            }
        }
    }
}

/// The drops of one piece. The last comes twice if that makes the period odd, which spares the
/// boards some padding.
pub(super) struct DropCycle {
    pub period: usize,
    /// The period of the boards, for each first piece.
    pub board_periods: [usize; 7],
    /// In each column of the board: the four rows of the piece, and its lowest cell.
    pub nibbles: [Cycle<i16>; MAX_WIDTH],
    pub bottoms: ByColumnPair,
    /// In each column, how many of the [`PIECE_ROWS`] lie over the piece's highest cell, and over its
    /// second highest.
    pub clearances: [ByColumnPair; 2],
    /// How many cells it has in each of its rows, with a nibble for each digit.
    pub row_cells: [Cycle<i16>; DIGITS],
    pub height: Cycle<i16>,
    pub shape: Cycle<i16>,
}

impl DropCycle {
    pub fn of(all: &Drops, piece: Piece) -> Self {
        // Where the piece has no cell, it is too far off to touch anything.
        const NO_CELL: ByColumnPair = [[[u8::MAX; 2]; _]; _];
        let (drops, period) = (all.of(piece), all.of(piece).len() | 1);
        let board_period = |first| {
            let coprime = (all.of(first).len()..).find(|&boards| are_coprime(boards, period));
            coprime.expect("one more than a multiple is coprime")
        };
        let mut cycle = Self {
            period,
            board_periods: Piece::ALL.map(board_period),
            nibbles: [[0; _]; _],
            bottoms: NO_CELL,
            clearances: [NO_CELL; 2],
            row_cells: [[0; _]; _],
            height: [0; _],
            shape: [0; _],
        };
        for lane in 0..period + MAX_LANES {
            cycle.set(lane, drops[(lane % period).min(drops.len() - 1)]);
        }
        cycle
    }

    fn set(&mut self, lane: usize, drop: Placement) {
        let shape = drop.shape();
        for (dx, x) in (usize::from(drop.x)..).take(shape.width.into()).enumerate() {
            let cells = shape.columns[dx];
            self.nibbles[x][lane] = cells.into();
            self.bottoms[x / 2][lane][x % 2] = shape.bottoms[dx];
            let from_top = (0..PIECE_ROWS).filter(|row| cells >> row & 1 == 1);
            for (clearances, clearance) in self.clearances.iter_mut().zip(from_top) {
                clearances[x / 2][lane][x % 2] = clearance;
            }
        }
        for row in 0..PIECE_ROWS {
            let cells: i16 = shape.columns.iter().map(|cells| i16::from(cells >> row & 1)).sum();
            for (digit, nibbles) in self.row_cells.iter_mut().enumerate() {
                nibbles[lane] |= (cells >> digit & 1) << row;
            }
        }
        (self.height[lane], self.shape[lane]) = (shape.height.into(), shape.packed());
    }
}

fn are_coprime(a: usize, b: usize) -> bool {
    if b == 0 { a == 1 } else { are_coprime(b, a % b) }
}
