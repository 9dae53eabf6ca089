//! What scores moves: features, then the scorer, then the best of each position.

use super::{Model, drops::Passes, listed::Listed};
use crate::{
    game::{Game, Move, Position, Reach, Scoring},
    lanes::{Isa, Level, WithIsa},
    scorer::Scorer,
};

/// A move's place among the moves of its position, and its score.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Scored {
    pub index: usize,
    pub score: f32,
    /// Fatal, for a player that avoids fatal moves.
    pub shunned: bool,
}

/// A move with the piece in hand, made and scored.
#[derive(Debug, Clone, Copy)]
pub(super) struct First {
    pub made: Move,
    pub fatal: bool,
    pub score: f32,
}

/// A model compiled for one instruction set.
pub(super) trait Kernel: Send {
    /// The best move of each position. It is shunned only if all are.
    fn best(&mut self, positions: &[Position], best: &mut [Scored]);
    /// Plays the best move in each game. `best` is working memory, as long as `games`.
    fn advance(&mut self, games: &mut [Game], best: &mut [Scored]);
    /// Every move of one position. `seconds` gets the position after each that is not fatal, with
    /// its lines as the earlier lines.
    fn all(&mut self, position: &Position, all: &mut Vec<First>, seconds: &mut Vec<Position>);
    /// The whole numbers that each move of one position gives the scorer.
    fn inputs(&mut self, position: &Position) -> Vec<Vec<i16>>;
}

pub(super) fn compile(model: &Model, level: Level) -> Box<dyn Kernel> {
    level.dispatch(Compile(model))
}

pub(super) fn scorer_of<S: Isa>(isa: S, model: &Model) -> Scorer<S> {
    let (rules, player) = (&model.game, &model.player);
    let mut divisors = Vec::new();
    for &feature in &player.features {
        let divisor = f32::from(feature.denominator(rules.width)) * player.scale(feature);
        divisors.extend(std::iter::repeat_n(divisor, feature.len(rules.width)));
    }
    Scorer::new(isa, &player.architecture(rules), &model.weights, &divisors)
}

struct Compile<'a>(&'a Model);

impl Compile<'_> {
    fn for_width<S: Isa, const WIDTH: usize>(self, isa: S) -> Box<dyn Kernel> {
        let rules = &self.0.game;
        // Positions can share vectors only if they differ in nothing but their boards and pieces.
        let alike = rules.solid_rows_every == 0 && rules.scoring != Scoring::BlockBattle;
        if alike && rules.placements == Reach::Drop {
            Box::new(Passes::<S, WIDTH>::new(isa, self.0))
        } else {
            Box::new(Listed::<S, WIDTH>::new(isa, self.0))
        }
    }
}

impl WithIsa for Compile<'_> {
    type Output = Box<dyn Kernel>;

    fn run<S: Isa, const MAINSTREAM: bool>(self, isa: S) -> Box<dyn Kernel> {
        if MAINSTREAM && self.0.game.width == 10 {
            self.for_width::<S, 10>(isa)
        } else {
            self.for_width::<S, 0>(isa)
        }
    }
}
