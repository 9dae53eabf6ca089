//! From scores to a move, with or without a look at the next piece and those after it.

mod in_step;

use super::{
    Model,
    beam::{Beam, Line},
    expectimax::{Depth, Expectimax, higher_first},
    kernel::{BestMove, Request},
    meaning::Outlook,
    move_scorer::{MoveScorer, ScoredMove},
    node::{Foresight, Node},
    strategy::{Preview, Unseen},
};
use crate::{
    game::{Clear, Controller, Move, Position},
    lanes::Level,
};

/// It keeps its working memory from one move to the next.
pub(super) struct Search {
    pub foresight: Foresight,
    pub preview: Preview,
    previews_seen: u8,
    unseen: Option<Unseen>,
    beam: Option<Beam>,
    scored: Vec<ScoredMove>,
    candidates: Vec<Candidate>,
    /// Where each candidate leads.
    children: Vec<Node>,
}

/// A move, as weighed against the others.
#[derive(Debug, Clone, Copy)]
pub(super) struct Candidate {
    pub made: Move,
    pub fatal: bool,
    pub score: f32,
    /// The score, with lookahead taken in.
    pub value: f32,
    /// Whether the value takes in unseen pieces too.
    pub searched: bool,
    clear: Clear,
    standing: Standing,
}

impl Candidate {
    pub fn is_excluded(&self) -> bool {
        self.standing <= Standing::OffShortlist
    }

    fn rank(&self) -> (Standing, f32) {
        (self.standing, self.value)
    }
}

/// Counts for more than any value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// By the time that the player may use the preview. [`Search::best_opening`] averages the numbers
    /// of the others, and stored runs depend on those.
    OutOfReach = -1,
    OffShortlist,
    Fatal,
    /// Leaves the next piece no move that is not fatal.
    Doomed,
    Safe,
}

/// How a way to begin a move does over all previews. The mean standing counts first.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Prospect {
    standing: f64,
    value: f64,
}

/// The first item that no other beats.
fn first_best<T, K: PartialOrd>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Option<T> {
    items.reduce(|best, other| if key(&other) > key(&best) { other } else { best })
}

impl Search {
    pub fn new(model: &Model) -> Self {
        Self {
            foresight: Foresight::new(model.game.parts(), &model.strategy),
            preview: model.strategy.preview,
            previews_seen: model.strategy.previews_seen(),
            unseen: model.strategy.unseen,
            beam: Beam::of(model.strategy.preview),
            scored: Vec::new(),
            candidates: Vec::new(),
            children: Vec::new(),
        }
    }

    /// The candidates of the last call to [`Self::weigh`].
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The move that [`Self::weigh`] would choose, by a quicker way if the kernel has one.
    pub fn choose(&mut self, scorer: &mut MoveScorer, root: &Node) -> Move {
        let quick = match self.beam {
            Some(_) => {
                let root = &self.as_seen(root);
                first_best(self.search_queue(scorer, root).iter(), |line| line.value)
                    .map(|line| line.first)
            }
            None => scorer.best_of_pairs(root.request()),
        };
        quick.unwrap_or_else(|| {
            let chosen = self.weigh(scorer, root);
            self.candidates[chosen].made
        })
    }

    /// Weighs every move of a position, and returns the index of the first that none beats.
    pub fn weigh(&mut self, scorer: &mut MoveScorer, root: &Node) -> usize {
        // 1. A player sees only the previews that it uses.
        let root = &self.as_seen(root);
        let next = root.position.queue.first();

        // 2. One that reacts slowly has begun its move before it may use the preview.
        let controller = next.and(self.foresight.rules.movement.slow_controller());
        let in_reach = controller.and_then(|slow| self.best_opening(scorer, root, slow));

        // 3. The moves are rated by the pieces in sight.
        self.rate(scorer, root);
        for (candidate, is_in_reach) in self.candidates.iter_mut().zip(in_reach.unwrap_or_default())
        {
            if !is_in_reach {
                candidate.standing = Standing::OutOfReach;
            }
        }

        // 4. The best few are searched further. Outputs for the next piece leave nothing to search
        //    without one.
        let unseen = self.unseen.filter(|_| self.preview != Preview::Read || next.is_some());
        let searched = match unseen {
            Some(unseen) => self.look_past(scorer, root, unseen),
            None => self.follow_beam(scorer, root),
        };
        searched.unwrap_or_else(|| self.best_rated())
    }

    fn best_rated(&self) -> usize {
        let rank = |&index: &usize| self.candidates[index].rank();
        first_best(0..self.candidates.len(), rank).expect("there is always a move")
    }

    /// Without the previews that the player does not use.
    pub fn as_seen(&self, root: &Node) -> Node {
        let queue = root
            .position
            .queue
            .truncated(self.previews_seen + root.position.spare_previews(&self.foresight.rules));
        Node { position: Position { queue, ..root.position }, ..*root }
    }

    /// How many pieces the player places after this move, whether or not it uses the hold.
    fn placed_previews(&self, root: &Node) -> u8 {
        let in_sight = root
            .position
            .queue
            .len()
            .saturating_sub(root.position.spare_previews(&self.foresight.rules));
        if self.preview == Preview::Read { 0 } else { in_sight.min(self.preview.pieces()) }
    }

    /// The lines of play that a beam search ends with, if the player makes one.
    fn search_queue(&mut self, scorer: &mut MoveScorer, root: &Node) -> &[Line] {
        let (pieces, foresight) = (self.placed_previews(root), &self.foresight);
        match &mut self.beam {
            Some(beam) if pieces > 1 => beam.search(scorer, foresight, root, pieces),
            _ => &[],
        }
    }

