//! From positions to their moves, scored, and to the best of those. Play, search and learning all
//! go through here.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{
    kernel::{
        self, AVOIDED, BestMove, Kernel, KernelSource, MeasuredBatch, MoveLists, Moves, Request,
        ScoreTable,
    },
    shortlist::Shortlist,
};
use crate::{
    features::Drops,
    game::{Move, Piece, Position, Ruleset},
    lanes::Level,
    scorer::Transposed,
};

/// A move with the piece in hand, and its score.
#[derive(Debug, Clone, Copy)]
pub(super) struct ScoredMove {
    pub made: Move,
    pub score: f32,
    /// Without a shortlist, every move is.
    pub shortlisted: bool,
}

/// A move, and the whole numbers that it gives the scorer.
pub(crate) struct MeasuredMove {
    pub made: Move,
    pub inputs: Vec<i16>,
}

/// It keeps the moves and the scores of the requests that it was last given.
pub(crate) struct MoveScorer {
    pub(super) level: Level,
    avoid_fatal: bool,
    lister: Lister,
    kernel: Box<dyn Kernel>,
    shortlist: Option<Shortlist>,
    table: ScoreTable,
    /// Working memory.
    largest: Vec<usize>,
    best: Vec<BestMove>,
}

/// Finds the moves that the rules allow.
struct Lister {
    rules: Ruleset,
    /// Straight drops of the piece in hand are the same on every board, so they need no lists.
    drops: Option<Drops>,
    lists: MoveLists,
}

impl Lister {
    fn list(&mut self, requests: &[Request]) -> Moves<'_> {
        if self.drops.is_none() {
            self.lists.clear();
            for request in requests {
                self.lists.push(|moves| request.position.list_moves(&self.rules, moves));
            }
        }
        self.moves()
    }

    #[inline(always)]
    fn moves(&self) -> Moves<'_> {
        self.drops.as_ref().map_or(Moves::Listed(&self.lists), Moves::Drops)
    }
}

impl MoveScorer {
    pub fn new(source: KernelSource, level: Level) -> Self {
        let rules = source.rules.parts();
        let drops = rules.has_only_drops().then(|| Drops::new(rules.width));
        Self {
            level,
            avoid_fatal: source.strategy.avoid_fatal,
            lister: Lister { rules, drops, lists: MoveLists::default() },
            kernel: kernel::compile(source, level),
            shortlist: Shortlist::of(source, level),
            table: ScoreTable::new(source.strategy.output_count()),
            largest: Vec::new(),
            best: Vec::new(),
        }
    }

    /// Adds the weights of the next member.
    pub fn add_member(&mut self, weights: &Arc<Transposed>) {
        self.kernel.add_member(weights);
    }

    /// The move at `index` among those of one of the last requests, which had this `position`.
    #[inline(always)]
    pub fn made(&self, request: usize, position: &Position, index: usize) -> Move {
        self.table.made(self.lister.moves(), request, position.piece, index)
    }

    /// Scores every move. Those that the player may not choose, or avoids, are [`AVOIDED`].
    pub fn choices(&mut self, requests: &[Request]) -> &ScoreTable {
        self.score(requests);
        if self.avoid_fatal {
            self.table.avoid_fatal_moves();
        }
        &self.table
    }

    /// The best move of each request. If a player has an output for each next piece and that is not
    /// in sight, the score is the mean of the best score for each.
    pub fn best(&mut self, requests: &[Request]) -> &[BestMove] {
        if let (Some(drops), None) = (&self.lister.drops, &self.shortlist)
            && self.kernel.best_drops(requests, drops, &mut self.best)
        {
            return &self.best;
        }
        self.score(requests);
        let mut best = std::mem::take(&mut self.best);
        best.clear();
        if let [scores] = &self.table.outputs[..] {
            kernel::first_largest_of_each(self.level, scores, &self.table.spans, &mut self.largest);
            let largest = self.table.spans.iter().zip(&self.largest);
            best.extend(largest.map(|(span, &index)| BestMove {
                index,
                bottom: self.table.bottoms[span.start + index] as u8,
                score: scores[span.start + index],
                avoided: self.avoid_fatal && self.table.overflows[span.start + index] != 0,
            }));
            // The highest score is seldom a fatal move's. In the loop above, this would slow the rest.
            for (request, best) in best.iter_mut().enumerate().filter(|(_, best)| best.avoided) {
                *best = self.best_by(request, self.table.scores(request, 0));
            }
        } else {
            let requests = requests.iter().enumerate();
            best.extend(requests.map(|(request, own)| self.best_by_outputs(request, own.position)));
        }
        self.best = best;
        &self.best
    }

    /// What the last call to [`Self::choices`] gave.
    pub(super) fn last_table(&self) -> &ScoreTable {
        &self.table
    }

    /// The move of what [`Self::best`] found for a request, which had this `piece` in hand.
    #[inline(always)]
    pub fn best_made(&self, request: usize, piece: Piece, best: &BestMove) -> Move {
        self.lister.moves().get(request, piece, best.index, best.bottom)
    }

    /// What the last call to [`Self::best`] gave.
    pub fn last_best(&self) -> &[BestMove] {
        &self.best
    }

    /// The move that lookahead would choose, where the kernel has a short cut to it.
    pub(super) fn best_of_pairs(&mut self, request: Request) -> Option<Move> {
        let (drops, Position { board, piece, .. }) =
            (self.lister.drops.as_ref()?, request.position);
        let index = self.kernel.best_of_pairs(request, drops)?;
        Some(Move::Lock(drops.of(*piece)[index].dropped_on(board)))
    }

