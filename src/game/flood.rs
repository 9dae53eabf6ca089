//! Every place that a piece can be brought to by shifts, turns and drops.

use std::ops::BitOr;

use super::{
    Board, MAX_WIDTH, Piece, Placement,
    board::row_bit,
    placement_set::{PlacementSet, free_places, slot},
    rotation::{KICKS, RotationSystem},
    turn_into::TurnInto,
};
use crate::lanes::{Columns, Isa};

/// A turn in the open lowers a piece's lowest cell by no more rows.
const DEEPEST_TURN: u8 = 3;

/// Few places lie more shifts under a roof.
const USUAL_SHIFTS: usize = 2;

/// The places of one piece on one board.
pub(super) struct Flood {
    /// By the rotation that they lead into.
    turns: &'static [[TurnInto; 2]; 4],
    /// Wherever it fits.
    free: PlacementSet,
    /// Those that any presses lead to. Those high above a low stack are left out, since no kick leads
    /// from there to anywhere new.
    reached: PlacementSet,
}

/// Some free places, with all that lie below them in one free run. The carry runs down that.
#[inline(always)]
fn with_fall(places: u32, free: u32) -> u32 {
    places | (free & !free.wrapping_add(places))
}

/// The same in every column.
#[inline(always)]
fn with_falls<S: Isa>(places: Columns<S>, free: Columns<S>) -> Columns<S> {
    places | (free & !(free + places))
}

impl Flood {
    /// Memory for [`Self::fill`], which may be called for one board after the other.
    #[inline(always)]
    pub fn new(system: RotationSystem, piece: Piece, width: u8) -> Self {
        let none = PlacementSet::empty(piece, width);
        Self { turns: TurnInto::all(system, piece), free: none, reached: none }
    }

    /// Finds the places that lead on from `start`.
    #[inline(always)]
    pub fn fill<S: Isa>(&mut self, isa: S, board: &Board, start: Placement) {
        let distinct = start.piece.distinct_rotations();
        // In vector code, this is quicker than `Board::max_height`.
        let stack = Columns::load(isa, board.columns()).rows_in_use();
        let sky = (u32::BITS - stack.trailing_zeros()) as u8 + 1;
        // Over a low stack, a piece can be turned and shifted at will, and then dropped.
        let is_low = sky + DEEPEST_TURN <= start.y;
        let (top_row, rows) = if is_low { (row_bit(sky), !0 << (31 - sky)) } else { (0, !0) };
        let mut unfinished = 0;
        for turns in 0..distinct {
            let free = free_places(isa, board, start.piece.shape(turns));
            let mut tucked = with_falls(free & Columns::splat(isa, top_row), free);
            for _ in 0..USUAL_SHIFTS {
                tucked = with_falls((tucked | tucked.left::<1>() | tucked.right()) & free, free);
            }
            let lacking = (free & Columns::splat(isa, rows) & !tucked).columns_in_use();
            let mut twin = usize::from(turns);
            while twin < 4 {
                self.free.set(twin, free);
                self.reached.set(twin, tucked);
                unfinished |= lacking << (twin * MAX_WIDTH);
                twin += usize::from(distinct);
            }
        }
        if !is_low {
            let at = slot(start.turns.into(), start.x.into());
            self.reached.rows[at] = with_fall(row_bit(start.y), self.free.rows[at]);
        }
        self.finish(unfinished, rows);
    }

    /// Adds all free places in some `rows` that any presses lead to. Few are ever lacking, so it asks
    /// of each how a piece could come there. `unfinished` has a bit for each rotation and column that
    /// lacks any.
    ///
    /// It is not inlined, since with wide vectors at hand the compiler would make it slower.
    #[inline(never)]
    fn finish(&mut self, mut unfinished: u64, rows: u32) {
        loop {
            let (mut unasked, mut asks_again) = (unfinished, false);
            while unasked != 0 {
                let bit = unasked.trailing_zeros() as usize;
                unasked &= unasked - 1;
                let (turns, x) = (bit / MAX_WIDTH, bit % MAX_WIDTH);
                let free = self.free.rows[slot(turns, x)];
                let wanted = free & rows & !self.reached.rows[slot(turns, x)];
                let kicked = self.kicked_into(turns, x).into_iter();
                let found =
                    with_fall(kicked.fold(self.beside(turns, x), u32::bitor) & wanted, free);
                self.reached.rows[slot(turns, x)] |= found;
                unfinished &= !(u64::from(wanted & !found == 0) << bit);
                // New places are news only to the columns that have been asked, and still lack some.
                asks_again |= (found != 0) & (unfinished & !unasked != 0);
            }
            if !asks_again {
                return;
            }
        }
    }

    #[inline(always)]
    fn beside(&self, turns: usize, x: usize) -> u32 {
        self.reached.rows[slot(turns, x.wrapping_sub(1))] | self.reached.rows[slot(turns, x + 1)]
    }

    /// Whether a shift or a drop leads to a place.
    pub fn moves_into(&self, place: Placement) -> bool {
        let (turns, x) = (place.turns.into(), place.x.into());
        let from_above = self.reached.rows[slot(turns, x)] << 1;
        (self.beside(turns, x) | from_above) & row_bit(place.y) != 0
    }

    /// For each kick, the rows that it brings a turning piece to, in one rotation and column. The piece
    /// may not fit there.
    #[inline(always)]
    pub fn kicked_into(&self, turns: usize, x: usize) -> [u32; KICKS] {
        let mut kicked = [0; KICKS];
        for turn in &self.turns[turns] {
            for (kick, kicked) in kicked.iter_mut().enumerate() {
                *kicked |= turn.rows(kick, x, &self.reached, &self.free);
            }
        }
        kicked
    }

    /// Visits the places that are reached and [rest](PlacementSet::for_each_resting).
    #[inline(always)]
    pub fn for_each_resting(&self, visit: impl FnMut(Placement)) {
        self.reached.for_each_resting(&self.free, visit);
    }

    /// How many those are.
    #[inline(always)]
    pub fn resting_count(&self) -> u32 {
        let mut counts = [0; MAX_WIDTH];
        for turns in 0..self.free.piece.distinct_rotations() {
            for (count, rows) in counts.iter_mut().zip(self.reached.resting(&self.free, turns)) {
                *count += rows.count_ones();
            }
        }
        counts.iter().sum()
    }
}
