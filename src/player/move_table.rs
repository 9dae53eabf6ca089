//! Any moves on one board, with their scores.

use std::ops::Range;

use super::{Output, kernel::KernelSource, points::MoveCost};
use crate::{
    features::Batch,
    game::{Move, Position, Rules},
    lanes::{BATCH_LANES, Bits, FLOAT_LANES, Floats, Isa, compiled_for},
    scorer::VectorScorer,
};

/// An output is held within this before it becomes a cost, so that sums of costs stay finite.
const LARGEST_LOGARITHM: f32 = 20.0;

pub(super) struct MoveTable<S: Isa> {
    /// One for each member.
    pub scorers: Vec<VectorScorer<S>>,
    pub member: usize,
    gives_costs: bool,
    pub moves: Vec<Move>,
    /// A list for each output, padded to whole vectors.
    pub scores: Vec<Vec<f32>>,
    pub fatal: Vec<bool>,
}

impl<S: Isa> MoveTable<S> {
    pub fn new(isa: S, source: KernelSource) -> Self {
        Self {
            scorers: vec![source.scorer(isa)],
            member: 0,
            gives_costs: source.player.output == Output::LostPoints,
            moves: Vec::new(),
            scores: vec![Vec::new(); source.player.output_count()],
            fatal: Vec::new(),
        }
    }

    /// Scores the moves, which are made on the board of `position`.
    pub fn fill<B: Bits<Isa = S>, const WIDTH: usize>(
        &mut self,
        batch: &mut Batch<B, WIDTH>,
        position: &Position,
        rules: &Rules,
    ) {
        let padded = self.moves.len().next_multiple_of(FLOAT_LANES);
        self.scores.iter_mut().for_each(|list| list.resize(padded, 0.0));
        self.fatal.clear();
        for (first, moves) in (0..).step_by(BATCH_LANES).zip(self.moves.chunks(BATCH_LANES)) {
            batch.measure_listed(position, moves);
            let (planes, scorer) = (batch.planes(), &mut self.scorers[self.member]);
            match &mut self.scores[..] {
                [only] => scorer.score(planes, batch.lanes(), &mut only[first..]),
                lists => scorer.score_each(planes, batch.lanes(), lists, first),
            }
            self.fatal.extend((0..moves.len()).map(|lane| batch.is_fatal(lane)));
            if self.gives_costs {
                let cost =
                    |(lane, &made)| MoveCost::of(rules, position, made, batch.clear_of(lane));
                let lanes = first..first + moves.len();
                charge(batch.isa, moves.iter().enumerate().map(cost), lanes, &mut self.scores);
            }
        }
    }
}

/// Turns each output in these `lanes` into minus the whole cost of its move.
fn charge<S: Isa>(
    isa: S,
    mut costs: impl Iterator<Item = MoveCost>,
    lanes: Range<usize>,
    lists: &mut [Vec<f32>],
) {
    compiled_for(
        isa,
        #[inline(always)]
        move || {
            for lane in lanes.step_by(FLOAT_LANES) {
                let (mut owns, mut carries) = ([0.0; FLOAT_LANES], [0.0; FLOAT_LANES]);
                for ((own, carry), cost) in owns.iter_mut().zip(&mut carries).zip(&mut costs) {
                    (*own, *carry) = (cost.own, cost.carry);
                }
                let (own, carry) = (Floats::load(isa, &owns), Floats::load(isa, &carries));
                for list in &mut *lists {
                    let output = Floats::load(isa, &list[lane..]);
                    let zero = output.all(0.0);
                    let later = (zero - output.clamp(-LARGEST_LOGARITHM, LARGEST_LOGARITHM)).exp();
                    (zero - own - carry * later).store(&mut list[lane..]);
                }
            }
        },
    );
}
