//! What scores moves: features, then the scorer, then the best of each position.

use std::{ops::Range, sync::Arc};

use super::{LookaheadValue, PlayerSettings};
use crate::{
    features::Batch,
    game::{Game, Move, Piece, Position, Rules},
    lanes::{Bits, Isa, Plane},
    scorer::{Transposed, VectorScorer},
};

/// The score of a move to avoid. It is below all others, since scores are finite.
pub(crate) const AVOIDED: f32 = f32::NEG_INFINITY;

/// The best move's place among the moves of its position, and its score.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct BestMove {
    pub index: usize,
    pub score: f32,
    /// Fatal, for a player that avoids fatal moves.
    pub avoided: bool,
    /// The row that a drop lands in. Listed moves carry their own.
    pub y: u8,
}

/// A move with the piece in hand, made and scored.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ScoredMove {
    pub made: Move,
    pub fatal: bool,
    pub score: f32,
    /// Without a shortlist, every move is.
    pub shortlisted: bool,
}

/// A model compiled for one instruction set. More *members* may join it, which differ from the
/// first in their weights alone.
pub(crate) trait Kernel: Send {
    /// Adds the weights of another member.
    fn add_member(&mut self, source: KernelSource);
    /// Chooses the member that scores from now on. At first it is member 0.
    fn select(&mut self, member: usize);
    /// The best move of each position. It is avoided only if all are. If a player has an output for each
    /// next piece and that is not in sight, the score is the mean of the best score for each.
    fn best(&mut self, positions: &[Position], best: &mut [BestMove]);
    /// Plays the best move in each game: by the member in its place in `members`, or by the selected
    /// one if that is empty. Each game's move is left in `best`.
    fn advance(&mut self, games: &mut [Game], members: &[usize], best: &mut [BestMove]);
    /// The move that a look at the `next` piece would choose, where there is a short cut to it.
    fn best_with_next(&mut self, _: &Position, _next: Piece, _: LookaheadValue) -> Option<Move> {
        None
    }
    /// Every move of one position. `seconds` gets what [`Position::foresee`] gives for each that is
    /// not fatal, though a kernel may leave out the counters that its features never read.
    fn all(&mut self, position: &Position, all: &mut Vec<ScoredMove>, seconds: &mut Vec<Position>);
    /// The whole numbers that each move of one position gives the scorer.
    fn inputs(&mut self, position: &Position) -> Vec<Vec<i16>>;
    /// Measures the moves of many positions, and scores none.
    fn measure(&mut self, positions: &[&Position], receive: Receive);
    /// Scores the moves of up to seven pieces on one board, and returns those that `pick` chooses.
    fn pick(&mut self, positions: &[Position], pick: Pick) -> Vec<MeasuredMove>;
}

/// Is given each position's scores, with [`AVOIDED`] for the moves to avoid. A player with an output
/// for each next piece has seven such lists for each position. It chooses any moves, each by the index
/// of its position and its own.
pub(crate) type Pick<'a> = &'a mut dyn FnMut(&[&[f32]]) -> Vec<(usize, usize)>;

/// Is given the index of a position, the [planes](Batch::planes) of a batch, and the lanes that hold
/// its next moves.
pub(crate) type Receive<'a> = &'a mut dyn FnMut(usize, &[Plane], Range<usize>);

/// A move, and the whole numbers that it gives the scorer.
pub(crate) struct MeasuredMove {
    pub made: Move,
    pub inputs: Vec<i16>,
}

/// What a kernel is made from: the parts of a model, or of one that is still being learned.
#[derive(Clone, Copy)]
pub(crate) struct KernelSource<'a> {
    pub rules: &'a Rules,
    pub player: &'a PlayerSettings,
    pub weights: &'a Arc<Transposed>,
}

impl KernelSource<'_> {
    pub(super) fn scorer<S: Isa>(self, isa: S) -> VectorScorer<S> {
        VectorScorer::new(isa, self.weights, &self.player.feed(self.rules))
    }

    pub(super) fn batch<B: Bits, const WIDTH: usize>(self, isa: B::Isa) -> Batch<B, WIDTH> {
        let Self { rules, player, .. } = self;
        Batch::new(isa, rules, player.layout(rules), player.formulas_in_use(), player.measured)
    }
}
