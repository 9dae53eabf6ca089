//! The drops of many positions in one size of lane: measured together, scored, and the best chosen.

use std::ops::Range;

use super::{
    kernel::{AVOIDED, BestMove, KernelSource, MeasuredMove, Pick, Receive},
    largest::{WINDOW, first_largest},
};
use crate::{
    features::{BATCH_LANES, Batch, Drops, Planes},
    game::{Move, Position},
    lanes::{Bits, LANES, compiled_for},
    scorer::VectorScorer,
};

pub(super) struct BatchScorer<B: Bits, const WIDTH: usize> {
    pub isa: B::Isa,
    avoid_fatal: bool,
    pub batch: Batch<B, WIDTH>,
    /// The positions that are to be scored in this size of lane.
    pub waiting: Vec<usize>,
    /// The lanes of each position in the batch.
    lanes: Vec<Range<usize>>,
    pub scores: Box<Scores>,
}

/// The most positions in a batch. Only the narrowest boards would fit more.
const POSITIONS: usize = 40;

/// A score for each lane of a batch, a gap for each position, and slack for a window at the end.
#[repr(align(64))]
pub(super) struct Scores(pub [f32; BATCH_LANES + POSITIONS * LANES + WINDOW]);

impl<B: Bits, const WIDTH: usize> BatchScorer<B, WIDTH> {
    pub fn new(isa: B::Isa, source: KernelSource) -> Self {
        Self {
            isa,
            avoid_fatal: source.player.avoid_fatal,
            batch: source.batch(isa),
            waiting: Vec::with_capacity(WINDOW),
            lanes: Vec::with_capacity(POSITIONS),
            scores: Box::new(Scores([0.0; _])),
        }
    }

    /// Each waiting position has the scorer that `members` names, or the first if that is empty.
    pub fn best(
        &mut self,
        drops: &Drops,
        scorers: &mut [VectorScorer<B::Isa>],
        positions: &[impl AsRef<Position>],
        members: &[usize],
        best: &mut [BestMove],
    ) {
        let mut done = 0;
        while done < self.waiting.len() {
            self.fill(done, drops, positions);
            self.batch.measure();
            let mut gap = 0;
            if members.is_empty() {
                self.score(&mut scorers[0], 0..self.lanes[self.lanes.len() - 1].end, 0);
            } else {
                // Features know no weights, so members share them. A vector that lies across two
                // positions is scored by both, and a gap after each position makes room for that.
                gap = LANES;
                for index in 0..self.lanes.len() {
                    let scorer = &mut scorers[members[self.waiting[done + index]]];
                    self.score(scorer, self.lanes[index].clone(), index * gap);
                }
            }
            self.choose(done, gap, best);
            done += self.lanes.len();
        }
    }

    /// Measures the waiting positions.
    pub fn measure(&mut self, drops: &Drops, positions: &[&Position], receive: Receive) {
        let (mut done, mut planes) = (0, Planes::new());
        while done < self.waiting.len() {
            self.fill(done, drops, positions);
            self.batch.measure();
            self.batch.unload(&mut planes);
            for (&position, lanes) in self.waiting[done..].iter().zip(&self.lanes) {
                receive(position, &planes, lanes.clone());
            }
            done += self.lanes.len();
        }
    }

    /// The drops of all seven pieces fit in one batch, even on the widest board.
    pub fn pick(
        &mut self,
        drops: &Drops,
        scorer: &mut VectorScorer<B::Isa>,
        positions: &[Position],
        pick: Pick,
    ) -> Vec<MeasuredMove> {
        self.waiting.clear();
        self.waiting.extend(0..positions.len());
        self.fill(0, drops, positions);
        self.batch.measure();
        let all = 0..self.lanes[positions.len() - 1].end;
        self.score(scorer, all.clone(), 0);
        for lane in all.filter(|&lane| self.avoid_fatal && self.batch.is_fatal(lane)) {
            self.scores.0[lane] = AVOIDED;
        }
        let scores = self.lanes.iter().map(|lanes| &self.scores.0[lanes.clone()]);
        let measured = |(position, index): (usize, usize)| {
            let Position { board, piece, .. } = &positions[position];
            MeasuredMove {
                made: Move::Lock(drops.of(*piece)[index].dropped_on(board)),
                inputs: self.batch.inputs_of_lane(self.lanes[position].start + index),
            }
        };
        pick(&scores.collect::<Vec<_>>()).into_iter().map(measured).collect()
    }

    /// Fills the batch with as many waiting positions as fit, from the `first`.
    fn fill(&mut self, first: usize, drops: &Drops, positions: &[impl AsRef<Position>]) {
        self.batch.clear();
        self.lanes.clear();
        compiled_for(
            self.isa,
            #[inline(always)]
            || {
                for &index in self.waiting[first..].iter().take(POSITIONS) {
                    let Some(lanes) = self.batch.push(positions[index].as_ref(), drops) else {
                        break;
                    };
                    self.lanes.push(lanes);
                }
            },
        );
    }

    /// Scores the vectors that hold these lanes, into places that are `shift` further on.
    #[inline(always)]
    fn score(&mut self, scorer: &mut VectorScorer<B::Isa>, lanes: Range<usize>, shift: usize) {
        let (first, end) = (lanes.start / LANES, lanes.end.div_ceil(LANES));
        let (inputs, stride) = self.batch.inputs(first);
        scorer.score(
            inputs,
            stride,
            &mut self.scores.0[first * LANES + shift..end * LANES + shift],
        );
    }

    /// Chooses for each position of the batch, of which the first was waiting at `first`.
    fn choose(&self, first: usize, gap: usize, best: &mut [BestMove]) {
        compiled_for(
            self.isa,
            #[inline(always)]
            move || {
                let mut shift = 0;
                for (&position, lanes) in self.waiting[first..].iter().zip(&self.lanes) {
                    let scores = &self.scores.0[lanes.start + shift..];
                    let mut index = first_largest::<_, WIDTH>(self.isa, scores, lanes.len());
                    let mut avoided = self.avoid_fatal && self.batch.is_fatal(lanes.start + index);
                    if avoided && let Some(safe) = self.best_safe(scores, lanes.clone()) {
                        (index, avoided) = (safe, false);
                    }
                    let y = self.batch.piece_bottom(lanes.start + index);
                    best[position] = BestMove { index, score: scores[index], avoided, y };
                    shift += gap;
                }
            },
        );
    }

    /// The first of the best drops that are not fatal.
    #[cold]
    fn best_safe(&self, scores: &[f32], lanes: Range<usize>) -> Option<usize> {
        let safe = (0..lanes.len()).filter(|index| !self.batch.is_fatal(lanes.start + index));
        safe.reduce(|best, index| if scores[index] > scores[best] { index } else { best })
    }
}
