//! Sets of places for one piece, as a mask of rows for each rotation and column.

use super::{Board, Key, MAX_WIDTH, Piece, Placement, board::row_bit};

/// Placements of one piece, in the air or at rest. As on the board, the floor is the highest bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct PlacementSet {
    piece: Piece,
    width: u8,
    rows: [[u32; MAX_WIDTH]; 4],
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

    /// The places of `free` that any presses lead to from `start`.
    pub fn reached(free: &Self, start: Placement) -> Self {
        let (mut reached, width) = (free.none(), usize::from(free.width));
        reached.insert(start);
        loop {
            let before = reached.rows;
            for turns in 0..4 {
                reached.turn_from(&{ reached }, free, turns);
                let (rows, free) = (&mut reached.rows[turns], &free.rows[turns]);
                let mut beside = 0;
                for x in (0..width).chain((0..width).rev()) {
                    let entered = (rows[x] | beside) & free[x];
                    // The carry runs down through the free rows.
                    rows[x] = entered | (free[x] & !free[x].wrapping_add(entered));
                    beside = rows[x];
                }
            }
            if reached.rows == before {
                return reached;
            }
        }
    }

    /// The places of `free` that one turn leads to from this set.
    pub fn turned(&self, free: &Self) -> Self {
        let mut turned = self.none();
        (0..4).for_each(|turns| turned.turn_from(self, free, turns));
        turned
    }

    /// Adds the places in the rotation `turns` that are a turn away from `from`.
    fn turn_from(&mut self, from: &Self, free: &Self, turns: usize) {
        let after = self.piece.shape(turns as u8).inset;
        for key in [Key::TurnLeft, Key::TurnRight] {
            let source = (turns + usize::from(key.turns())) % 4;
            let before = self.piece.shape(source as u8).inset;
            let sources = &from.rows[source][before.0.saturating_sub(after.0).into()..];
            let first = usize::from(after.0.saturating_sub(before.0));
            let (up, down) = (after.1.saturating_sub(before.1), before.1.saturating_sub(after.1));
            let targets = self.rows[turns][first..].iter_mut().zip(&free.rows[turns][first..]);
            for ((rows, free), source) in targets.zip(sources) {
                *rows |= source >> up << down & free;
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
