//! The board after a move, the pieces that may come to it, and their moves.

use smallvec::{SmallVec, smallvec};

use super::{
    attack,
    plan::{Aim, LearningPlan},
    value::{Backup, Valuation},
};
use crate::{
    game::{Chance, Position, Rules, Ruleset},
    player::{AVOIDED, MeasuredMove, MoveScorer, Request, ScoreTable},
    random::Stream,
};

/// What all games of a round share.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub rules: Ruleset,
    pub plan: &'a LearningPlan,
    pub valuation: Valuation,
    /// The share of the schedule that is over, or 1 after a warm start.
    pub progress: f64,
}

impl<'a> Round<'a> {
    pub fn new(rules: &Rules, plan: &'a LearningPlan, progress: f64) -> Self {
        let valuation = Valuation::new(plan, progress);
        Self { rules: rules.parts(), plan, valuation, progress }
    }
}

/// A move that has been made, and is still to be backed up.
#[derive(Clone)]
pub(super) struct Afterstate {
    /// Its next piece is not dealt yet, unless it has a queue.
    pub position: Position,
    /// At the start of a game there are none.
    pub inputs: Vec<i16>,
    pub reward: f64,
    /// The rows that the move sent, before cancelling.
    pub attack: u8,
}

/// An afterstate with each piece that may come in hand. A learner of attack sees its queue, and so has
/// only one.
pub(super) struct Deals {
    pub chances: SmallVec<[Chance; 7]>,
    pub positions: Vec<Position>,
}

impl Afterstate {
    pub fn start(rules: &Ruleset) -> Self {
        let mut position = Position::start(rules);
        // A learner sees no preview, so an empty hold would never fill.
        position.hold = rules.queue.has_hold.then(|| position.chances(rules)[0].piece);
        Self { position, inputs: Vec::new(), reward: 0.0, attack: 0 }
    }

    pub fn deals(&self, round: &Round, stream: &mut Stream) -> Deals {
        if round.plan.aim == Aim::Attack {
            let position = attack::next_turn(self.position, &round.rules, stream);
            let certain = Chance { piece: position.piece, chance: 1.0, memory: position.memory };
            return Deals { chances: smallvec![certain], positions: vec![position] };
        }
        let chances = self.position.chances(&round.rules);
        Deals {
            positions: chances.iter().map(|chance| self.position.dealt(chance)).collect(),
            chances,
        }
    }
}

impl Deals {
    /// Scores every move of every piece. The deals are the table's requests.
    pub fn score<'a>(&self, scorer: &'a mut MoveScorer) -> &'a ScoreTable {
        scorer.choices(&self.positions.iter().map(Request::of).collect::<SmallVec<[_; 7]>>())
    }

    /// What the board is worth, given the `table` of its [scores](Self::score).
    pub fn back_up(&self, table: &ScoreTable, round: &Round) -> Backup {
        let best = |(deal, position): (usize, &Position)| match is_lost(position, &round.rules) {
            true => AVOIDED,
            false => highest(table.scores(deal, 0)),
        };
        let bests = self.positions.iter().enumerate().map(best);
        round.valuation.back_up(self.chances.iter().map(|piece| piece.chance).zip(bests))
    }

    /// Where the moves at some `indices` of one deal lead. The `scorer` must have scored nothing else
    /// since.
    pub fn follow(
        &self,
        scorer: &mut MoveScorer,
        deal: usize,
        indices: &[usize],
        round: &Round,
        stream: &mut Stream,
    ) -> SmallVec<[Afterstate; 2]> {
        let mut moves = scorer.chosen(deal, &self.positions[deal], indices);
        if round.plan.aim == Aim::Attack {
            attack::hide_previews(&mut moves, &self.positions[deal], scorer, stream);
        }
        let after = |MeasuredMove { made, inputs }| {
            let mut position = self.positions[deal];
            let outcome = position.play(&round.rules, made);
            position.raise_at_random(&round.rules, outcome.rows.rising, stream);
            let reward = round.valuation.reward(outcome.clear.lines, &position.board);
            Afterstate { position, inputs, reward, attack: outcome.rows.attack }
        };
        moves.into_iter().map(after).collect()
    }
}

pub(super) fn is_lost(position: &Position, rules: &Ruleset) -> bool {
    position.board.overflows(rules.end.top_out) || position.is_blocked(rules)
}

pub(super) fn highest(scores: &[f32]) -> f32 {
    let higher = |best: f32, score: f32| if score > best { score } else { best };
    // Four at a time, so that no comparison waits for the one before.
    let (fours, rest) = scores.as_chunks::<4>();
    let bests = fours
        .iter()
        .fold([AVOIDED; 4], |bests, four| std::array::from_fn(|at| higher(bests[at], four[at])));
    bests.into_iter().chain(rest.iter().copied()).fold(AVOIDED, higher)
}

/// Whether a move is scored below the best, though it is not avoided.
pub(super) fn tells_apart(scores: &[f32]) -> bool {
    let best = highest(scores);
    scores.iter().any(|&score| AVOIDED < score && score < best)
}
