//! From a kernel's scores to a move, with or without a look at the next piece and those after it.

use super::{
    LookaheadValue, Model, Output,
    expectimax::{Expectimax, Outlook},
    kernel::{BestMove, Kernel, ScoredMove},
    points::MoveCost,
};
use crate::game::{Move, Position, Rules};

/// It keeps its working memory, so that a move among seen pieces allocates nothing.
pub(super) struct Search {
    rules: Rules,
    lookahead: Option<LookaheadValue>,
    /// By lookahead, or by the scorer's outputs.
    sees_preview: bool,
    gives_costs: bool,
    avoid_fatal: bool,
    /// How many unseen pieces to look past, and how.
    unseen: u8,
    expectimax: Expectimax,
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
    /// Whether the value takes in unseen pieces too.
    pub searched: bool,
    standing: Standing,
}

impl Candidate {
    pub fn is_excluded(&self) -> bool {
        self.standing == Standing::Excluded
    }
}

/// Counts for more than any value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// Off the shortlist, or out of reach by the time that the player may use the preview.
    Excluded,
    Fatal,
    /// Leaves the next piece no move that is not fatal.
    Doomed,
    Safe,
}

impl Search {
    pub fn new(model: &Model) -> Self {
        let value =
            if model.player.sums_scores() { LookaheadValue::Summed } else { LookaheadValue::Last };
        Self {
            rules: model.game,
            sees_preview: model.player.sees_preview(),
            gives_costs: model.player.output == Output::LostPoints,
            lookahead: (model.player.lookahead > 0).then_some(value),
            unseen: model.player.search,
            expectimax: Expectimax::new(model.game, &model.player),
            avoid_fatal: model.player.avoid_fatal,
            positions: Vec::new(),
            best: Vec::new(),
            scored: Vec::new(),
            candidates: Vec::new(),
        }
    }

    pub fn sees_preview(&self) -> bool {
        self.sees_preview
    }

    /// The candidates of the last call to [`Self::weigh`].
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The move that [`Self::weigh`] would choose, by a quicker way if the kernel has one.
    pub fn choose(&mut self, kernel: &mut dyn Kernel, position: &Position) -> Move {
        if let (Some(value), Some((next, _)), 0) = (self.lookahead, position.next, self.unseen)
            && let Some(made) = kernel.best_with_next(position, next, value)
        {
            return made;
        }
        let chosen = self.weigh(kernel, position);
        self.candidates[chosen].made
    }

    /// Weighs every move of a position, and returns the index of the first that none beats.
    pub fn weigh(&mut self, kernel: &mut dyn Kernel, position: &Position) -> usize {
        let position = &Position { next: position.next.filter(|_| self.sees_preview), ..*position };
        let is_late = self.rules.delays_reaction() && position.next.is_some();
        let open = if is_late { self.best_opening(kernel, position) } else { Vec::new() };
        self.rate(kernel, position);
        for (candidate, _) in self.candidates.iter_mut().zip(open).filter(|(_, is_open)| !is_open) {
            candidate.standing = Standing::Excluded;
        }
        // Outputs for the next piece leave nothing to search without one.
        let lacks_piece = self.sees_preview && self.lookahead.is_none() && position.next.is_none();
        if self.unseen > 0
            && !lacks_piece
            && let Some(chosen) = self.look_past(kernel, position)
        {
            return chosen;
        }

        let rank = |index: usize| (self.candidates[index].standing, self.candidates[index].value);
        (1..self.candidates.len())
            .fold(0, |best, index| if rank(index) > rank(best) { index } else { best })
    }

    /// Finds the candidates, and their values by the pieces in sight.
    fn rate(&mut self, kernel: &mut dyn Kernel, position: &Position) {
        kernel.all(position, &mut self.scored, &mut self.positions);
        self.candidates.clear();
        self.candidates.extend(self.scored.iter().map(
            |&ScoredMove { made, fatal, score, shortlisted }| {
                let standing = match (shortlisted, fatal && self.avoid_fatal) {
                    (false, _) => Standing::Excluded,
                    (true, true) => Standing::Fatal,
                    (true, false) => Standing::Safe,
                };
                Candidate { made, fatal, score, value: score, searched: false, standing }
            },
        ));
        if let Some(value) = self.lookahead.filter(|_| position.next.is_some()) {
            self.look_ahead(kernel, position, value);
        }
    }

