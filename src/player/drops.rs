//! The kernel for straight drops, where the drops of many positions share vectors.

use std::ops::Range;

use super::kernel::{AVOIDED, BestMove, Kernel, KernelSource, Pick, ScoredMove};
use crate::{
    features::{BATCH_LANES, Batch, Drops},
    game::{Game, Move, Position, TopOut},
    lanes::{Bits, Bits16, Bits32, Floats, Isa, LANES, compiled_for},
    scorer::VectorScorer,
};

/// Low stacks go through 16-bit lanes, and the rest through 32-bit lanes.
pub(super) struct DropKernel<S: Isa, const WIDTH: usize> {
    top_out: TopOut,
    drops: Drops,
    scorer: VectorScorer<S>,
    /// Working memory: the tall and the low positions, by their number of drops.
    sorted: [[Vec<usize>; 3]; 2],
    low: BatchScorer<Bits16<S>, WIDTH>,
    tall: BatchScorer<Bits32<S>, WIDTH>,
}

impl<S: Isa, const WIDTH: usize> DropKernel<S, WIDTH> {
    pub fn new(isa: S, source: KernelSource) -> Self {
        let rules = source.rules;
        Self {
            top_out: rules.top_out,
            drops: Drops::new(rules.width),
            scorer: source.scorer(isa),
            sorted: Default::default(),
            low: BatchScorer::new(isa, source),
            tall: BatchScorer::new(isa, source),
        }
    }

    fn is_low(position: &Position) -> bool {
        Batch::<Bits16<S>, WIDTH>::holds(&position.board)
    }

    fn best_of(&mut self, positions: &[impl AsRef<Position>], best: &mut [BestMove]) {
        // Pieces with as many drops go together, so that the loop over a piece's vectors is guessed well.
        for (index, position) in positions.iter().map(AsRef::as_ref).enumerate() {
            let size = usize::from(position.piece.distinct_rotations() / 2);
            self.sorted[usize::from(Self::is_low(position))][size].push(index);
        }
        for (waiting, sorted) in
            [&mut self.tall.waiting, &mut self.low.waiting].into_iter().zip(&mut self.sorted)
        {
            waiting.clear();
            sorted.iter_mut().for_each(|positions| waiting.append(positions));
        }
        self.low.best(&self.drops, &mut self.scorer, positions, best);
        self.tall.best(&self.drops, &mut self.scorer, positions, best);
    }
}

impl<S: Isa, const WIDTH: usize> Kernel for DropKernel<S, WIDTH> {
    fn best(&mut self, positions: &[Position], best: &mut [BestMove]) {
        self.best_of(positions, best);
    }

    fn advance(&mut self, games: &mut [Game], best: &mut [BestMove]) {
        self.best_of(games, best);
        compiled_for(
            self.low.isa,
            #[inline(always)]
            || {
                for (game, best) in games.iter_mut().zip(best) {
                    let drop = self.drops.of(game.piece())[best.index];
                    game.play_unchecked(Move::Lock(drop.dropped_on(game.board())));
                }
            },
        );
    }

    fn all(&mut self, position: &Position, all: &mut Vec<ScoredMove>, seconds: &mut Vec<Position>) {
        self.best(std::slice::from_ref(position), &mut [BestMove::default()]);
        let scores = if Self::is_low(position) { &self.low.scores } else { &self.tall.scores };
        let drops = self.drops.of(position.piece);
        all.clear();
        // Copied ahead and locked in place: reading a board that was just written stalls the processor.
        seconds.clear();
        seconds.resize(drops.len(), *position);
        compiled_for(
            self.low.isa,
            #[inline(always)]
            || {
                for ((drop, &score), second) in drops.iter().zip(&scores.plain).zip(&mut *seconds) {
                    let placement = drop.dropped_on(&position.board);
                    let lock = second.board.lock(placement, self.top_out);
                    second.earlier_lines = lock.lines;
                    all.push(ScoredMove {
                        made: Move::Lock(placement),
                        fatal: lock.overflowed,
                        score,
                    });
                }
            },
        );
        let mut fatal = all.iter().map(|scored| scored.fatal);
        seconds.retain(|_| fatal.next() == Some(false));
    }

    fn inputs(&mut self, position: &Position) -> Vec<Vec<i16>> {
        self.best(std::slice::from_ref(position), &mut [BestMove::default()]);
        let of_lane = |lane| match Self::is_low(position) {
            true => self.low.batch.inputs_of_lane(lane),
            false => self.tall.batch.inputs_of_lane(lane),
        };
        (0..self.drops.of(position.piece).len()).map(of_lane).collect()
    }

    fn pick(&mut self, positions: &[Position], pick: Pick, inputs: &mut Vec<i16>) -> Option<Move> {
        let (position, index) = match Self::is_low(positions.first()?) {
            true => self.low.pick(&self.drops, &mut self.scorer, positions, pick, inputs),
            false => self.tall.pick(&self.drops, &mut self.scorer, positions, pick, inputs),
        }?;
        let Position { board, piece, .. } = &positions[position];
        Some(Move::Lock(self.drops.of(*piece)[index].dropped_on(board)))
    }
}

/// The most drops of a piece on the widest board, in whole vectors.
const WINDOW: usize = 4 * LANES;

