//! Every drop of the next piece on every board that the piece in hand can leave, in full vectors.
//!
//! The boards repeat along the lanes, and so do the drops. Their periods have no common factor, so
//! the product of the two holds each pair exactly once. A vector is then a window into each cycle,
//! and goes from there to the features without being written out lane by lane.

use super::{Afterstates, Batch, Drops, MAX_DROPS};
use crate::{
    game::{MAX_WIDTH, Piece},
    lanes::{BATCH_LANES, Bits, BytePairs, Ints, MAX_LANES, compiled_for},
};

/// A period, a window that starts in its last lane, and slack for whole stores.
type Cycle<T> = [T; MAX_DROPS + 2 * MAX_LANES];

/// A row for each column, two columns to a lane.
type ByColumnPair = [Cycle<[u8; 2]>; MAX_WIDTH / 2];

/// The two cycles.
pub(crate) struct Pairs<B: Bits> {
    boards: Box<Boards<B>>,
    /// For each piece.
    drops: Vec<DropCycle>,
}

/// What the first piece leaves. Lanes past its last drop hold boards that mean nothing.
struct Boards<B: Bits> {
    period: usize,
    columns: [Cycle<B::Word>; MAX_WIDTH],
    heights: ByColumnPair,
    /// With the cells of the second piece.
    filled_cells: Cycle<i16>,
    lines: Cycle<i16>,
}

impl<B: Bits> Boards<B> {
    #[inline(always)]
    fn store<const WIDTH: usize>(
        &mut self,
        after: &Afterstates<B, WIDTH>,
        lane: usize,
        carry_lines: bool,
    ) {
        // The limit changes nothing, but spares every store its bounds check.
        let lane = lane.min(MAX_DROPS + MAX_LANES);
        for x in 0..after.width() {
            after.columns()[x].store(&mut self.columns[x][lane..]);
        }
        for pair in 0..after.width().div_ceil(2) {
            let (left, right) = (after.heights()[2 * pair], after.height_or_wall(2 * pair + 1));
            BytePairs::of(left, right).store(&mut self.heights[pair][lane..]);
        }
        (after.filled_cells + 4).store(&mut self.filled_cells[lane..]);
        (after.lines * i16::from(carry_lines)).store(&mut self.lines[lane..]);
    }
}

/// The drops of one piece. The last comes twice if that makes the period odd, which spares the
/// boards some padding.
struct DropCycle {
    period: usize,
    /// The period of the boards, for each first piece.
    board_periods: [usize; 7],
    /// In each column of the board: the four rows of the piece, and its lowest cell.
    nibbles: [Cycle<i16>; MAX_WIDTH],
    bottoms: ByColumnPair,
    height: Cycle<i16>,
    shape: Cycle<i16>,
}

impl DropCycle {
    fn of(all: &Drops, piece: Piece) -> Self {
        let (drops, period) = (all.of(piece), all.of(piece).len() | 1);
        let board_period = |first| {
            let coprime = (all.of(first).len()..).find(|&boards| are_coprime(boards, period));
            coprime.expect("one more than a multiple is coprime")
        };
        let mut cycle = Self {
            period,
            board_periods: Piece::ALL.map(board_period),
            nibbles: [[0; _]; _],
            // Where the piece has no cell, it is too high to touch anything.
            bottoms: [[[u8::MAX; 2]; _]; _],
            height: [0; _],
            shape: [0; _],
        };
        for lane in 0..cycle.period + MAX_LANES {
            let drop = drops[(lane % cycle.period).min(drops.len() - 1)];
            let shape = drop.shape();
            for (dx, x) in (usize::from(drop.x)..).take(shape.width.into()).enumerate() {
                cycle.nibbles[x][lane] = shape.columns[dx].into();
                cycle.bottoms[x / 2][lane][x % 2] = shape.bottoms[dx];
            }
            (cycle.height[lane], cycle.shape[lane]) = (shape.height.into(), shape.packed());
        }
        cycle
    }
}

