//! What a kernel is made from, and what it is asked.

use std::{ops::Range, sync::Arc};

use crate::{
    features::{Drops, Earned, Origin},
    game::{Move, Piece, Position, Rules},
    player::strategy::Strategy,
    scorer::Transposed,
};

/// The parts of a model, or of one that is still being learned.
#[derive(Clone, Copy)]
pub(crate) struct KernelSource<'a> {
    pub rules: &'a Rules,
    pub strategy: &'a Strategy,
    pub weights: &'a Arc<Transposed>,
}

/// A position whose moves are to be scored.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub position: &'a Position,
    /// Whose weights score them. The first member is 0.
    pub member: u32,
    /// By the moves that led here, where several are judged by their last board.
    pub earlier: &'a Earned,
}

impl<'a> Request<'a> {
    /// For the first member, at the start of a line of play.
    pub fn of(position: &'a Position) -> Self {
        Self { position, member: 0, earlier: &Earned::NOTHING }
    }

    #[inline(always)]
    pub(super) fn origin(self) -> Origin<'a> {
        Origin { position: self.position, earlier: self.earlier }
    }
}

/// The two ways to fill lanes.
#[derive(Clone, Copy)]
pub(crate) enum Moves<'a> {
    /// Every straight drop, a whole vector at a time.
    Drops(&'a Drops),
    /// Any moves, one by one.
    Listed(&'a MoveLists),
}

impl Moves<'_> {
    /// The move at `index` of a request with this `piece` in hand, which lands in the row `bottom`.
    #[inline(always)]
    pub fn get(self, request: usize, piece: Piece, index: usize, bottom: u8) -> Move {
        match self {
            Self::Drops(drops) => Move::Lock(drops.landed(piece, index, bottom)),
            Self::Listed(lists) => lists.of(request)[index],
        }
    }
}

/// A list of moves for each request.
#[derive(Default)]
pub(crate) struct MoveLists {
    moves: Vec<Move>,
    lists: Vec<Range<usize>>,
}

impl MoveLists {
    pub fn clear(&mut self) {
        self.moves.clear();
        self.lists.clear();
    }

    /// Adds the next request's list: the moves that `add` appends.
    pub fn push(&mut self, add: impl FnOnce(&mut Vec<Move>)) {
        let start = self.moves.len();
        add(&mut self.moves);
        self.lists.push(start..self.moves.len());
    }

    #[inline]
    pub fn of(&self, request: usize) -> &[Move] {
        &self.moves[self.lists[request].clone()]
    }
}
