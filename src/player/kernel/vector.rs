//! The kernel: features, then the scorer, then what the rules add to a score.

use std::sync::Arc;

use super::{
    largest::first_largest,
    packer::{MeasuredBatch, Packer},
    paired::PairScorer,
    request::{KernelSource, Moves, Request},
    table::{BestMove, ScoreTable},
};
use crate::{
    features::{Batch, Drops, MAX_DROPS},
    game::Ruleset,
    lanes::{BATCH_LANES, Bits, Bits32, FLOAT_LANES, Floats, Isa, WithIsa, compiled_for},
    player::meaning::{Meaning, Pricing},
    scorer::{Feed, Transposed, VectorScorer},
};

/// A model compiled for one instruction set. More *members* may join it, which differ from the
/// first in their weights alone.
pub(crate) trait Kernel: Send {
    fn add_member(&mut self, weights: &Arc<Transposed>);
    /// Measures the moves of the requests, and gives each batch to `receive`.
    fn measure(
        &mut self,
        requests: &[Request],
        moves: Moves,
        receive: &mut dyn FnMut(MeasuredBatch),
    );
    /// Scores them, in place of all that was in the table.
    fn score(&mut self, requests: &[Request], moves: Moves, table: &mut ScoreTable);
    /// Finds the best drop of each request within its batch, which spares a table. Returns whether
    /// it could: a move must have one score, and no price.
    fn best_drops(&mut self, requests: &[Request], drops: &Drops, best: &mut Vec<BestMove>)
    -> bool;
    /// The whole numbers that a move of the last requests gave the scorer, if they are still at hand.
    fn last_values(&self, request: usize, index: usize) -> Option<Vec<i16>>;
    /// The index of the drop that lookahead would choose, where there is a short cut to it.
    fn best_of_pairs(&mut self, request: Request, drops: &Drops) -> Option<usize>;
}

impl WithIsa for KernelSource<'_> {
    type Output = Box<dyn Kernel>;

    fn run<Low: Bits, const WIDTH: usize>(self, isa: Low::Isa) -> Box<dyn Kernel> {
        if usize::from(self.rules.width) == WIDTH {
            Box::new(VectorKernel::<Low, WIDTH>::new(isa, self))
        } else {
            Box::new(VectorKernel::<Low, 0>::new(isa, self))
        }
    }
}

struct VectorKernel<Low: Bits, const WIDTH: usize> {
    packers: Packers<Low, WIDTH>,
    members: Members<Low::Isa>,
    low_pairs: Option<PairScorer<Low>>,
    tall_pairs: Option<PairScorer<Bits32<Low::Isa>>>,
}

/// Low stacks go through lanes of the kind `Low`, and the rest through 32-bit lanes.
struct Packers<Low: Bits, const WIDTH: usize> {
    low: Packer<Low, WIDTH>,
    tall: Packer<Bits32<Low::Isa>, WIDTH>,
    /// Working memory: each request's group, and the requests by their groups.
    groups: Vec<u8>,
    sorted: Vec<u32>,
}

/// Pieces have one, two or four rotations. Like pieces go together, so that the loop over a piece's
/// vectors is guessed well.
const KINDS_OF_PIECE: u8 = 3;

/// All that turns measured moves into scores.
struct Members<S: Isa> {
    isa: S,
    rules: Ruleset,
    meaning: Meaning,
    feed: Feed,
    scorers: Vec<VectorScorer<S>>,
    avoid_fatal: bool,
    /// Working memory for [`Kernel::best_drops`], where that can be used.
    scores: Option<Box<BatchScores>>,
}

/// A score for each lane of a batch, and slack for the last position to be read whole.
#[repr(align(64))]
struct BatchScores([f32; BATCH_LANES + MAX_DROPS]);

