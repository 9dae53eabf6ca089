//! From a kernel's scores to a move, with or without a look at the next piece.

use super::{
    LookaheadValue, Model,
    kernel::{BestMove, Kernel, ScoredMove},
};
use crate::game::{Move, Piece, Position, Rules};

/// A search of one or two pieces. It keeps its working memory, so a move allocates nothing.
pub(super) struct Search {
    rules: Rules,
    lookahead: Option<LookaheadValue>,
    avoid_fatal: bool,
    positions: Vec<Position>,
    best: Vec<BestMove>,
    scored: Vec<ScoredMove>,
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

impl Search {
    pub fn new(model: &Model) -> Self {
        Self {
            rules: model.game,
            lookahead: (model.player.lookahead > 0).then_some(model.player.lookahead_value),
            avoid_fatal: model.player.avoid_fatal,
            positions: Vec::new(),
            best: Vec::new(),
            scored: Vec::new(),
            candidates: Vec::new(),
        }
    }

    pub fn looks_ahead(&self) -> bool {
        self.lookahead.is_some()
    }

    /// The candidates of the last call to [`Self::weigh`].
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Weighs every move of a position, and returns the index of the first that none beats.
    pub fn weigh(
        &mut self,
        kernel: &mut dyn Kernel,
        position: &Position,
        next: Option<Piece>,
    ) -> usize {
        kernel.all(position, &mut self.scored, &mut self.positions);
        self.candidates.clear();
        self.candidates.extend(self.scored.iter().map(|&ScoredMove { made, fatal, score }| {
            let standing = if fatal && self.avoid_fatal { Standing::Fatal } else { Standing::Safe };
            Candidate { made, fatal, score, value: score, standing }
        }));
        if let Some((value, next)) = self.lookahead.zip(next) {
            self.look_ahead(kernel, value, next);
        }

        let rank = |index: usize| (self.candidates[index].standing, self.candidates[index].value);
        (1..self.candidates.len())
            .fold(0, |best, index| if rank(index) > rank(best) { index } else { best })
    }

    /// Takes the best placement of the next piece into each candidate's value.
    fn look_ahead(&mut self, kernel: &mut dyn Kernel, value: LookaheadValue, next: Piece) {
        for second in &mut self.positions {
            second.piece = next;
            second.earlier_lines *= u8::from(value == LookaheadValue::Last);
        }
        self.best.resize(self.positions.len(), BestMove::default());
        kernel.best(&self.positions, &mut self.best);
        let mut seconds = self.positions.iter().zip(&self.best);
        for candidate in &mut self.candidates {
            // Nothing follows a fatal move, so its own score stands in for the second.
            let mut second = candidate.score;
            if !candidate.fatal
                && let Some((position, best)) = seconds.next()
            {
                second = best.score;
                let blocked = self.rules.blocks_spawn(&position.board, position.piece);
                if best.avoided || (blocked && self.avoid_fatal) {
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
