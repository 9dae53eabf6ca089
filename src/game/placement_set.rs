//! Sets of places for one piece, as a mask of rows for each rotation and column.

use super::{Board, MAX_WIDTH, Piece, Placement, board::row_bit, piece::Shape};
use crate::lanes::{Bits, Columns, Isa, Level, WithIsa, compiled_for};

/// Each rotation has its columns, and as many empty ones before them.
const SLOTS: usize = 4 * 2 * MAX_WIDTH;

/// Placements of one piece, in the air or at rest. As on the board, the floor is the highest bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C, align(64))]
pub(super) struct PlacementSet {
    /// By [`slot`], and then some more empty ones. So a look past a wall needs no check.
    pub rows: [u32; SLOTS + MAX_WIDTH],
    pub piece: Piece,
    pub width: u8,
}

/// Where a set keeps a column, which may be a little past a wall.
#[inline(always)]
pub(super) fn slot(turns: usize, x: usize) -> usize {
    ((2 * turns + 1) * MAX_WIDTH).wrapping_add(x) % SLOTS
}

/// Wherever a shape fits.
#[inline(always)]
pub(super) fn free_places<S: Isa>(isa: S, board: &Board, shape: &Shape) -> Columns<S> {
    let cells = Columns::load(isa, board.columns());
    let to_the_right = [cells, cells.left::<1>(), cells.left::<2>(), cells.left::<3>()];
    let mut blocked = !Columns::first(isa, board.width() - shape.width + 1);
    for (dx, dy) in shape.cells() {
        blocked = blocked | to_the_right[usize::from(dx % 4)].down(dy.into());
    }
    !blocked
}

impl PlacementSet {
    #[inline(always)]
    pub fn empty(piece: Piece, width: u8) -> Self {
        Self { piece, width, rows: [0; _] }
    }

    /// Wherever the piece fits.
    pub fn free(board: &Board, piece: Piece) -> Self {
        let mut free = Self::empty(piece, board.width());
        Level::in_use().dispatch(FillFree(&mut free, board));
        free
    }

    /// The empty set, for the same piece and board.
    pub fn none(&self) -> Self {
        Self::empty(self.piece, self.width)
    }

    /// Sets all the places of one rotation.
    #[inline(always)]
    pub fn set<S: Isa>(&mut self, turns: usize, places: Columns<S>) {
        places.store(&mut self.rows[slot(turns, 0)..]);
    }

    fn rows_at(&self, Placement { turns, x, .. }: Placement) -> u32 {
        self.rows[slot(turns.into(), x.into())]
    }

    pub fn contains(&self, placement: Placement) -> bool {
        placement.y < 32 && self.rows_at(placement) & row_bit(placement.y) != 0
    }

    pub fn insert(&mut self, Placement { turns, x, y, .. }: Placement) {
        self.rows[slot(turns.into(), x.into())] |= row_bit(y);
    }

    /// Where a piece in this set comes to rest, if it falls through the set.
    pub fn fallen(&self, placement: Placement) -> Placement {
        let run = (self.rows_at(placement) >> (31 - placement.y)).trailing_ones() as u8;
        Placement { y: placement.y + 1 - run, ..placement }
    }

    /// The places that rest on something, in all rotations that have the cells of one.
    #[inline(always)]
    pub fn resting(&self, free: &Self, turns: u8) -> [u32; MAX_WIDTH] {
        let (mut rows, mut twin) = ([0; MAX_WIDTH], usize::from(turns));
        let free = &free.rows[slot(twin, 0)..][..MAX_WIDTH];
        while twin < 4 {
            let own = &self.rows[slot(twin, 0)..][..MAX_WIDTH];
            for x in 0..MAX_WIDTH {
                rows[x] |= own[x] & !(free[x] >> 1);
            }
            twin += usize::from(self.piece.distinct_rotations());
        }
        rows
    }

    /// Visits the places that rest on something, once for each set of cells: by turns, then from left
    /// to right, then from the top down. This order breaks ties between equal scores.
    #[inline(always)]
    pub fn for_each_resting(&self, free: &Self, mut visit: impl FnMut(Placement)) {
        for turns in 0..self.piece.distinct_rotations() {
            for (x, mut rows) in (0..self.width).zip(self.resting(free, turns)) {
                while rows != 0 {
                    let y = 31 - rows.trailing_zeros() as u8;
                    visit(Placement { piece: self.piece, turns, x, y });
                    rows &= rows - 1;
                }
            }
        }
    }
}

struct FillFree<'a>(&'a mut PlacementSet, &'a Board);

impl WithIsa for FillFree<'_> {
    type Output = ();

    fn run<Low: Bits, const WIDTH: usize>(self, isa: Low::Isa) {
        let Self(free, board) = self;
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                for turns in 0..4 {
                    free.set(turns.into(), free_places(isa, board, free.piece.shape(turns)));
                }
            },
        );
    }
}