impl<B: Bits> Pairs<B> {
    pub fn new(drops: &Drops) -> Self {
        let boards = Boards {
            period: 0,
            columns: [[B::Word::default(); _]; _],
            heights: [[[0; 2]; _]; _],
            filled_cells: [0; _],
            lines: [0; _],
        };
        let drops = Piece::ALL.iter().map(|&piece| DropCycle::of(drops, piece)).collect();
        Self { boards: Box::new(boards), drops }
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
                let vectors = &batch.afterstates[..batch.vectors()];
                for (vector, after) in vectors.iter().enumerate() {
                    boards.store(after, vector * B::LANES, carry_lines);
                }
                let mut again = period;
                while again < period + B::LANES {
                    boards.store(&vectors[0], again, carry_lines);
                    again += period;
                }
            },
        );
        (period, drops.period)
    }

    /// Measures as many pairs as the batch holds, from the lane `first`. Both pieces must land
    /// within the lanes, and within the board.
    pub fn measure<const WIDTH: usize>(
        &self,
        batch: &mut Batch<B, WIDTH>,
        next: Piece,
        first: usize,
    ) {
        let (boards, drops) = (&*self.boards, &self.drops[next as usize]);
        batch.lanes = (boards.period * drops.period - first).min(BATCH_LANES);
        let (isa, vectors, reads_cells) = (batch.isa, batch.vectors(), batch.layout.reads_cells);
        let afterstates = &mut batch.afterstates[..vectors];
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                let (mut board_lanes, mut drop_lanes) = (
                    Windows::new::<B>(first, boards.period),
                    Windows::new::<B>(first, drops.period),
                );
                for after in afterstates {
                    let (board, drop) = (board_lanes.advance(), drop_lanes.advance());
                    let mut bottoms = BytePairs::of(after.int(0), after.int(0));
                    for pair in 0..after.width().div_ceil(2) {
                        let heights = BytePairs::load(isa, &boards.heights[pair][board..]);
                        let lowest = BytePairs::load(isa, &drops.bottoms[pair][drop..]);
                        bottoms = bottoms.max(heights.saturating_sub(lowest));
                    }
                    let bottom = bottoms.larger();
                    after.piece_bottom = bottom;
                    after.piece_top = bottom + Ints::load(isa, &drops.height[drop..]);
                    let cells = Ints::load(isa, &boards.filled_cells[board..]);
                    after.earlier_lines = Ints::load(isa, &boards.lines[board..]);
                    let mut columns = [after.no_cells(); MAX_WIDTH];
                    for (x, column) in columns[..after.width()].iter_mut().enumerate() {
                        let nibbles = Ints::load(isa, &drops.nibbles[x][drop..]);
                        *column = B::load(isa, &boards.columns[x][board..])
                            | B::from_nibbles(nibbles, bottom);
                    }
                    if reads_cells {
                        after.piece_shape = Ints::load(isa, &drops.shape[drop..]);
                        after.settle(columns, cells, None);
                    } else {
                        after.settle_heights(&columns, cells);
                    }
                }
            },
        );
        batch.measure_settled();
    }
}

/// Where one vector after the other starts in a cycle.
struct Windows {
    start: usize,
    step: usize,
    period: usize,
}

impl Windows {
    #[inline(always)]
    fn new<B: Bits>(lane: usize, period: usize) -> Self {
        Self { start: lane % period, step: B::LANES % period, period }
    }

    #[inline(always)]
    fn advance(&mut self) -> usize {
        let (start, next) = (self.start, self.start + self.step);
        self.start = next.min(next.wrapping_sub(self.period));
        // The remainder changes nothing, but spares every load its bounds check.
        start % MAX_DROPS
    }
}

fn are_coprime(a: usize, b: usize) -> bool {
    if b == 0 { a == 1 } else { are_coprime(b, a % b) }
}