    /// The moves of one request that are on the shortlist.
    pub(super) fn shortlisted_moves(&mut self, request: Request) -> Vec<ScoredMove> {
        self.score(&[request]);
        let mut moves = Vec::new();
        self.read_table(request.position, &mut moves);
        moves.retain(|scored| scored.score != AVOIDED);
        moves
    }

    /// Every move of one request, with a score even where it is off the shortlist.
    pub(super) fn all_moves(&mut self, request: Request, scored: &mut Vec<ScoredMove>) {
        let moves = self.lister.list(&[request]);
        self.kernel.score(&[request], moves, &mut self.table);
        self.shortlist.iter_mut().for_each(|shortlist| shortlist.draw_up(&[request], moves));
        self.read_table(request.position, scored);
        if let Some(shortlist) = &self.shortlist {
            scored.iter_mut().for_each(|each| each.shortlisted = false);
            shortlist.kept(0).iter().for_each(|&index| scored[index].shortlisted = true);
        }
    }

    /// Measures every move, and gives each batch to `receive`.
    pub fn measure(&mut self, requests: &[Request], receive: &mut dyn FnMut(MeasuredBatch)) {
        self.kernel.measure(requests, self.lister.list(requests), receive);
    }

    /// The moves at some `indices` of one of the last [choices](Self::choices), which had this
    /// `position`. Each comes with the whole numbers that it gave the scorer.
    pub fn chosen(
        &mut self,
        request: usize,
        position: &Position,
        indices: &[usize],
    ) -> SmallVec<[MeasuredMove; 2]> {
        let at_hand = |index: usize| match &self.shortlist {
            Some(shortlist) => {
                let place = shortlist.kept(request).iter().position(|&kept| kept == index)?;
                self.kernel.last_values(request, place)
            }
            None => self.kernel.last_values(request, index),
        };
        let made = |&index: &usize| self.made(request, position, index);
        let measured = |index| Some(MeasuredMove { made: made(index), inputs: at_hand(*index)? });
        if let Some(moves) = indices.iter().map(measured).collect() {
            return moves;
        }
        let moves: Vec<_> = indices.iter().map(made).collect();
        let inputs = self.inputs(Request::of(position), &moves);
        moves.into_iter().zip(inputs).map(|(made, inputs)| MeasuredMove { made, inputs }).collect()
    }

    /// The whole numbers that each of some `moves` gives the scorer.
    pub fn inputs(&mut self, request: Request, moves: &[Move]) -> Vec<Vec<i16>> {
        let (mut lists, mut inputs) = (MoveLists::default(), Vec::new());
        lists.push(|list| list.extend(moves));
        self.kernel.measure(&[request], Moves::Listed(&lists), &mut |batch| {
            let of_lane = |lane: usize| batch.values.iter().map(|plane| plane[lane]).collect();
            inputs.extend(batch.parts[0].lanes.clone().map(of_lane));
        });
        inputs
    }

    /// Every move of one of the requests that were last [scored](Self::score), by the first output.
    pub(super) fn moves_of(
        &self,
        request: usize,
        position: &Position,
        scored: &mut Vec<ScoredMove>,
    ) {
        let with_move = |(index, &score): (usize, &f32)| ScoredMove {
            made: self.made(request, position, index),
            score,
            shortlisted: score != AVOIDED,
        };
        scored.clear();
        scored.extend(self.table.scores(request, 0).iter().enumerate().map(with_move));
    }

    /// Scores every move. Those off the shortlist are [`AVOIDED`].
    pub(super) fn score(&mut self, requests: &[Request]) {
        let moves = self.lister.list(requests);
        match &mut self.shortlist {
            Some(shortlist) => shortlist.score(&mut *self.kernel, requests, moves, &mut self.table),
            None => self.kernel.score(requests, moves, &mut self.table),
        }
    }

    /// The moves of the only request that was scored.
    fn read_table(&self, position: &Position, scored: &mut Vec<ScoredMove>) {
        let with_move = |(index, &score): (usize, &f32)| ScoredMove {
            made: self.made(0, position, index),
            score,
            shortlisted: true,
        };
        scored.clear();
        if self.table.output_count() == 1 {
            scored.extend(self.table.scores(0, 0).iter().enumerate().map(with_move));
        } else {
            let scores = self.mean_scores(0, &position.next_pieces(&self.lister.rules));
            scored.extend(scores.iter().enumerate().map(with_move));
        }
    }

    #[inline(always)]
    fn avoids(&self, request: usize, index: usize) -> bool {
        self.avoid_fatal && self.table.is_fatal(request, index)
    }

    /// The first of a request's best moves by these scores, where any fatal move comes last.
    #[cold]
    fn best_by(&self, request: usize, scores: &[f32]) -> BestMove {
        BestMove::first_of(scores.len(), |index| BestMove {
            index,
            bottom: self.table.bottom(request, index),
            score: scores[index],
            avoided: self.avoids(request, index),
        })
    }

    fn best_by_outputs(&self, request: usize, position: &Position) -> BestMove {
        let previews = position.next_pieces(&self.lister.rules);
        let of_preview = |&(next, chance): &(Piece, f32)| {
            chance * self.best_by(request, self.table.scores(request, next as usize)).score
        };
        let score = previews.iter().map(of_preview).sum();
        BestMove { score, ..self.best_by(request, &self.mean_scores(request, &previews)) }
    }

    fn mean_scores(&self, request: usize, previews: &[(Piece, f32)]) -> Vec<f32> {
        let mut means = vec![0.0; self.table.spans[request].len()];
        for &(next, chance) in previews {
            for (mean, score) in means.iter_mut().zip(self.table.scores(request, next as usize)) {
                *mean += chance * score;
            }
        }
        means
    }
}
