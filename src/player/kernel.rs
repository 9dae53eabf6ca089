//! Scores the drops of many positions at once: features, then the scorer, then the best of each.

use std::ops::Range;

use super::Model;
use crate::{
    features::{BATCH_LANES, Batch, Drops, Position},
    game::{Game, Placement, TopOut},
    lanes::{Bits, Bits16, Bits32, Floats, Isa, LANES, Level, WithIsa, compiled_for},
    scorer::Scorer,
};

/// A drop's place among the drops of its piece, and its score.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Scored {
    pub index: usize,
    pub score: f32,
    /// Fatal, for a player that avoids fatal moves.
    pub shunned: bool,
}

/// A drop, made and scored.
#[derive(Debug, Clone, Copy)]
pub(super) struct Move {
    pub placement: Placement,
    pub fatal: bool,
    pub score: f32,
}

/// A model compiled for one instruction set.
pub(super) trait Kernel: Send {
    /// The best drop of each position. It is shunned only if all are.
    fn best(&mut self, positions: &[Position], best: &mut [Scored]);
    /// Plays the drop of each game that `best` names.
    fn play(&self, games: &mut [Game], best: &[Scored]);
    /// Every drop of one position. `seconds` gets the position after each that is not fatal, with
    /// its lines as the earlier lines.
    fn all(&mut self, position: &Position, all: &mut Vec<Move>, seconds: &mut Vec<Position>);
    /// The whole numbers that each drop of one position gives the scorer.
    fn inputs(&mut self, position: &Position) -> Vec<Vec<i16>>;
}

pub(super) fn compile(model: &Model, level: Level) -> Box<dyn Kernel> {
    level.dispatch(Compile(model))
}

struct Compile<'a>(&'a Model);

impl WithIsa for Compile<'_> {
    type Output = Box<dyn Kernel>;

    fn run<S: Isa, const MAINSTREAM: bool>(self, isa: S) -> Box<dyn Kernel> {
        if MAINSTREAM && self.0.game.width == 10 {
            Box::new(Passes::<S, 10>::new(isa, self.0))
        } else {
            Box::new(Passes::<S, 0>::new(isa, self.0))
        }
    }
}

/// Low stacks go through 16-bit lanes, and the rest through 32-bit lanes.
struct Passes<S: Isa, const WIDTH: usize> {
    top_out: TopOut,
    drops: Drops,
    scorer: Scorer<S>,
    low: Pass<Bits16<S>, WIDTH>,
    tall: Pass<Bits32<S>, WIDTH>,
}

impl<S: Isa, const WIDTH: usize> Passes<S, WIDTH> {
    fn new(isa: S, model: &Model) -> Self {
        let (rules, player) = (&model.game, &model.player);
        let mut divisors = Vec::new();
        for &feature in &player.features {
            let divisor = f32::from(feature.denominator(rules.width)) * player.scale(feature);
            divisors.extend(std::iter::repeat_n(divisor, feature.len(rules.width)));
        }
        Self {
            top_out: rules.top_out,
            drops: Drops::new(rules.width),
            scorer: Scorer::new(isa, &player.architecture(rules), &model.weights, &divisors),
            low: Pass::new(isa, model),
            tall: Pass::new(isa, model),
        }
    }

    fn is_low(position: &Position) -> bool {
        Batch::<Bits16<S>, WIDTH>::holds(&position.board)
    }
}

impl<S: Isa, const WIDTH: usize> Kernel for Passes<S, WIDTH> {
    fn best(&mut self, positions: &[Position], best: &mut [Scored]) {
        self.low.waiting.clear();
        self.tall.waiting.clear();
        for (index, position) in positions.iter().enumerate() {
            let waiting =
                if Self::is_low(position) { &mut self.low.waiting } else { &mut self.tall.waiting };
            waiting.push(index);
        }
        self.low.best(&self.drops, &mut self.scorer, positions, best);
        self.tall.best(&self.drops, &mut self.scorer, positions, best);
    }

    fn play(&self, games: &mut [Game], best: &[Scored]) {
        compiled_for(
            self.low.isa,
            #[inline(always)]
            || {
                for (game, best) in games.iter_mut().zip(best) {
                    game.place(self.drops.of(game.piece())[best.index].dropped_on(game.board()));
                }
            },
        );
    }

