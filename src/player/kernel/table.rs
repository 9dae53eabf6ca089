//! The scores of the moves of some requests.

use std::ops::Range;

use super::request::Moves;
use crate::{
    features::MAX_DROPS,
    game::{Move, Piece},
};

/// The score of a move to avoid. It is below all others, since scores are finite.
pub(crate) const AVOIDED: f32 = f32::NEG_INFINITY;

/// Scores every move that overflows as [`AVOIDED`].
#[inline(always)]
pub(super) fn avoid(scores: &mut [f32], overflows: &[i16]) {
    for (score, &overflows) in scores.iter_mut().zip(overflows) {
        *score = if overflows == 0 { *score } else { AVOIDED };
    }
}

/// The best move of a position.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct BestMove {
    /// Its place among all the position's moves.
    pub index: usize,
    /// The row that its piece lands in.
    pub(in crate::player) bottom: u8,
    pub score: f32,
    /// Fatal, for a player that avoids fatal moves. Then all its moves are.
    pub avoided: bool,
}

impl BestMove {
    /// The first of the best of so many moves, where any that is avoided comes last.
    #[cold]
    pub(in crate::player) fn first_of(count: usize, each: impl Fn(usize) -> Self) -> Self {
        let rank = |scored: Self| (!scored.avoided, scored.score);
        let better = |best, other| if rank(other) > rank(best) { other } else { best };
        (1..count).map(&each).fold(each(0), better)
    }
}

/// The moves of all requests lie end to end, in the order in which they were scored.
pub(crate) struct ScoreTable {
    /// Where each request's moves are.
    pub(in crate::player) spans: Vec<Range<usize>>,
    /// A list for each output. Vectors may be read and written past the last move.
    pub(in crate::player) outputs: Vec<Vec<f32>>,
    /// One for each move that overflows, and otherwise zero.
    pub(in crate::player) overflows: Vec<i16>,
    /// The row that each piece lands in.
    pub(in crate::player) bottoms: Vec<i16>,
}

impl ScoreTable {
    pub fn new(outputs: usize) -> Self {
        Self {
            spans: Vec::new(),
            outputs: vec![Vec::new(); outputs],
            overflows: Vec::new(),
            bottoms: Vec::new(),
        }
    }

    /// How many scores each move has.
    pub fn output_count(&self) -> usize {
        self.outputs.len()
    }

    /// The score of each of a request's moves, by one output.
    #[inline]
    pub fn scores(&self, request: usize, output: usize) -> &[f32] {
        &self.outputs[output][self.spans[request].clone()]
    }

    /// Whether the move at `index` of a request overflows the board.
    #[inline]
    pub fn is_fatal(&self, request: usize, index: usize) -> bool {
        self.overflows[self.spans[request].start + index] != 0
    }

    /// The move at `index` of a request, given the `moves` that were scored and its `piece` in hand.
    #[inline(always)]
    pub(in crate::player) fn made(
        &self,
        moves: Moves,
        request: usize,
        piece: Piece,
        index: usize,
    ) -> Move {
        moves.get(request, piece, index, self.bottom(request, index))
    }

    /// The row that the piece lands in, with the move at `index` of a request.
    #[inline(always)]
    pub(in crate::player) fn bottom(&self, request: usize, index: usize) -> u8 {
        self.bottoms[self.spans[request].start + index] as u8
    }

    /// Makes room for so many moves.
    pub(super) fn grow(&mut self, moves: usize) {
        let length = moves + MAX_DROPS;
        if self.overflows.len() < length {
            self.overflows.resize(length, 0);
            self.bottoms.resize(length, 0);
            self.outputs.iter_mut().for_each(|scores| scores.resize(length, 0.0));
        }
    }

    /// Takes the moves of another table, all as [`AVOIDED`].
    pub(in crate::player) fn avoid_all_of(&mut self, other: &Self) {
        self.spans.clone_from(&other.spans);
        self.overflows.clone_from(&other.overflows);
        self.bottoms.clone_from(&other.bottoms);
        for scores in &mut self.outputs {
            scores.clear();
            scores.resize(other.overflows.len(), AVOIDED);
        }
    }

    /// Scores every fatal move as [`AVOIDED`].
    pub(in crate::player) fn avoid_fatal_moves(&mut self) {
        for scores in &mut self.outputs {
            avoid(scores, &self.overflows);
        }
    }
}
