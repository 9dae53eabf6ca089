//! A quick first pass that spares a large scorer the hopeless drops, which are most of them.

use std::{
    iter,
    ops::Range,
    sync::{Arc, LazyLock},
};

use super::{
    Model,
    kernel::{AVOIDED, KernelSource},
    largest::first_largest,
};
use crate::{
    features::{Batch, MAX_DROPS},
    game::Rules,
    lanes::{BATCH_LANES, Bits, FLOAT_LANES, Floats, compiled_for},
    scorer::{Transposed, VectorScorer},
};

/// The player that ranks the drops. Stored models depend on it, so it must never change.
static JUDGE: LazyLock<(Model, Arc<Transposed>)> = LazyLock::new(|| {
    let model = Model::builtin("dt-10").expect("it is built in");
    let weights = model.transposed();
    (model, weights)
});

/// More than the judge's scores ever differ by, so that fatal drops come last.
const FATAL_PENALTY: f32 = 1e6;

pub(super) struct Shortlist<B: Bits, const WIDTH: usize> {
    length: usize,
    /// Every drop of some positions, and the lanes of each position.
    pub batch: Batch<B, WIDTH>,
    pub lanes: Vec<Range<usize>>,
    judge: VectorScorer<B::Isa>,
    scores: [f32; BATCH_LANES + MAX_DROPS],
    /// For each position, a bit for each drop that is kept.
    pub kept: Vec<u64>,
}

/// The indices of the bits that are set, from the lowest.
#[inline(always)]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let index = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

impl<B: Bits, const WIDTH: usize> Shortlist<B, WIDTH> {
    pub fn new(isa: B::Isa, rules: &Rules, length: usize) -> Self {
        let source = KernelSource { rules, player: &JUDGE.0.player, weights: &JUDGE.1 };
        let (batch, judge, scores) = (source.batch(isa), source.scorer(isa), [0.0; _]);
        Self { length, batch, lanes: Vec::new(), judge, scores, kept: Vec::new() }
    }

    /// Puts the best drops of each position in `batch`, in their order, and their lanes in `lanes`.
    pub fn narrow(&mut self, batch: &mut Batch<B, WIDTH>, lanes: &mut Vec<Range<usize>>) {
        self.choose();
        batch.clear();
        lanes.clear();
        for (all, &kept) in self.lanes.iter().zip(&self.kept) {
            lanes.push(batch.push_from(&self.batch, ones(kept).map(|it| all.start + it)));
        }
    }

    /// Finds the drops to keep.
    pub fn choose(&mut self) {
        self.batch.measure();
        let isa = self.batch.isa;
        self.judge.score(self.batch.planes(), self.batch.lanes(), &mut self.scores);
        self.kept.clear();
        self.kept.resize(self.lanes.len(), 0);
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                for lane in self.batch.lanes().step_by(FLOAT_LANES) {
                    let fatal = Floats::of_whole(isa, self.batch.overflows(), lane);
                    let scores = &mut self.scores[lane..];
                    (Floats::load(isa, scores) - fatal * fatal.all(FATAL_PENALTY)).store(scores);
                }
                // Positions take turns, so that none waits for its own last choice.
                for _ in 0..self.length {
                    for (all, kept) in self.lanes.iter().zip(&mut self.kept) {
                        let scores = &mut self.scores[all.start..];
                        let best = first_largest::<_, WIDTH>(isa, scores, all.len());
                        (scores[best], *kept) = (AVOIDED, *kept | 1 << best);
                    }
                }
            },
        );
    }

    /// Given the scores of the kept drops, those of all drops, with [`AVOIDED`] for the rest.
    pub fn spread(&mut self, mut of_kept: impl Iterator<Item = f32>) -> Vec<&[f32]> {
        self.scores.fill(AVOIDED);
        for (all, &kept) in self.lanes.iter().zip(&self.kept) {
            for (index, score) in ones(kept).zip(&mut of_kept) {
                self.scores[all.start + index] = score;
            }
        }
        self.lanes.iter().map(|all| &self.scores[all.clone()]).collect()
    }
}
