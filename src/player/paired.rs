//! Lookahead on a stack where no pair of drops can end the game.
//!
//! All that counts then is each first drop's score and the best score after it, so the boards in
//! between never leave the lanes.

use super::{LookaheadValue, kernel::AVOIDED, largest::first_largest};
use crate::{
    features::{Batch, Drops, MAX_DROPS, Pairs},
    game::{Piece, Position},
    lanes::{BATCH_LANES, Bits, FLOAT_LANES, Floats, compiled_for},
    scorer::VectorScorer,
};

pub(super) struct PairScorer<B: Bits> {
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
    pub fn new(drops: &Drops) -> Self {
        let scores = Box::new(Scores { firsts: [0.0; _], seconds: [0.0; _] });
        Self { pairs: Pairs::new(drops), scores }
    }

    /// The index of the first drop of the highest value, or `None` if the stack is too high.
    pub fn best<const WIDTH: usize>(
        &mut self,
        batch: &mut Batch<B, WIDTH>,
        drops: &Drops,
        scorer: &mut VectorScorer<B::Isa>,
        position: &Position,
        next: Piece,
        value: LookaheadValue,
    ) -> Option<usize> {
        let (board, Scores { firsts, seconds }) = (&position.board, &mut *self.scores);
        // The second piece is placed as four rows, and must leave the top row of the lanes empty.
        let between = board.max_height() + position.piece.length();
        let top = between + next.length();
        if between + 4 > B::ROWS || top >= B::ROWS || top > board.height() {
            return None;
        }
        let isa = batch.isa;
        batch.clear();
        let count = compiled_for(
            isa,
            #[inline(always)]
            || batch.push(position, drops),
        )?
        .len();
        batch.measure();
        scorer.score(batch.planes(), batch.lanes(), firsts);

        let (period, repeats) =
            self.pairs.start(batch, [position.piece, next], value == LookaheadValue::Last);
        for first in (0..period * repeats).step_by(BATCH_LANES) {
            self.pairs.measure(batch, next, first);
            scorer.score(batch.planes(), batch.lanes(), &mut seconds[first..]);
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
                    if value == LookaheadValue::Summed {
                        best =
                            (Floats::load(isa, &firsts[lane..]) + best).clamp(f32::MIN, f32::MAX);
                    }
                    best.store(&mut firsts[lane..]);
                }
                first_largest::<_, WIDTH>(isa, firsts, count)
            },
        ))
    }
}
