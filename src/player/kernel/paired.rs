//! Lookahead where all that counts is each first drop's score and the best score after it, so that the
//! boards in between never leave the lanes.
//!
//! That holds if no pair of drops can end the game, or if the player avoids those that do and has
//! another.

use std::iter;

use super::{
    largest::first_largest,
    request::KernelSource,
    table::{AVOIDED, avoid},
};
use crate::{
    features::{Batch, Drops, MAX_DROPS, Measured, Origin, Pairs},
    game::TopOut,
    lanes::{BATCH_LANES, Bits, FLOAT_LANES, Floats, compiled_for},
    player::{LookaheadValue, strategy::Preview},
    scorer::VectorScorer,
};

pub(super) struct PairScorer<B: Bits> {
    combined: LookaheadValue,
    /// Whether any piece that reaches past the top is fatal and avoided, and no other is.
    avoids_the_top: bool,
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
            avoids_the_top: strategy.avoid_fatal && rules.top_out == TopOut::Overflow,
            pairs: Pairs::new(batch.isa, &Drops::new(rules.width)),
            scores: Box::new(Scores { firsts: [0.0; _], seconds: [0.0; _] }),
        })
    }

    /// The index of the first drop of the highest value, or `None` if the stack is too high for this
    /// way or no preview is in sight.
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
        let may_overflow = top > board.height();
        if between + 4 > B::ROWS || top >= B::ROWS || may_overflow && !self.avoids_the_top {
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
        let overflows: [i16; MAX_DROPS] =
            *batch.overflows().first_chunk().expect("a batch holds all the drops of a piece");

        let (period, repeats) =
            self.pairs.start(batch, [position.piece, next], combined == LookaheadValue::Last);
        for first in (0..period * repeats).step_by(BATCH_LANES) {
            self.pairs.measure(batch, next, first);
            scorer.score(batch.values(), batch.lanes(), &mut seconds[first..]);
            if may_overflow {
                batch.mark_pieces_past_top();
                let scores = &mut seconds[first..][..batch.lanes().end];
                compiled_for(
                    isa,
                    #[inline(always)]
                    || avoid(scores, batch.overflows()),
                );
            }
        }
        compiled_for(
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
                if !may_overflow {
                    return Some(first_largest(isa, firsts, count));
                }
                avoid(firsts, &overflows);
                // Where every pair is fatal, more than the scores counts.
                Some(first_largest(isa, firsts, count)).filter(|&best| firsts[best] > f32::MIN)
            },
        )
    }
}