    /// Gives each candidate the value of its best line in the beam, and returns the best of them.
    fn follow_beam(&mut self, scorer: &mut MoveScorer, root: &Node) -> Option<usize> {
        let lines = self.search_queue(scorer, root).to_vec();
        let index_of = |candidates: &[Candidate], line: &Line| {
            candidates.iter().position(|own| own.made == line.first).expect("the move is legal")
        };
        for line in &lines {
            let index = index_of(&self.candidates, line);
            let candidate = &mut self.candidates[index];
            if !candidate.searched || line.value > candidate.value {
                (candidate.value, candidate.searched) = (line.value, true);
            }
        }
        first_best(lines.iter(), |line| line.value).map(|line| index_of(&self.candidates, line))
    }

    /// Finds the candidates, and their values by the pieces in sight.
    fn rate(&mut self, scorer: &mut MoveScorer, root: &Node) {
        scorer.all_moves(root.request(), &mut self.scored);
        self.list_candidates(scorer.level, root);
        if self.placed_previews(root) > 0 {
            let mut requests = Vec::with_capacity(self.children.len());
            requests.extend(self.survivors());
            let replies = scorer.best(&requests);
            self.take_replies(root, &mut replies.iter());
        }
    }

    /// Plays each move that was scored.
    fn list_candidates(&mut self, level: Level, root: &Node) {
        self.candidates.clear();
        // Copied ahead and played in place: reading a board that was just written stalls the processor.
        self.children.clear();
        self.children.resize(self.scored.len(), *root);
        level.run(
            #[inline(always)]
            || {
                for (scored, child) in self.scored.iter().zip(&mut self.children) {
                    let ScoredMove { made, score, shortlisted } = *scored;
                    let outcome = self.foresight.play(child, made);
                    let standing = match outcome.overflowed && self.foresight.avoid_fatal {
                        _ if !shortlisted => Standing::OffShortlist,
                        true => Standing::Fatal,
                        false => Standing::Safe,
                    };
                    self.candidates.push(Candidate {
                        made,
                        fatal: outcome.overflowed,
                        score,
                        value: score,
                        searched: false,
                        clear: outcome.clear,
                        standing,
                    });
                }
            },
        );
    }

    /// Where the candidates lead that are not fatal.
    fn survivors(&self) -> impl Iterator<Item = Request<'_>> {
        let survivors = self.children.iter().zip(&self.candidates).filter(|(_, own)| !own.fatal);
        survivors.map(|(child, _)| child.request())
    }

    /// Takes each survivor's best placement of the next piece into its value.
    fn take_replies<'a>(&mut self, root: &Node, replies: &mut impl Iterator<Item = &'a BestMove>) {
        for (candidate, child) in self.candidates.iter_mut().zip(&self.children) {
            let value = if candidate.fatal {
                self.foresight.meaning.of_fatal_move(candidate.score, 1) as f32
            } else {
                let reply = replies.next().expect("each survivor was asked for");
                if reply.avoided || self.foresight.is_blocked(child) {
                    candidate.standing = candidate.standing.min(Standing::Doomed);
                }
                self.foresight.worth(root, candidate.clear, candidate.score).combine(reply.score)
            };
            candidate.value = value.clamp(f32::MIN, f32::MAX);
        }
    }

    /// Which moves stay in reach after the way to begin that does best over all previews, since the
    /// real one may not be used yet.
    fn best_opening(
        &mut self,
        scorer: &mut MoveScorer,
        root: &Node,
        controller: Controller,
    ) -> Option<Vec<bool>> {
        let (rules, position, mut moves) = (self.foresight.rules, root.position, Vec::new());
        position.list_moves(&rules, &mut moves);
        let openings = position.openings(&rules, controller, &moves);
        let mut prospects = vec![Prospect::default(); openings.len()];
        for next in position.chances(&rules) {
            let position = position.previewing(&next);
            self.rate(scorer, &Node { position, ..*root });
            for (in_reach, prospect) in openings.iter().zip(&mut prospects) {
                let left = self.candidates.iter().zip(in_reach).filter(|(_, is_left)| **is_left);
                if let Some((best, _)) = first_best(left, |(candidate, _)| candidate.rank()) {
                    prospect.standing += next.chance * f64::from(best.standing as i8);
                    prospect.value += next.chance * f64::from(best.value);
                }
            }
        }
        let best = first_best(openings.into_iter().zip(prospects), |&(_, prospect)| prospect);
        best.map(|(in_reach, _)| in_reach)
    }

    /// Searches on from the best few candidates, and returns the best of them. There is none if
    /// every move loses in sight.
    fn look_past(&mut self, scorer: &mut MoveScorer, root: &Node, unseen: Unseen) -> Option<usize> {
        let depth = Depth { seen: self.placed_previews(root) > 0, unseen: unseen.pieces };
        let Self { foresight, preview, ref scored, ref mut candidates, .. } = *self;
        let mut beam: Vec<usize> = (0..candidates.len()).collect();
        beam.retain(|&index| candidates[index].standing == Standing::Safe);
        beam.sort_by(|&a, &b| higher_first(candidates[a].value, candidates[b].value));
        beam.truncate(unseen.beam.into());

        let mut expectimax = Expectimax { scorer, foresight, preview, beam: unseen.beam.into() };
        let mut best: Option<(usize, Outlook)> = None;
        for index in beam {
            let outlook = expectimax.follow(root, scored[index], depth).expect("the move is safe");
            candidates[index].value = (outlook.value as f32).clamp(f32::MIN, f32::MAX);
            candidates[index].searched = true;
            best = best.filter(|&(_, best)| !outlook.beats(best)).or(Some((index, outlook)));
        }
        best.map(|(index, _)| index)
    }
}
