//! A beam search through the queue and the hold.
//!
//! A layer holds the best positions after so many moves, and the kernel scores all their moves at
//! once. Only the moves that make it into the next layer are played.

use std::{collections::BinaryHeap, mem};

use super::{
    kernel::AVOIDED,
    move_scorer::MoveScorer,
    node::{Foresight, Node},
    strategy::Preview,
    worth::Worth,
};
use crate::game::{Move, Position};

/// It keeps its layers from one move to the next, so it allocates nothing for a position.
pub(super) struct Beam {
    width: usize,
    /// From the best.
    layer: Vec<Line>,
    next_layer: Vec<Line>,
    branches: Vec<Branch>,
    /// The [`digest`] of each position in the next layer.
    digests: Vec<u32>,
}

/// A line of play.
#[derive(Clone, Copy)]
pub(super) struct Line {
    /// The move that it begins with.
    pub first: Move,
    /// Of its moves on the way, and its last board.
    pub value: f32,
    /// Where it has come to.
    node: Node,
    /// How its moves combine with whatever follows.
    worth: Worth,
}

/// A move from a line. The greatest has the highest value, and of equals the earliest line and move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Branch(u64);

impl Branch {
    fn new(value: f32, line: usize, index: usize) -> Self {
        // Flipped like this, floats are in the order of their bits. Adding zero turns -0 into 0.
        let bits = (value + 0.0).to_bits();
        let ordered = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        Self(u64::from(ordered) << 32 | u64::from(!((line as u32) << 16 | index as u32)))
    }

    fn line(self) -> usize {
        (!(self.0 as u32) >> 16) as usize
    }

    fn index(self) -> usize {
        usize::from(!(self.0 as u16))
    }
}

/// Whether the same moves would follow from both, and earn the same. Their scores may differ.
fn is_transposition(a: &Position, b: &Position) -> bool {
    a.hold == b.hold && Position { score: b.score, ..*a } == *b
}

/// Transpositions have the same, and few other positions do. It is far quicker to compare.
fn digest(position: &Position) -> u32 {
    position.board.columns().iter().fold(0, |digest, column| digest.rotate_left(7) ^ column)
}

impl Beam {
    /// There is none for a player that places one preview at most.
    pub fn of(preview: Preview) -> Option<Self> {
        let Preview::Beam { width, .. } = preview else { return None };
        let (layer, next_layer, branches, digests) = Default::default();
        Some(Self { width: width.into(), layer, next_layer, branches, digests })
    }

    /// The best lines that place the piece in hand and so many `previews`. If all die on the way,
    /// they are those that lasted longest, and if no first move survives there are none.
    pub fn search(
        &mut self,
        scorer: &mut MoveScorer,
        foresight: &Foresight,
        root: &Node,
        previews: u8,
    ) -> &[Line] {
        self.layer.clear();
        self.layer.push(Line { first: Move::Skip, value: 0.0, node: *root, worth: Worth::NONE });
        for depth in 0..previews {
            self.expand(scorer, foresight, depth == 0);
            if self.next_layer.is_empty() {
                return if depth == 0 { &[] } else { &self.layer };
            }
            mem::swap(&mut self.layer, &mut self.next_layer);
        }

        // Of the last piece, only each line's best move counts.
        let requests: Vec<_> = self.layer.iter().map(|line| line.node.request()).collect();
        let ends = self.layer.iter().zip(scorer.best(&requests)).filter(|(_, best)| !best.avoided);
        self.next_layer.clear();
        self.next_layer
            .extend(ends.map(|(line, best)| Line { value: line.value_with(best.score), ..*line }));
        if self.next_layer.is_empty() { &self.layer } else { &self.next_layer }
    }

    /// Fills the next layer with the best distinct positions that one more move leads to.
    fn expand(&mut self, scorer: &mut MoveScorer, foresight: &Foresight, is_root: bool) {
        let requests: Vec<_> = self.layer.iter().map(|line| line.node.request()).collect();
        let table = scorer.choices(&requests);
        self.branches.clear();
        for (place, line) in self.layer.iter().enumerate() {
            let moves = table.scores(place, 0).iter().enumerate();
            let branch = |(index, &score)| Branch::new(line.value_with(score), place, index);
            self.branches.extend(moves.filter(|&(_, &score)| score != AVOIDED).map(branch));
        }

        let mut best_first = BinaryHeap::from(mem::take(&mut self.branches));
        self.next_layer.clear();
        self.digests.clear();
        while self.next_layer.len() < self.width
            && let Some(branch) = best_first.pop()
        {
            let (place, index) = (branch.line(), branch.index());
            let parent = &self.layer[place];
            let made = scorer.made(place, &parent.node.position, index);
            let mut node = parent.node;
            let outcome = foresight.play(&mut node, made);
            let digest = digest(&node.position);
            let is_known = |line: &Line| is_transposition(&line.node.position, &node.position);
            if outcome.overflowed
                || foresight.is_blocked(&node)
                || self.digests.contains(&digest) && self.next_layer.iter().any(is_known)
            {
                continue;
            }
            self.digests.push(digest);
            let score = scorer.last_table().scores(place, 0)[index];
            self.next_layer.push(Line {
                first: if is_root { made } else { parent.first },
                value: parent.value_with(score),
                node,
                worth: parent.worth.then(foresight.worth(&parent.node, outcome.clear, score)),
            });
        }
        self.branches = best_first.into_vec();
    }
}

impl Line {
    /// Its value if it ends with one more move, of this score.
    #[inline]
    fn value_with(&self, score: f32) -> f32 {
        self.worth.combine(score).clamp(f32::MIN, f32::MAX)
    }
}

#[cfg(test)]
mod tests;
