//! From scores to a move, with or without a look at the next piece.

use super::{
    LookaheadValue, Model,
    kernel::{self, First, Kernel, Scored},
};
use crate::{
    game::{Game, Move, Piece, Position, Rules},
    lanes::Level,
};

/// A model ready to play. It holds the kernel's working memory, so a move allocates nothing.
pub(crate) struct Player {
    pub(super) kernel: Box<dyn Kernel>,
    rules: Rules,
    lookahead: Option<LookaheadValue>,
    avoid_fatal: bool,
    positions: Vec<Position>,
    best: Vec<Scored>,
    firsts: Vec<First>,
    candidates: Vec<Candidate>,
}

/// A move, as weighed against the others.
#[derive(Debug, Clone, Copy)]
pub(super) struct Candidate {
    pub made: Move,
    pub fatal: bool,
    pub score: f32,
    /// The score, with lookahead taken in.
    pub value: f32,
    standing: Standing,
}

/// Counts for more than any value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Fatal,
    /// Leaves the next piece no move that is not fatal.
    Doomed,
    Safe,
}

impl Player {
    pub fn new(model: &Model) -> Self {
        Self::at_level(model, Level::in_use())
    }

    pub(super) fn at_level(model: &Model, level: Level) -> Self {
        Self {
            kernel: kernel::compile(model, level),
            rules: model.game,
            lookahead: (model.player.lookahead > 0).then_some(model.player.lookahead_value),
            avoid_fatal: model.player.avoid_fatal,
            positions: Vec::new(),
            best: Vec::new(),
            firsts: Vec::new(),
            candidates: Vec::new(),
        }
    }

    pub fn looks_ahead(&self) -> bool {
        self.lookahead.is_some()
    }

    /// The move for the piece in hand.
    pub fn choose(&mut self, game: &Game) -> Move {
        self.choose_in(game.position(), Some(game.preview()))
    }

    /// The same, for a game that is kept elsewhere.
    pub fn choose_in(&mut self, position: &Position, next: Option<Piece>) -> Move {
        let chosen = self.weigh(position, next);
        self.candidates[chosen].made
    }

    /// Plays a move in each game. Without lookahead the games share vectors, which is much faster
    /// than one by one; with it, the pairs of a single game fill them.
    pub fn advance(&mut self, games: &mut [Game]) {
        if self.looks_ahead() {
            for game in games {
                game.play(self.choose(game));
            }
            return;
        }
        self.best.resize(games.len(), Scored::default());
        self.kernel.advance(games, &mut self.best);
    }

    /// The candidates of the last call to [`Self::weigh`].
    pub(super) fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Weighs every move of a position, and returns the index of the first that none beats.
    pub(super) fn weigh(&mut self, position: &Position, next: Option<Piece>) -> usize {
        self.kernel.all(position, &mut self.firsts, &mut self.positions);
        self.candidates.clear();
        self.candidates.extend(self.firsts.iter().map(|&First { made, fatal, score }| {
            let standing = if fatal && self.avoid_fatal { Standing::Fatal } else { Standing::Safe };
            Candidate { made, fatal, score, value: score, standing }
        }));
        if let Some((value, next)) = self.lookahead.zip(next) {
            self.look_ahead(value, next);
        }

        let rank = |index: usize| (self.candidates[index].standing, self.candidates[index].value);
        (1..self.candidates.len())
            .fold(0, |best, index| if rank(index) > rank(best) { index } else { best })
    }

    /// Takes the best placement of the next piece into each candidate's value.
    fn look_ahead(&mut self, value: LookaheadValue, next: Piece) {
        for second in &mut self.positions {
            second.piece = next;
            second.earlier_lines *= u8::from(value == LookaheadValue::Last);
        }
        self.best.resize(self.positions.len(), Scored::default());
        self.kernel.best(&self.positions, &mut self.best);
        let mut seconds = self.positions.iter().zip(&self.best);
        for candidate in &mut self.candidates {
            // Nothing follows a fatal move, so its own score stands in for the second.
            let mut second = candidate.score;
            if !candidate.fatal
                && let Some((position, best)) = seconds.next()
            {
                second = best.score;
                let blocked = self.rules.blocks_spawn(&position.board, position.piece);
                if best.shunned || (blocked && self.avoid_fatal) {
                    candidate.standing = Standing::Doomed;
                }
            }
            candidate.value = match value {
                LookaheadValue::Summed => (candidate.score + second).clamp(f32::MIN, f32::MAX),
                LookaheadValue::Last => second,
            };
        }
    }
}
