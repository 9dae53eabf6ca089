//! Sets of places for one piece, as a mask of rows for each rotation and column.

use std::array;

use super::{
    Board, MAX_WIDTH, Piece, Placement,
    board::row_bit,
    rotation::{LAST_KICK, RotationSystem, Shift},
};

/// No kick shifts a placement further, in columns or in rows.
const LONGEST_KICK: usize = 4;

/// A mask of rows for each column.
type Columns = [u32; MAX_WIDTH];

/// Placements of one piece, in the air or at rest. As on the board, the floor is the highest bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct PlacementSet {
    piece: Piece,
    width: u8,
    rows: [Columns; 4],
}

/// The places that can be reached, by what the last press may have been.
pub(super) struct Arrivals {
    /// A shift or a drop, or none at all.
    pub moved: PlacementSet,
    /// A turn, by any kick but the last.
    pub turned: PlacementSet,
    pub by_last_kick: PlacementSet,
}

#[inline(always)]
fn shifted(columns: &Columns, (dx, dy): Shift) -> Columns {
    let mut padded = [0; MAX_WIDTH + 2 * LONGEST_KICK];
    padded[LONGEST_KICK..][..MAX_WIDTH].copy_from_slice(columns);
    let window = &padded[LONGEST_KICK.wrapping_add_signed((-dx).into())..][..MAX_WIDTH];
    let (up, down) = (dy.max(0), (-dy).max(0));
    array::from_fn(|x| window[x] >> up << down)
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

    /// Some places that a piece surely reaches from `start`. Over a low stack, it can be turned and
    /// shifted at will, so they are all straight drops from as high as a kick could matter.
    pub fn first_places(free: &Self, board: &Board, start: Placement) -> Self {
        let (mut places, sky) = (free.none(), board.max_height() + LONGEST_KICK as u8);
        if sky + LONGEST_KICK as u8 > start.y {
            places.insert(start);
            return places;
        }
        for (rows, free) in places.rows.iter_mut().zip(&free.rows) {
            *rows = free.map(|free| with_fall(free & row_bit(sky), free));
        }
        places
    }

    /// Whether the piece fits at rest anywhere outside this set.
    pub fn may_rest_elsewhere(&self, free: &Self) -> bool {
        let columns = self.rows.as_flattened().iter().zip(free.rows.as_flattened());
        columns.fold(0, |others, (own, free)| others | free & !(free >> 1) & !own) != 0
    }

    /// Adds all places of `free` that any presses lead to.
    pub fn flood(&mut self, free: &Self, system: RotationSystem) {
        let width = usize::from(self.width);
        let mut unturned = self.none();
        loop {
            for (rows, free) in self.rows.iter_mut().zip(&free.rows) {
                let mut beside = 0;
                for x in (0..width).chain((0..width).rev()) {
                    rows[x] = with_fall((rows[x] | beside) & free[x], free[x]);
                    beside = rows[x];
                }
            }
            if *self == unturned {
                return;
            }
            unturned = *self;
            unturned.for_each_turn(free, system, |turns, _, places| self.add(turns, places));
        }
    }

    /// How the places of this set can be entered. It must be [flooded](Self::flood) from `start`.
    pub fn arrivals(&self, free: &Self, start: Placement, system: RotationSystem) -> Arrivals {
        let (mut moved, mut turned, mut by_last_kick) = (self.none(), self.none(), self.none());
        moved.insert(start);
        for (turns, rows) in (0..).zip(&self.rows) {
            [(-1, 0), (1, 0), (0, -1)]
                .iter()
                .for_each(|&step| moved.add(turns, &shifted(rows, step)));
        }
        self.for_each_turn(free, system, |turns, kick, places| match kick {
            LAST_KICK => by_last_kick.add(turns, places),
            _ => turned.add(turns, places),
        });
        Arrivals { moved, turned, by_last_kick }
    }

    #[inline(always)]
    fn add(&mut self, turns: u8, places: &Columns) {
        self.rows[usize::from(turns)].iter_mut().zip(places).for_each(|(rows, more)| *rows |= more);
    }

    /// Visits the places that one turn leads to, with their rotation and the index of their kick.
    /// Each kick takes only the pieces that those before it failed.
    #[inline(always)]
    fn for_each_turn(
        &self,
        free: &Self,
        system: RotationSystem,
        mut visit: impl FnMut(u8, usize, &Columns),
    ) {
        for (from, turns) in (0..4).flat_map(|from| [(from, 1), (from, 3)]) {
            let (mut left, to) = (self.rows[usize::from(from)], (from + turns) % 4);
            for (kick, &(dx, dy)) in system.kicks(self.piece, from, turns).iter().enumerate() {
                let fits = shifted(&free.rows[usize::from(to)], (-dx, -dy));
                visit(to, kick, &shifted(&array::from_fn(|x| left[x] & fits[x]), (dx, dy)));
                left = array::from_fn(|x| left[x] & !fits[x]);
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