    /// Which moves stay open after the way to begin that does best over all previews, since the real
    /// one may not be used yet.
    fn best_opening(&mut self, kernel: &mut dyn Kernel, position: &Position) -> Vec<bool> {
        let mut moves = Vec::new();
        position.list_moves(&self.rules, &mut moves);
        let openings = position.openings(&self.rules, &moves);
        let mut prospects = vec![(0.0, 0.0); openings.len()];
        for next in position.chances(&self.rules) {
            self.rate(kernel, &Position { next: Some((next.piece, next.memory)), ..*position });
            for (open, (safety, value)) in openings.iter().zip(&mut prospects) {
                let left = self.candidates.iter().zip(open).filter(|(_, is_open)| **is_open);
                let ranks = left.map(|(it, _)| (it.standing, it.value));
                if let Some(best) =
                    ranks.reduce(|best, other| if other > best { other } else { best })
                {
                    *safety += next.chance * f64::from(best.0 as u8);
                    *value += next.chance * f64::from(best.1);
                }
            }
        }
        let better = |best: (_, _), other: (_, _)| if other.1 > best.1 { other } else { best };
        openings.into_iter().zip(prospects).reduce(better).map_or(Vec::new(), |(open, _)| open)
    }

    /// Searches on from the best few candidates, and returns the best of them. There is none if
    /// every move loses in sight.
    fn look_past(&mut self, kernel: &mut dyn Kernel, position: &Position) -> Option<usize> {
        let (expectimax, unseen, sees_next) =
            (self.expectimax, self.unseen, self.lookahead.and(position.next).is_some());
        let mut afters = self.positions.iter();
        let with_after = |(index, it): (usize, &Candidate)| {
            (index, *it, if it.fatal { None } else { afters.next() })
        };
        let mut beam: Vec<_> = self.candidates.iter().enumerate().map(with_after).collect();
        beam.retain(|(_, candidate, _)| candidate.standing == Standing::Safe);
        beam.sort_by(|a, b| (b.1.value + 0.0).total_cmp(&(a.1.value + 0.0)));

        let mut best: Option<(usize, Outlook)> = None;
        for (index, Candidate { made, score, .. }, after) in beam.into_iter().take(expectimax.beam)
        {
            let rest = |after: &Position| match sees_next {
                true => expectimax.best(kernel, after, unseen),
                false => expectimax.expect(kernel, after, unseen),
            };
            let outlook = match after {
                None => expectimax.fatal(score, unseen + u8::from(sees_next)),
                Some(after) => expectimax.follow((position, made, after), score, rest),
            };
            let candidate = &mut self.candidates[index];
            candidate.value = (outlook.value as f32).clamp(f32::MIN, f32::MAX);
            candidate.searched = true;
            best = best.filter(|&(_, best)| !outlook.beats(best)).or(Some((index, outlook)));
        }
        best.map(|(index, _)| index)
    }

    /// Takes the best placement of the next piece into each candidate's value.
    fn look_ahead(&mut self, kernel: &mut dyn Kernel, before: &Position, value: LookaheadValue) {
        for second in &mut self.positions {
            second.earlier_lines *= u8::from(value == LookaheadValue::Last && !self.gives_costs);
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
                if best.avoided || self.expectimax.is_blocked(position) {
                    candidate.standing = candidate.standing.min(Standing::Doomed);
                }
                if self.gives_costs {
                    let cost = MoveCost::between(&self.rules, before, candidate.made, position);
                    second = cost.carry * second - cost.own;
                }
            }
            candidate.value = match value {
                LookaheadValue::Summed => (candidate.score + second).clamp(f32::MIN, f32::MAX),
                LookaheadValue::Last => second,
            };
        }
    }
}
