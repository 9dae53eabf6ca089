//! A position on a line of play that a player imagines, and how one leads to the next.

use std::iter;

use super::{LookaheadValue, kernel::Request, meaning::Meaning, strategy::Strategy, worth::Worth};
use crate::{
    features::{Earned, Feature},
    game::{Clear, Move, Outcome, Position, Ruleset},
};

/// A position, and what else its moves are scored with. See [`Request`].
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub position: Position,
    pub member: u32,
    pub earlier: Earned,
}

impl Node {
    pub fn request(&self) -> Request<'_> {
        Request { position: &self.position, member: self.member, earlier: &self.earlier }
    }
}

/// How a player imagines the game to go on.
#[derive(Clone, Copy)]
pub(super) struct Foresight {
    pub rules: Ruleset,
    pub meaning: Meaning,
    pub avoid_fatal: bool,
    carried: Carried,
}

/// What the last board of a line of play is shown of the moves before.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Carried {
    Nothing,
    /// All that the player's features read, which is quicker to count.
    Lines,
    All,
}

impl Foresight {
    pub fn new(rules: Ruleset, strategy: &Strategy) -> Self {
        let Strategy { meaning, avoid_fatal, .. } = *strategy;
        // A learned price depends on the time, so such a player foresees solid rows and new levels.
        let minds_time = meaning.is_priced() && strategy.looks_further();
        let reads_more = |feature: &Feature| feature.is_counted() || feature.is_formula();
        let carried = match meaning.scores_along_line() {
            Some(LookaheadValue::Last) if strategy.features.iter().any(reads_more) => Carried::All,
            Some(LookaheadValue::Last) => Carried::Lines,
            _ => Carried::Nothing,
        };
        Self {
            rules: if minds_time { rules } else { rules.timeless() },
            meaning,
            avoid_fatal,
            carried,
        }
    }

    /// Makes a move, which turns `node` into its child.
    #[inline(always)]
    pub fn play(&self, node: &mut Node, made: Move) -> Outcome {
        let before = if self.carried == Carried::All { Some(node.position) } else { None };
        let mut outcome = node.position.play(&self.rules, made);
        match &before {
            Some(before) => node.earlier = node.earlier.and(&self.rules, before, outcome.clear),
            None if self.carried == Carried::Lines => node.earlier.lines += outcome.clear.lines,
            None => {}
        }
        if outcome.rows.rising > 0 && !outcome.overflowed {
            outcome.overflowed = self.raise_garbage(&mut node.position, outcome.rows.rising);
        }
        outcome
    }

    /// The holes are not known yet. They are taken to lie under the highest column, so that no plan
    /// counts on clearing them.
    fn raise_garbage(&self, position: &mut Position, rows: u8) -> bool {
        let columns = (0..).zip(position.board.heights());
        let highest = columns.max_by_key(|&(_, height)| height).map_or(0, |(column, _)| column);
        position.raise(&self.rules, iter::repeat_n(highest, rows.into()))
    }

    /// How a move from `parent` combines with what follows it.
    pub fn worth(&self, parent: &Node, clear: Clear, score: f32) -> Worth {
        self.meaning.worth(&self.rules, &parent.position, clear, score)
    }

    /// Whether the piece cannot enter, for a player that minds.
    #[inline]
    pub fn is_blocked(&self, node: &Node) -> bool {
        self.avoid_fatal && node.position.is_blocked(&self.rules)
    }
}
