//! Lookahead on a stack where no pair of drops can end the game.
//!
//! All that counts then is each first drop's score and the best score after it, so the boards in
//! between never leave the lanes.

use std::iter;

use super::{largest::first_largest, request::KernelSource, table::AVOIDED};
use crate::{
    features::{Batch, Drops, MAX_DROPS, Measured, Origin, Pairs},
    lanes::{BATCH_LANES, Bits, FLOAT_LANES, Floats, compiled_for},
    player::{LookaheadValue, strategy::Preview},
    scorer::VectorScorer,
};

pub(super) struct PairScorer<B: Bits> {
    combined: LookaheadValue,
    pairs: Pairs<B>,
    scores: Box<Scores>,
}

#[repr(align(64))]
struct Scores {
    /// The score of each first drop, and later its value.
    firsts: [f32; MAX_DROPS],
    /// The score of each pair's second drop, and slack for a vector that starts in the last.
    seconds: [f32; MAX_DROPS * MAX_DROPS + FLOAT_LANES],
}

impl<B: Bits> PairScorer<B> {
    /// There is none unless the boards alone decide the player's lookahead.
    pub fn new<const WIDTH: usize>(source: KernelSource, batch: &Batch<B, WIDTH>) -> Option<Self> {
        let KernelSource { rules, strategy, .. } = source;
        let combined = strategy.meaning.scores_along_line()?;
        let parts = rules.parts();
        let tries_all_pairs = parts.has_only_drops()
            && parts.exchange.is_none()
            && strategy.preview == Preview::Placed
            && strategy.unseen.is_none()
            && strategy.shortlist.is_none();
        let stays_in_lanes = strategy.measured == Measured::AfterClear && !batch.reads_counters();
        (tries_all_pairs && stays_in_lanes).then(|| Self {
            combined,
            pairs: Pairs::new(&Drops::new(rules.width)),
            scores: Box::new(Scores { firsts: [0.0; _], seconds: [0.0; _] }),
        })
    }

    /// The index of the first drop of the highest value, or `None` if the stack is too high or no
    /// preview is in sight.
    pub fn best<const WIDTH: usize>(
        &mut self,
        batch: &mut Batch<B, WIDTH>,
        drops: &Drops,
        scorer: &mut VectorScorer<B::Isa>,
        origin: Origin,
    ) -> Option<usize> {
        let position = origin.position;
        let (next, combined) = (position.queue.first()?, self.combined);
        let (board, Scores { firsts, seconds }) = (&position.board, &mut *self.scores);
        // The second piece is placed as four rows, and must leave the top row of the lanes empty.
        let between = board.max_height() + position.piece.length();
        let top = between + next.length();
        if between + 4 > B::ROWS || top >= B::ROWS || top > board.height() {
            return None;
        }
        let isa = batch.isa;
        batch.start(board.height());
        let lanes = compiled_for(
            isa,
            #[inline(always)]
            || batch.push_drops(origin, drops),
        )?;
        let count = lanes.len();
        batch.measure(iter::once((lanes, origin)));
        scorer.score(batch.values(), batch.lanes(), firsts);

        let (period, repeats) =
            self.pairs.start(batch, [position.piece, next], combined == LookaheadValue::Last);
        for first in (0..period * repeats).step_by(BATCH_LANES) {
            self.pairs.measure(batch, next, first);
            scorer.score(batch.values(), batch.lanes(), &mut seconds[first..]);
        }
        Some(compiled_for(
            isa,
            #[inline(always)]
            move || {
                for lane in (0..count).step_by(FLOAT_LANES) {
                    let mut best = Floats::splat(isa, AVOIDED);
                    for repeat in 0..repeats {
                        best = best.max(Floats::load(isa, &seconds[repeat * period + lane..]));
                    }
                    if combined == LookaheadValue::Summed {
                        best =
                            (Floats::load(isa, &firsts[lane..]) + best).clamp(f32::MIN, f32::MAX);
                    }
                    best.store(&mut firsts[lane..]);
                }
                first_largest(isa, firsts, count)
            },
        ))
    }
}