    fn all(&mut self, position: &Position, all: &mut Vec<Move>, seconds: &mut Vec<Position>) {
        self.best(std::slice::from_ref(position), &mut [Scored::default()]);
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
                    all.push(Move { placement, fatal: lock.overflowed, score });
                }
            },
        );
        let mut fatal = all.iter().map(|first| first.fatal);
        seconds.retain(|_| fatal.next() == Some(false));
    }

    fn inputs(&mut self, position: &Position) -> Vec<Vec<i16>> {
        self.best(std::slice::from_ref(position), &mut [Scored::default()]);
        let of_lane = |lane| {
            let (low, tall) = (&self.low.batch, &self.tall.batch);
            let inputs = if Self::is_low(position) {
                low.inputs(lane / LANES)
            } else {
                tall.inputs(lane / LANES)
            };
            inputs.iter().map(|input| input.lane(lane % LANES)).collect()
        };
        (0..self.drops.of(position.piece).len()).map(of_lane).collect()
    }
}

/// Below every score, since scores are finite.
const SHUNNED: f32 = f32::NEG_INFINITY;
/// The most drops of a piece on the widest board, in whole vectors.
const WINDOW: usize = 4 * LANES;

/// The work on one size of lane.
struct Pass<B: Bits, const WIDTH: usize> {
    isa: B::Isa,
    avoid_fatal: bool,
    batch: Batch<B, WIDTH>,
    /// The positions that are this pass's to score.
    waiting: Vec<usize>,
    /// The lanes of each position in the batch.
    lanes: Vec<Range<usize>>,
    scores: Box<Scores>,
}

/// A score for each lane of a batch, and slack for a window that starts in the last.
#[repr(align(64))]
struct Scores {
    plain: [f32; BATCH_LANES + WINDOW],
    /// The same, with [`SHUNNED`] for the drops to avoid.
    ranked: [f32; BATCH_LANES + WINDOW],
}

impl<B: Bits, const WIDTH: usize> Pass<B, WIDTH> {
    fn new(isa: B::Isa, model: &Model) -> Self {
        Self {
            isa,
            avoid_fatal: model.player.avoid_fatal,
            batch: Batch::new(isa, &model.game, &model.player.features, model.player.measured),
            waiting: Vec::with_capacity(WINDOW),
            lanes: Vec::with_capacity(BATCH_LANES),
            scores: Box::new(Scores { plain: [0.0; _], ranked: [0.0; _] }),
        }
    }

    fn best(
        &mut self,
        drops: &Drops,
        scorer: &mut Scorer<B::Isa>,
        positions: &[Position],
        best: &mut [Scored],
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

    /// Fills the batch with as many waiting positions as fit, from the `first`.
    fn fill(&mut self, first: usize, drops: &Drops, positions: &[Position]) {
        self.batch.clear();
        self.lanes.clear();
        compiled_for(
            self.isa,
            #[inline(always)]
            || {
                for &index in &self.waiting[first..] {
                    let Some(lanes) = self.batch.push(&positions[index], drops) else { break };
                    self.lanes.push(lanes);
                }
            },
        );
    }

    fn score(&mut self, scorer: &mut Scorer<B::Isa>) {
        let (batch, scores, avoid_fatal) = (&self.batch, &mut *self.scores, self.avoid_fatal);
        compiled_for(
            self.isa,
            #[inline(always)]
            || {
                for vector in 0..batch.vectors() {
                    let plain = scorer.score(batch.inputs(vector));
                    let ranked = if avoid_fatal {
                        plain.replace(batch.fatal(vector), SHUNNED)
                    } else {
                        plain
                    };
                    plain.store(&mut scores.plain[vector * LANES..]);
                    ranked.store(&mut scores.ranked[vector * LANES..]);
                }
            },
        );
    }

    fn choose(&self, first: usize, best: &mut [Scored]) {
        compiled_for(
            self.isa,
            #[inline(always)]
            || {
                for (&position, lanes) in self.waiting[first..].iter().zip(&self.lanes) {
                    let (mut index, mut score) = self.first_largest(&self.scores.ranked, lanes);
                    let shunned = score == SHUNNED;
                    if shunned {
                        (index, score) = self.first_largest(&self.scores.plain, lanes);
                    }
                    best[position] = Scored { index, score, shunned };
                }
            },
        );
    }

    /// Reads as many vectors for an O as for a T, because a branch on the piece would guess badly.
    #[inline(always)]
    fn first_largest(&self, scores: &[f32], lanes: &Range<usize>) -> (usize, f32) {
        /// A window into this, taken as ceilings, keeps its first lanes and sinks the rest.
        static CEILINGS: [[f32; WINDOW]; 2] = [[f32::INFINITY; WINDOW], [SHUNNED; WINDOW]];
        let vectors = if WIDTH == 0 { WINDOW / LANES } else { (4 * WIDTH - 6).div_ceil(LANES) };
        let ceilings = &CEILINGS.as_flattened()[WINDOW - lanes.len()..][..WINDOW];
        let scores = &scores[lanes.start..][..WINDOW];

        let mut largest = Floats::splat(self.isa, SHUNNED);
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
