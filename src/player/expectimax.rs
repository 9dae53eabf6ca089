//! Expectimax with a beam: what a position is worth, over the pieces that are not seen yet.

use std::cmp::Ordering;

use super::{
    kernel::BestMove,
    meaning::Outlook,
    move_scorer::{MoveScorer, ScoredMove},
    node::{Foresight, Node},
    strategy::Preview,
};
use crate::game::Chance;

/// A search in progress.
pub(super) struct Expectimax<'a> {
    pub scorer: &'a mut MoveScorer,
    pub foresight: Foresight,
    pub preview: Preview,
    pub beam: usize,
}

/// What is left to place after a move.
#[derive(Clone, Copy)]
pub(super) struct Depth {
    /// Whether the first of the pieces is in sight.
    pub seen: bool,
    /// At least one.
    pub unseen: u8,
}

/// Sorts from the highest score, with -0.0 and 0.0 as equals.
pub(super) fn higher_first(a: f32, b: f32) -> Ordering {
    (b + 0.0).total_cmp(&(a + 0.0))
}

impl Expectimax<'_> {
    /// The outlook of a move from `parent`. There is none if the player avoids it as fatal.
    pub fn follow(&mut self, parent: &Node, scored: ScoredMove, depth: Depth) -> Option<Outlook> {
        let Foresight { meaning, avoid_fatal, .. } = self.foresight;
        let mut child = *parent;
        let outcome = self.foresight.play(&mut child, scored.made);
        if outcome.overflowed {
            let value = meaning.of_fatal_move(scored.score, depth.unseen + u8::from(depth.seen));
            return (!avoid_fatal).then_some(Outlook { death: 0.0, value });
        }
        let worth = self.foresight.worth(parent, outcome.clear, scored.score);
        if worth.carry == 0.0 {
            return Some(Outlook::leaf(scored.score));
        }
        let rest = match depth.seen {
            true => self.best(&child, depth.unseen),
            false => self.expect(&child, depth.unseen),
        };
        Some(Outlook { value: worth.combine(rest.value), ..rest })
    }

    /// The outlook of the best move in the beam, with `unseen` more pieces to place after it.
    fn best(&mut self, node: &Node, unseen: u8) -> Outlook {
        let (death, beam) = (self.foresight.meaning.death(), self.beam);
        if self.foresight.is_blocked(node) {
            return death;
        }
        let mut moves = self.scorer.shortlisted_moves(node.request());
        moves.sort_by(|a, b| higher_first(a.score, b.score));
        let depth = Depth { seen: false, unseen };
        let outlooks = moves.into_iter().filter_map(|scored| self.follow(node, scored, depth));
        let better = |best, other: Outlook| if other.beats(best) { other } else { best };
        outlooks.take(beam).reduce(better).unwrap_or(death)
    }

    /// The outlook before a piece is drawn, with `unseen` pieces to place.
    fn expect(&mut self, node: &Node, unseen: u8) -> Outlook {
        let chances = node.position.chances(&self.foresight.rules);
        let outlooks = match (unseen, self.preview) {
            // One pass gives the scores for every preview, and the scorer takes their mean itself.
            (1, Preview::Read) => self.leaves(&[*node]),
            (1, _) => {
                let drawn: Vec<_> = chances.iter().map(|chance| self.drawn(node, chance)).collect();
                self.leaves(&drawn)
            }
            _ => {
                let best = |chance| self.best(&self.drawn(node, chance), unseen - 1);
                chances.iter().map(best).collect()
            }
        };
        let chances = chances.iter().map(|piece| piece.chance);
        self.foresight.meaning.expect(chances.zip(outlooks.into_iter().cycle()))
    }

    /// The node once a piece has come: as the preview if the scores are for that, or else in hand.
    fn drawn(&self, node: &Node, chance: &Chance) -> Node {
        let position = match self.preview {
            Preview::Read => node.position.previewing(chance),
            _ => node.position.dealt(chance),
        };
        Node { position, ..*node }
    }

    /// The outlooks of nodes with the last piece in hand. They share vectors.
    fn leaves(&mut self, nodes: &[Node]) -> Vec<Outlook> {
        let requests: Vec<_> = nodes.iter().map(Node::request).collect();
        let outlook = |(node, best): (&Node, &BestMove)| match best.avoided
            || self.foresight.is_blocked(node)
        {
            true => self.foresight.meaning.death(),
            false => Outlook::leaf(best.score),
        };
        nodes.iter().zip(self.scorer.best(&requests)).map(outlook).collect()
    }
}

#[cfg(test)]
mod tests;
