//! The boards of a batch with their pieces locked, before any row is cleared.

use std::ops::Range;

use super::{Afterstates, Drops, MAX_DROPS, Origin, afterstates::Limits};
use crate::{
    game::{MAX_WIDTH, Move},
    lanes::{BATCH_LANES, Bits, Ints, MAX_LANES, Plane},
};

/// Packs two small numbers in a lane, since filling a batch is bound by its stores.
const PAIR: i16 = 32;
const PIECE_CELLS: i16 = 4;
/// A piece's 9, 17 or 34 drops often end with one or two in a vector of their own. Only so many lanes
/// of that are stored, since a whole one would cross a line of the cache.
const FEW_LANES: usize = 4;

/// Positions are written a whole vector at a time, so each must be laid after those to its left.
pub(super) struct Placed<B: Bits, const WIDTH: usize> {
    isa: B::Isa,
    width: u8,
    columns: [Plane<B::Word>; MAX_WIDTH],
    /// The piece's bottom row, plus its height times `PAIR`.
    rows: Plane,
    shape: Plane,
    /// The earlier lines, plus the filled cells with the piece's times `PAIR`.
    counts: Plane,
}

impl<B: Bits, const WIDTH: usize> Placed<B, WIDTH> {
    pub fn new(isa: B::Isa, width: u8) -> Self {
        let (columns, rows, shape, counts) = Default::default();
        Self { isa, width, columns, rows, shape, counts }
    }

    #[inline(always)]
    fn width(&self) -> usize {
        Afterstates::<B, WIDTH>::width_of(self.width)
    }

    #[inline(always)]
    fn counts_of(&self, Origin { position, earlier }: Origin) -> Ints<B::Isa> {
        let cells = position.board.filled_cells() as i16 + PIECE_CELLS;
        Ints::splat(self.isa, i16::from(earlier.lines) + cells * PAIR)
    }

    /// Lays the `count` drops of a position in the lanes from `start` on.
    #[inline(always)]
    pub fn lay_drops(&mut self, start: usize, count: usize, origin: Origin, drops: &Drops) {
        let (isa, counts, board) = (self.isa, self.counts_of(origin), &origin.position.board);
        let (heights, drops) = (*board.padded_heights(), drops.lanes(origin.position.piece));
        let mut lay = {
            #[inline(always)]
            |vector: usize, lanes: usize| {
                // The limits change nothing, but spare every load and store its bounds check.
                let drop = (vector * B::LANES).min(MAX_DROPS - B::LANES);
                let lane = (start + drop).min(BATCH_LANES);
                let (mut words, mut ints) = ([B::Word::default(); MAX_LANES], [0; MAX_LANES]);
                let bottom = drops.landing_rows(isa, drop, &heights);
                for x in 0..self.width() {
                    let piece = B::from_nibbles(Ints::load(isa, &drops.nibbles[x][drop..]), bottom);
                    (B::splat(isa, board.columns()[x]) | piece).store(&mut words);
                    self.columns[x][lane..][..lanes].copy_from_slice(&words[..lanes]);
                }
                (bottom + Ints::load(isa, &drops.height[drop..]) * PAIR).store(&mut ints);
                self.rows[lane..][..lanes].copy_from_slice(&ints[..lanes]);
                self.shape[lane..][..lanes].copy_from_slice(&drops.shape[drop..][..lanes]);
                counts.store(&mut ints);
                self.counts[lane..][..lanes].copy_from_slice(&ints[..lanes]);
            }
        };
        let whole = count.saturating_sub(FEW_LANES).div_ceil(B::LANES);
        for vector in 0..whole {
            lay(vector, B::LANES);
        }
        if count > whole * B::LANES {
            lay(whole, FEW_LANES);
        }
    }

    /// Lays any `moves` of a position, one in each of the `lanes`.
    #[inline(always)]
    pub fn lay_moves(&mut self, lanes: Range<usize>, origin: Origin, moves: &[Move]) {
        let (isa, width, board) = (self.isa, self.width(), &origin.position.board);
        for lane in lanes.clone().step_by(B::LANES) {
            for (plane, &column) in self.columns[..width].iter_mut().zip(board.columns()) {
                B::splat(isa, column).store(&mut plane[lane..]);
            }
            self.counts_of(origin).store(&mut self.counts[lane..]);
            // Every lane starts as a piece without cells on the floor, which is what a skip is.
            Ints::splat(isa, PAIR).store(&mut self.rows[lane..]);
            Ints::splat(isa, 0).store(&mut self.shape[lane..]);
        }
        for (lane, &made) in lanes.zip(moves) {
            let lane = lane.min(BATCH_LANES);
            let Some(placement) = made.placement() else {
                self.counts[lane] -= PIECE_CELLS * PAIR;
                continue;
            };
            let shape = placement.shape();
            // All four columns, since a branch on the piece's width would guess badly.
            for (dx, &nibble) in shape.columns.iter().enumerate() {
                let x = (usize::from(placement.x) + dx) % MAX_WIDTH;
                let piece = u32::from(nibble) << 28 >> placement.y;
                self.columns[x][lane] = B::word(board.columns()[x] | piece);
            }
            self.rows[lane] = i16::from(placement.y) + i16::from(shape.height) * PAIR;
            self.shape[lane] = shape.packed();
        }
    }

    /// Reads the vector that starts at `lane` into `after`, and clears its rows.
    #[inline(always)]
    pub fn settle_into(
        &self,
        after: &mut Afterstates<B, WIDTH>,
        lane: usize,
        limits: Limits<B::Isa>,
    ) {
        let isa = self.isa;
        let (piece_height, cells);
        (piece_height, after.piece_bottom) = Ints::load(isa, &self.rows[lane..]).div_rem(PAIR);
        after.piece_top = after.piece_bottom + piece_height;
        after.piece_shape = Ints::load(isa, &self.shape[lane..]);
        (cells, after.earlier_lines) = Ints::load(isa, &self.counts[lane..]).div_rem(PAIR);

        let mut columns = [after.no_cells(); MAX_WIDTH];
        for (column, placed) in columns[..after.width()].iter_mut().zip(&self.columns) {
            *column = B::load(isa, &placed[lane..]);
        }
        after.settle(columns, cells, Some(limits));
    }
}
