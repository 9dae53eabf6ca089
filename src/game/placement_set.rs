//! Sets of places for one piece, as a mask of rows for each rotation and column.

use std::mem;

use super::{Board, MAX_WIDTH, Piece, Placement, board::row_bit, rotation::RotationSystem};

/// A turn in the open lowers a piece's lowest cell by no more rows.
const DEEPEST_TURN: u8 = 3;

/// A mask of rows for each column.
type Columns = [u32; MAX_WIDTH];

/// Placements of one piece, in the air or at rest. As on the board, the floor is the highest bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct PlacementSet {
    piece: Piece,
    width: u8,
    rows: [Columns; 4],
}

/// The same places, so many rows higher.
#[inline(always)]
fn raised(places: u32, rows: i8) -> u32 {
    (u64::from(places) << 16 >> (16 + rows)) as u32
}

/// Some free places, with all that lie below them in one free run. The carry runs down that.
#[inline(always)]
fn with_fall(places: u32, free: u32) -> u32 {
    places | (free & !free.wrapping_add(places))
}

impl PlacementSet {
    /// Wherever the piece fits.
    pub fn free(board: &Board, piece: Piece) -> Self {
        let mut free = Self { piece, width: board.width(), rows: Default::default() };
        for (turns, rows) in (0..).zip(&mut free.rows) {
            let shape = piece.shape(turns);
            let rows = &mut rows[..usize::from(board.width() - shape.width + 1)];
            rows.fill(!0);
            for (dx, dy) in shape.cells() {
                for (rows, column) in rows.iter_mut().zip(&board.columns()[dx.into()..]) {
                    *rows &= !(column << dy);
                }
            }
        }
        free
    }

    pub fn width(&self) -> u8 {
        self.width
    }

    /// The empty set, for the same piece and board.
    pub fn none(&self) -> Self {
        Self { rows: Default::default(), ..*self }
    }

    fn rows_at(&self, Placement { turns, x, .. }: Placement) -> u32 {
        self.rows[usize::from(turns)].get(usize::from(x)).copied().unwrap_or(0)
    }

    pub fn contains(&self, placement: Placement) -> bool {
        placement.y < 32 && self.rows_at(placement) & row_bit(placement.y) != 0
    }

    pub fn insert(&mut self, Placement { turns, x, y, .. }: Placement) {
        self.rows[usize::from(turns)][usize::from(x)] |= row_bit(y);
    }

    /// Where a piece in this set comes to rest, if it falls through the set.
    pub fn fallen(&self, placement: Placement) -> Placement {
        let run = (self.rows_at(placement) >> (31 - placement.y)).trailing_ones() as u8;
        Placement { y: placement.y + 1 - run, ..placement }
    }

    /// The places of `free` that any presses lead to from `start`. Those high above a low stack are
    /// left out, since no kick leads from there to anywhere new.
    pub fn reached(free: &Self, board: &Board, start: Placement, system: RotationSystem) -> Self {
        let (mut places, sky) = (free.none(), board.max_height() + 1);
        if sky + DEEPEST_TURN > start.y {
            places.rows[usize::from(start.turns)][usize::from(start.x)] =
                with_fall(row_bit(start.y), free.rows_at(start));
            places.flood(free, !0, system);
            return places;
        }
        // Over a low stack, a piece can be turned and shifted at will, and then dropped.
        for (rows, free) in places.rows.iter_mut().zip(&free.rows) {
            *rows = free.map(|free| with_fall(free & row_bit(sky), free));
        }
        places.flood(free, row_bit(sky).wrapping_neg(), system);
        places
    }

    /// Adds all places of `free` in some `rows` that any presses lead to. Few are ever lacking, so it
    /// asks of each of those how a piece could come there.
    fn flood(&mut self, free: &Self, rows: u32, system: RotationSystem) {
        let lacking =
            |own: &Self, turns: usize, x: usize| free.rows[turns][x] & rows & !own.rows[turns][x];
        let mut unfinished = 0u64;
        for turns in 0..4 {
            for x in 0..self.width.into() {
                unfinished |= u64::from(lacking(self, turns, x) != 0) << (turns * MAX_WIDTH + x);
            }
        }
        let (mut unasked, mut has_grown) = (unfinished, false);
        while unasked != 0 {
            let index = unasked.trailing_zeros() as usize;
            unasked &= unasked - 1;
            let (turns, x) = (index / MAX_WIDTH, index % MAX_WIDTH);
            let wanted = lacking(self, turns, x);
            let mut found = self.beside(turns, x) & wanted;
            if found == 0 {
                self.for_each_turn_into(free, (turns, x, wanted), system, |_, rows| found |= rows);
            }
            if found != 0 {
                self.rows[turns][x] |= with_fall(found, free.rows[turns][x]);
                unfinished &= !(u64::from(lacking(self, turns, x) == 0) << index);
                has_grown = true;
            }
            if unasked == 0 && mem::take(&mut has_grown) {
                unasked = unfinished;
            }
        }
    }

    /// The rows in a column, which may be past a wall.
    #[inline(always)]
    fn rows_in(&self, turns: usize, x: usize) -> u32 {
        self.rows[turns].get(x).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn beside(&self, turns: usize, x: usize) -> u32 {
        self.rows_in(turns, x.wrapping_sub(1)) | self.rows_in(turns, x + 1)
    }

    /// Whether a shift or a drop leads from this set to a place.
    pub fn moves_into(&self, place: Placement) -> bool {
        let from_above = raised(self.rows_at(place), -1);
        (self.beside(place.turns.into(), place.x.into()) | from_above) & row_bit(place.y) != 0
    }

    /// Visits those of some `rows`, in the rotation `to` and the column `x`, that one turn leads to from
    /// this set, with the index of its kick. Each kick takes only the pieces that those before it failed.
    #[inline(always)]
    pub fn for_each_turn_into(
        &self,
        free: &Self,
        (to, x, rows): (usize, usize, u32),
        system: RotationSystem,
        mut visit: impl FnMut(usize, u32),
    ) {
        for turns in [1, 3] {
            let from = (to + 4 - usize::from(turns)) % 4;
            let kicks = system.kicks(self.piece, from as u8, turns);
            for (kick, &(dx, dy)) in kicks.iter().enumerate() {
                let source = x.wrapping_add_signed((-dx).into());
                let mut kicked = raised(self.rows_in(from, source), dy) & rows;
                if kicked == 0 {
                    continue;
                }
                for &(other_dx, other_dy) in &kicks[..kick] {
                    let fits = free.rows_in(to, source.wrapping_add_signed(other_dx.into()));
                    kicked &= !raised(fits, dy - other_dy);
                }
                if kicked != 0 {
                    visit(kick, kicked);
                }
            }
        }
    }

    /// Visits the places that rest on something, once for each set of cells: by turns, then from left
    /// to right, then from the top down. This order breaks ties between equal scores.
    pub fn for_each_resting(&self, free: &Self, mut visit: impl FnMut(Placement)) {
        let distinct = self.piece.distinct_rotations();
        for turns in 0..distinct {
            for x in 0..self.width {
                let place = Placement { piece: self.piece, turns, x, y: 0 };
                let twins = (turns..4).step_by(distinct.into());
                let rows =
                    twins.fold(0, |rows, turns| rows | self.rows_at(Placement { turns, ..place }));
                let mut resting = rows & !(free.rows_at(place) >> 1);
                while resting != 0 {
                    visit(Placement { y: 31 - resting.trailing_zeros() as u8, ..place });
                    resting &= resting - 1;
                }
            }
        }
    }
}