impl<Low: Bits, const WIDTH: usize> VectorKernel<Low, WIDTH> {
    fn new(isa: Low::Isa, source: KernelSource) -> Self {
        let KernelSource { rules, strategy, weights } = source;
        let feed = strategy.feed(rules);
        let scorers = vec![VectorScorer::new(isa, weights, &feed)];
        let has_plain_scores = strategy.output_count() == 1 && !strategy.meaning.is_priced();
        let (low, tall) = (Packer::new(isa, source), Packer::new(isa, source));
        Self {
            low_pairs: PairScorer::new(source, &low.batch),
            tall_pairs: PairScorer::new(source, &tall.batch),
            packers: Packers { low, tall, groups: Vec::new(), sorted: Vec::new() },
            members: Members {
                isa,
                rules: rules.parts(),
                meaning: strategy.meaning,
                feed,
                scorers,
                avoid_fatal: strategy.avoid_fatal,
                scores: has_plain_scores.then(|| Box::new(BatchScores([0.0; _]))),
            },
        }
    }
}

impl<Low: Bits, const WIDTH: usize> Kernel for VectorKernel<Low, WIDTH> {
    fn add_member(&mut self, weights: &Arc<Transposed>) {
        let members = &mut self.members;
        members.scorers.push(VectorScorer::new(members.isa, weights, &members.feed));
    }

    fn measure(
        &mut self,
        requests: &[Request],
        moves: Moves,
        receive: &mut dyn FnMut(MeasuredBatch),
    ) {
        self.packers.measure(requests, moves, receive);
    }

    fn score(&mut self, requests: &[Request], moves: Moves, table: &mut ScoreTable) {
        table.spans.resize(requests.len(), 0..0);
        let mut start = 0;
        self.packers.measure(requests, moves, &mut |batch| {
            // A batch whose last list goes on is full, so no gap comes into a list.
            start +=
                self.members.score(requests, batch, table, start).next_multiple_of(FLOAT_LANES);
        });
    }

    fn best_drops(
        &mut self,
        requests: &[Request],
        drops: &Drops,
        best: &mut Vec<BestMove>,
    ) -> bool {
        let Members { isa, scorers, avoid_fatal, scores: Some(scores), .. } = &mut self.members
        else {
            return false;
        };
        best.resize(requests.len(), BestMove::default());
        self.packers.measure(requests, Moves::Drops(drops), &mut |batch| {
            for (member, lanes) in batch.members() {
                scorers[member].score(batch.values, lanes.clone(), &mut scores.0[lanes.start..]);
            }
            choose(*isa, batch, scores, *avoid_fatal, best);
        });
        true
    }

    fn last_values(&self, request: usize, index: usize) -> Option<Vec<i16>> {
        let Packers { low, tall, .. } = &self.packers;
        low.last_values(request, index).or_else(|| tall.last_values(request, index))
    }

    fn best_of_pairs(&mut self, request: Request, drops: &Drops) -> Option<usize> {
        let scorer = &mut self.members.scorers[request.member as usize];
        let Packers { low, tall, .. } = &mut self.packers;
        let found = self.low_pairs.as_mut()?.best(&mut low.batch, drops, scorer, request.origin());
        found.or_else(|| {
            self.tall_pairs.as_mut()?.best(&mut tall.batch, drops, scorer, request.origin())
        })
    }
}

impl<Low: Bits, const WIDTH: usize> Packers<Low, WIDTH> {
    fn measure(
        &mut self,
        requests: &[Request],
        moves: Moves,
        receive: &mut dyn FnMut(MeasuredBatch),
    ) {
        let group = |Request { position, .. }: &Request| {
            let is_tall = !Batch::<Low, WIDTH>::holds(&position.board);
            position.piece.distinct_rotations() / 2 + KINDS_OF_PIECE * u8::from(is_tall)
        };
        self.groups.clear();
        self.groups.extend(requests.iter().map(group));

        // A pass for each group, since a branch on the group would guess badly.
        self.sorted.resize(requests.len() + 1, 0);
        let (groups, sorted, mut count, mut low) = (&self.groups[..], &mut self.sorted[..], 0, 0);
        for wanted in 0..2 * KINDS_OF_PIECE {
            if count < requests.len() {
                for (index, &group) in (0..).zip(groups) {
                    sorted[count] = index;
                    count += usize::from(group == wanted);
                }
            }
            low = if wanted < KINDS_OF_PIECE { count } else { low };
        }
        self.low.measure(requests, &sorted[..low], moves, receive);
        self.tall.measure(requests, &sorted[low..count], moves, receive);
    }
}