/// The work on one size of lane.
struct BatchScorer<B: Bits, const WIDTH: usize> {
    isa: B::Isa,
    avoid_fatal: bool,
    batch: Batch<B, WIDTH>,
    /// The positions that are to be scored in this size of lane.
    waiting: Vec<usize>,
    /// The lanes of each position in the batch.
    lanes: Vec<Range<usize>>,
    scores: Box<Scores>,
}

/// A score for each lane of a batch, and slack for a window that starts in the last.
#[repr(align(64))]
struct Scores {
    plain: [f32; BATCH_LANES + WINDOW],
    /// The same, with [`AVOIDED`] for the drops to avoid.
    ranked: [f32; BATCH_LANES + WINDOW],
}

impl<B: Bits, const WIDTH: usize> BatchScorer<B, WIDTH> {
    fn new(isa: B::Isa, source: KernelSource) -> Self {
        Self {
            isa,
            avoid_fatal: source.player.avoid_fatal,
            batch: source.batch(isa),
            waiting: Vec::with_capacity(WINDOW),
            lanes: Vec::with_capacity(BATCH_LANES),
            scores: Box::new(Scores { plain: [0.0; _], ranked: [0.0; _] }),
        }
    }

    fn best(
        &mut self,
        drops: &Drops,
        scorer: &mut VectorScorer<B::Isa>,
        positions: &[impl AsRef<Position>],
        best: &mut [BestMove],
    ) {
        let mut done = 0;
        while done < self.waiting.len() {
            self.fill(done, drops, positions);
            self.batch.measure();
            self.score(scorer);
            self.choose(done, best);
            done += self.lanes.len();
        }
    }

    /// The drops of all seven pieces fit in one batch, even on the widest board.
    fn pick(
        &mut self,
        drops: &Drops,
        scorer: &mut VectorScorer<B::Isa>,
        positions: &[Position],
        pick: Pick,
        inputs: &mut Vec<i16>,
    ) -> Option<(usize, usize)> {
        self.waiting.clear();
        self.waiting.extend(0..positions.len());
        self.fill(0, drops, positions);
        self.batch.measure();
        self.score(scorer);
        let scores = self.lanes.iter().map(|lanes| &self.scores.ranked[lanes.clone()]);
        let (position, index) = pick(&scores.collect::<Vec<_>>())?;
        *inputs = self.batch.inputs_of_lane(self.lanes[position].start + index);
        Some((position, index))
    }

    /// Fills the batch with as many waiting positions as fit, from the `first`.
    fn fill(&mut self, first: usize, drops: &Drops, positions: &[impl AsRef<Position>]) {
        self.batch.clear();
        self.lanes.clear();
        compiled_for(
            self.isa,
            #[inline(always)]
            || {
                for &index in &self.waiting[first..] {
                    let Some(lanes) = self.batch.push(positions[index].as_ref(), drops) else {
                        break;
                    };
                    self.lanes.push(lanes);
                }
            },
        );
    }

    fn score(&mut self, scorer: &mut VectorScorer<B::Isa>) {
        let (batch, scores, avoid_fatal) = (&self.batch, &mut *self.scores, self.avoid_fatal);
        let (inputs, stride) = batch.inputs();
        scorer.score_each(
            inputs,
            stride,
            #[inline(always)]
            |vector, plain| {
                let ranked =
                    if avoid_fatal { plain.replace(batch.fatal(vector), AVOIDED) } else { plain };
                plain.store(&mut scores.plain[vector * LANES..]);
                ranked.store(&mut scores.ranked[vector * LANES..]);
            },
        );
    }

    fn choose(&self, first: usize, best: &mut [BestMove]) {
        compiled_for(
            self.isa,
            #[inline(always)]
            || {
                for (&position, lanes) in self.waiting[first..].iter().zip(&self.lanes) {
                    let (mut index, mut score) = self.first_largest(&self.scores.ranked, lanes);
                    let avoided = score == AVOIDED;
                    if avoided {
                        (index, score) = self.first_largest(&self.scores.plain, lanes);
                    }
                    best[position] = BestMove { index, score, avoided };
                }
            },
        );
    }

    /// Reads as many vectors for an O as for a T, because a branch on the piece would guess badly.
    #[inline(always)]
    fn first_largest(&self, scores: &[f32], lanes: &Range<usize>) -> (usize, f32) {
        /// A window into this, taken as ceilings, keeps its first lanes and sinks the rest.
        static CEILINGS: [[f32; WINDOW]; 2] = [[f32::INFINITY; WINDOW], [AVOIDED; WINDOW]];
        let vectors = if WIDTH == 0 { WINDOW / LANES } else { (4 * WIDTH - 6).div_ceil(LANES) };
        let ceilings = &CEILINGS.as_flattened()[WINDOW - lanes.len()..][..WINDOW];
        let scores = &scores[lanes.start..][..WINDOW];

        let mut largest = Floats::splat(self.isa, AVOIDED);
        for start in (0..vectors * LANES).step_by(LANES) {
            let ceiling = Floats::load(self.isa, &ceilings[start..]);
            largest = largest.max(Floats::load(self.isa, &scores[start..]).min(ceiling));
        }
        let (largest, mut equal) = (largest.largest(), 0);
        for start in (0..vectors * LANES).step_by(LANES) {
            equal |= Floats::load(self.isa, &scores[start..]).lanes_equal_to(largest) << start;
        }
        let index = equal.trailing_zeros() as usize;
        (index, scores[index % WINDOW])
    }
}
