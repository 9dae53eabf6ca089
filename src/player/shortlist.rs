//! A quick first pass that spares a large scorer the hopeless moves, which are most of them.

use std::sync::{Arc, LazyLock};

use smallvec::SmallVec;

use super::{
    Model,
    kernel::{self, AVOIDED, Kernel, KernelSource, MoveLists, Moves, Request, ScoreTable},
};
use crate::{lanes::Level, scorer::Transposed};

/// The player that ranks the moves. Stored models depend on it, so it must never change.
static JUDGE: LazyLock<(Model, Arc<Transposed>)> = LazyLock::new(|| {
    let model = Model::from_json(include_str!("../../models/dt-10.json")).expect("tests read it");
    let weights = model.transposed();
    (model, weights)
});

/// More than the judge's scores ever differ by, so that fatal moves come last.
const FATAL_PENALTY: f32 = 1e6;

pub(super) struct Shortlist {
    length: usize,
    level: Level,
    judge: Box<dyn Kernel>,
    judged: ScoreTable,
    /// For each request, the indices of the moves that are kept, from the best. A request with too
    /// few moves leaves its last places unused.
    kept: Vec<usize>,
    /// Working memory: each request's best move that is left, the kept moves, and their scores.
    best: Vec<usize>,
    lists: MoveLists,
    scored: ScoreTable,
}

impl Shortlist {
    /// There is none for a player that may choose any move.
    pub fn of(source: KernelSource, level: Level) -> Option<Self> {
        let length = source.strategy.shortlist?.get().into();
        let (model, weights) = &*JUDGE;
        Some(Self {
            length,
            level,
            judge: kernel::compile(
                KernelSource { strategy: &model.strategy, weights, ..source },
                level,
            ),
            judged: ScoreTable::new(1),
            kept: Vec::new(),
            best: Vec::new(),
            lists: MoveLists::default(),
            scored: ScoreTable::new(source.strategy.output_count()),
        })
    }

    /// Finds the moves to keep.
    pub fn draw_up(&mut self, requests: &[Request], moves: Moves) {
        let for_judge: SmallVec<[_; 8]> =
            requests.iter().map(|own| Request::of(own.position)).collect();
        self.judge.score(&for_judge, moves, &mut self.judged);
        let ScoreTable { spans, outputs, overflows, .. } = &mut self.judged;
        let scores = &mut outputs[0];
        self.level.run(
            #[inline(always)]
            || {
                for (score, &overflows) in scores.iter_mut().zip(&*overflows) {
                    *score -= f32::from(overflows) * FATAL_PENALTY;
                }
            },
        );
        self.kept.resize(requests.len() * self.length, 0);
        // Requests take turns, so that none waits for its own last choice.
        for place in 0..self.length {
            kernel::first_largest_of_each(self.level, scores, spans, &mut self.best);
            for (request, (span, &index)) in spans.iter().zip(&self.best).enumerate() {
                self.kept[request * self.length + place] = index;
                scores[span.start + index] = AVOIDED;
            }
        }
    }

    /// The indices of the moves of a request that the last [`Self::draw_up`] kept.
    pub fn kept(&self, request: usize) -> &[usize] {
        &self.kept[request * self.length..][..self.length.min(self.judged.spans[request].len())]
    }

    /// Has `kernel` score only the moves to keep. All others are [`AVOIDED`] in the `table`.
    pub fn score(
        &mut self,
        kernel: &mut dyn Kernel,
        requests: &[Request],
        moves: Moves,
        table: &mut ScoreTable,
    ) {
        self.draw_up(requests, moves);
        let mut lists = std::mem::take(&mut self.lists);
        lists.clear();
        for (request, Request { position, .. }) in requests.iter().enumerate() {
            let kept = self.kept(request).iter();
            lists.push(|list| {
                list.extend(
                    kept.map(|&index| self.judged.made(moves, request, position.piece, index)),
                )
            });
        }
        kernel.score(requests, Moves::Listed(&lists), &mut self.scored);
        self.lists = lists;

        table.avoid_all_of(&self.judged);
        for (output, scores) in table.outputs.iter_mut().enumerate() {
            for (request, span) in table.spans.iter().enumerate() {
                for (&index, &score) in
                    self.kept(request).iter().zip(self.scored.scores(request, output))
                {
                    scores[span.start + index] = score;
                }
            }
        }
    }
}