impl<S: Isa> Members<S> {
    /// Scores a batch into the table from `start` on, and returns the number of its moves.
    fn score(
        &mut self,
        requests: &[Request],
        batch: MeasuredBatch,
        table: &mut ScoreTable,
        start: usize,
    ) -> usize {
        let count = batch.parts.last().map_or(0, |part| part.lanes.end);
        table.grow(start + count);
        table.overflows[start..][..count].copy_from_slice(&batch.overflows[..count]);
        table.bottoms[start..][..count].copy_from_slice(&batch.bottoms[..count]);
        for part in batch.parts {
            table.spans[part.request] =
                start + part.lanes.start - part.first_move..start + part.lanes.end;
        }

        for (member, lanes) in batch.members() {
            let scorer = &mut self.scorers[member];
            match &mut table.outputs[..] {
                [only] => {
                    scorer.score(batch.values, lanes.clone(), &mut only[start + lanes.start..])
                }
                outputs => scorer.score_each(batch.values, lanes, outputs, start),
            }
        }
        if let Some(price) = self.meaning.pricing() {
            self.add_prices(price, requests, batch, &mut table.outputs, start);
        }
        count
    }

    /// Turns each output, which judges a board, into the whole worth of its move.
    fn add_prices(
        &self,
        price: Pricing,
        requests: &[Request],
        batch: MeasuredBatch,
        outputs: &mut [Vec<f32>],
        start: usize,
    ) {
        let (mut owns, mut carries, mut count) = ([0.0; BATCH_LANES], [0.0; BATCH_LANES], 0);
        for part in batch.parts {
            batch.clears.for_each(part.lanes.clone(), |lanes, clear| {
                let worth = price(&self.rules, requests[part.request].position, clear);
                owns[lanes.clone()].fill(worth.own);
                carries[lanes].fill(worth.carry);
            });
            count = part.lanes.end;
        }
        let (isa, meaning) = (self.isa, self.meaning);
        compiled_for(
            isa,
            #[inline(always)]
            || {
                for lane in (0..count).step_by(FLOAT_LANES) {
                    let own = Floats::load(isa, &owns[lane..]);
                    let carry = Floats::load(isa, &carries[lane..]);
                    for scores in &mut *outputs {
                        let scores = &mut scores[start + lane..];
                        (own + carry * meaning.of_board(Floats::load(isa, scores))).store(scores);
                    }
                }
            },
        );
    }
}

/// Finds the best move of each request of a batch, which holds all their moves.
fn choose<S: Isa>(
    isa: S,
    batch: MeasuredBatch,
    scores: &BatchScores,
    avoid_fatal: bool,
    best: &mut [BestMove],
) {
    compiled_for(
        isa,
        #[inline(always)]
        move || {
            let scored = |first: usize, index: usize| BestMove {
                index,
                bottom: batch.bottoms[first + index] as u8,
                score: scores.0[first + index],
                avoided: avoid_fatal & (batch.overflows[first + index] != 0),
            };
            for part in batch.parts {
                // The limit changes nothing, but spares every load its bounds check.
                let (first, count) = (part.lanes.start.min(BATCH_LANES), part.lanes.len());
                let best = &mut best[part.request];
                *best = scored(first, first_largest(isa, &scores.0[first..], count));
                if best.avoided {
                    *best = BestMove::first_of(count, |index| scored(first, index));
                }
            }
        },
    );
}
