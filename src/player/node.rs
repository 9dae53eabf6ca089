//! A position on a line of play that a player imagines, and how one leads to the next.

use super::{LookaheadValue, kernel::Request, meaning::Meaning, strategy::Strategy, worth::Worth};
use crate::game::{Clear, Move, Outcome, Position, Ruleset};

/// A position, and what else its moves are scored with. See [`Request`].
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub position: Position,
    pub member: u32,
    pub earlier_lines: u8,
}

impl Node {
    pub fn request(&self) -> Request<'_> {
        Request { position: &self.position, member: self.member, earlier_lines: self.earlier_lines }
    }
}

/// How a player imagines the game to go on.
#[derive(Clone, Copy)]
pub(super) struct Foresight {
    pub rules: Ruleset,
    pub meaning: Meaning,
    pub avoid_fatal: bool,
    /// Whether the last board is scored with the lines of all moves.
    carries_lines: bool,
}

impl Foresight {
    pub fn new(rules: Ruleset, strategy: &Strategy) -> Self {
        let Strategy { meaning, avoid_fatal, .. } = *strategy;
        // A learned price depends on the time, so such a player foresees solid rows and new levels.
        let minds_time = meaning.pricing().is_some() && strategy.looks_further();
        Self {
            rules: if minds_time { rules } else { rules.timeless() },
            meaning,
            avoid_fatal,
            carries_lines: meaning.counted_scores() == Some(LookaheadValue::Last),
        }
    }

    /// Makes a move, which turns `node` into its child.
    #[inline(always)]
    pub fn play(&self, node: &mut Node, made: Move) -> Outcome {
        let outcome = node.position.play(&self.rules, made);
        node.earlier_lines += if self.carries_lines { outcome.clear.lines } else { 0 };
        outcome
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
