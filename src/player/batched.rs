//! The drops of many positions in one size of lane: measured together, scored, and the best chosen.

use std::ops::Range;

use super::{
    kernel::{AVOIDED, BestMove, KernelSource, MeasuredMove, Pick, Receive},
    largest::first_largest,
    shortlist::{Shortlist, ones},
};
use crate::{
    features::{Batch, Drops, MAX_DROPS},
    game::{Move, Position},
    lanes::{BATCH_LANES, Bits, compiled_for},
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
    shortlist: Option<Box<Shortlist<B, WIDTH>>>,
}

/// A score for each lane of a batch, and slack for the last position to be read whole.
#[repr(align(64))]
pub(super) struct Scores(pub [f32; BATCH_LANES + MAX_DROPS]);

impl<B: Bits, const WIDTH: usize> BatchScorer<B, WIDTH> {
    pub fn new(isa: B::Isa, source: KernelSource) -> Self {
        let length = usize::from(source.player.shortlist);
        Self {
            isa,
            avoid_fatal: source.player.avoid_fatal,
            batch: source.batch(isa),
            waiting: Vec::new(),
            lanes: Vec::new(),
            scores: Box::new(Scores([0.0; _])),
            shortlist: (length > 0).then(|| Box::new(Shortlist::new(isa, source.rules, length))),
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
            if members.is_empty() {
                self.score(&mut scorers[0], self.batch.lanes());
            } else {
                // Features know no weights, so members share them. Each overwrites what the last
                // vector of the one before left in its lanes.
                for index in 0..self.lanes.len() {
                    let scorer = &mut scorers[members[self.waiting[done + index]]];
                    self.score(scorer, self.lanes[index].clone());
                }
            }
            self.choose(done, best);
            done += self.lanes.len();
        }
    }

    /// Measures the waiting positions.
    pub fn measure(&mut self, drops: &Drops, positions: &[&Position], receive: Receive) {
        let mut done = 0;
        while done < self.waiting.len() {
            place(&mut self.batch, &mut self.lanes, &self.waiting[done..], drops, positions);
            self.batch.measure();
            for (&position, lanes) in self.waiting[done..].iter().zip(&self.lanes) {
                receive(position, self.batch.planes(), lanes.clone());
            }
            done += self.lanes.len();
        }
    }

    /// Scores every drop of one position, and returns a bit for each that the player may choose.
    pub fn score_all(
        &mut self,
        drops: &Drops,
        scorer: &mut VectorScorer<B::Isa>,
        position: &Position,
    ) -> u64 {
        let positions = std::slice::from_ref(position);
        let kept = self.shortlist.as_mut().map_or(u64::MAX, |shortlist| {
            place(&mut shortlist.batch, &mut shortlist.lanes, &[0], drops, positions);
            shortlist.choose();
            shortlist.kept[0]
        });
        place(&mut self.batch, &mut self.lanes, &[0], drops, positions);
        self.batch.measure();
        self.score(scorer, self.batch.lanes());
        kept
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
        self.score(scorer, self.batch.lanes());
        for lane in self.batch.lanes().filter(|&lane| self.avoid_fatal && self.batch.is_fatal(lane))
        {
            self.scores.0[lane] = AVOIDED;
        }
        let picked = pick(&match &mut self.shortlist {
            Some(shortlist) => shortlist.spread(self.scores.0.iter().copied()),
            None => self.lanes.iter().map(|lanes| &self.scores.0[lanes.clone()]).collect(),
        });
        let measured = |(position, index): (usize, usize)| {
            let kept = self.shortlist.as_ref().map_or(u64::MAX, |it| it.kept[position]);
            let earlier = (kept & ((1 << index) - 1)).count_ones() as usize;
            let Position { board, piece, .. } = &positions[position];
            MeasuredMove {
                made: Move::Lock(drops.of(*piece)[index].dropped_on(board)),
                inputs: self.batch.inputs_of_lane(self.lanes[position].start + earlier),
            }
        };
        picked.into_iter().map(measured).collect()
    }

    /// Measures the drops that may be chosen, of as many waiting positions as fit from the `first`.
    fn fill(&mut self, first: usize, drops: &Drops, positions: &[impl AsRef<Position>]) {
        let waiting = &self.waiting[first..];
        if let Some(shortlist) = &mut self.shortlist {
            place(&mut shortlist.batch, &mut shortlist.lanes, waiting, drops, positions);
            shortlist.narrow(&mut self.batch, &mut self.lanes);
        } else {
            place(&mut self.batch, &mut self.lanes, waiting, drops, positions);
        }
        self.batch.measure();
    }

    #[inline(always)]
    fn score(&mut self, scorer: &mut VectorScorer<B::Isa>, lanes: Range<usize>) {
        scorer.score(self.batch.planes(), lanes.clone(), &mut self.scores.0[lanes.start..]);
    }

    /// Chooses for each position of the batch, of which the first was waiting at `first`.
    fn choose(&self, first: usize, best: &mut [BestMove]) {
        compiled_for(
            self.isa,
            #[inline(always)]
            move || {
                for (at, (&position, lanes)) in
                    self.waiting[first..].iter().zip(&self.lanes).enumerate()
                {
                    let scores = &self.scores.0[lanes.start..];
                    let mut index = first_largest::<_, WIDTH>(self.isa, scores, lanes.len());
                    let mut avoided = self.avoid_fatal && self.batch.is_fatal(lanes.start + index);
                    if avoided && let Some(safe) = self.best_safe(scores, lanes.clone()) {
                        (index, avoided) = (safe, false);
                    }
                    let y = self.batch.piece_bottom(lanes.start + index);
                    let score = scores[index];
                    if let Some(shortlist) = &self.shortlist {
                        index = ones(shortlist.kept[at]).nth(index).expect("a lane has a drop");
                    }
                    best[position] = BestMove { index, score, avoided, y };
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

/// Fills a batch with every drop of as many `waiting` positions as fit, and `lanes` with their lanes.
fn place<B: Bits, const WIDTH: usize>(
    batch: &mut Batch<B, WIDTH>,
    lanes: &mut Vec<Range<usize>>,
    waiting: &[usize],
    drops: &Drops,
    positions: &[impl AsRef<Position>],
) {
    batch.clear();
    lanes.clear();
    compiled_for(
        batch.isa,
        #[inline(always)]
        || {
            for &index in waiting {
                let Some(own) = batch.push(positions[index].as_ref(), drops) else { break };
                lanes.push(own);
            }
        },
    );
}
