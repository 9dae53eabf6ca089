//! What scores moves: features, then the scorer, then the best of each position.

use super::Model;
use crate::{
    game::{Game, Move, Position},
    lanes::Isa,
    scorer::VectorScorer,
};

/// The best move's place among the moves of its position, and its score.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct BestMove {
    pub index: usize,
    pub score: f32,
    /// Fatal, for a player that avoids fatal moves.
    pub avoided: bool,
}

/// A move with the piece in hand, made and scored.
#[derive(Debug, Clone, Copy)]
pub(super) struct ScoredMove {
    pub made: Move,
    pub fatal: bool,
    pub score: f32,
}

/// A model compiled for one instruction set.
pub(super) trait Kernel: Send {
    /// The best move of each position. It is avoided only if all are.
    fn best(&mut self, positions: &[Position], best: &mut [BestMove]);
    /// Plays the best move in each game. `best` is working memory, as long as `games`.
    fn advance(&mut self, games: &mut [Game], best: &mut [BestMove]);
    /// Every move of one position. `seconds` gets the position after each that is not fatal, with
    /// its lines as the earlier lines.
    fn all(&mut self, position: &Position, all: &mut Vec<ScoredMove>, seconds: &mut Vec<Position>);
    /// The whole numbers that each move of one position gives the scorer.
    fn inputs(&mut self, position: &Position) -> Vec<Vec<i16>>;
}

/// The model's scorer, for the whole numbers that features are measured in.
pub(super) fn vector_scorer<S: Isa>(isa: S, model: &Model) -> VectorScorer<S> {
    let (rules, player) = (&model.game, &model.player);
    let mut divisors = Vec::new();
    for &feature in &player.features {
        let divisor = f32::from(feature.denominator(rules.width)) * player.scale(feature);
        divisors.extend(std::iter::repeat_n(divisor, feature.len(rules.width)));
    }
    VectorScorer::new(isa, &model.scorer, &divisors)
}
