//! Any moves on one board, with their scores.

use std::ops::Range;

use super::{Output, kernel::KernelSource, points::MoveCost};
use crate::{
    features::Batch,
    game::{Move, Position, Rules},
    lanes::{BATCH_LANES, Bits, Bits32, FLOAT_LANES, Floats, Isa, Plane, compiled_for},
    scorer::VectorScorer,
};

/// An output is held within this before it becomes a cost, so that sums of costs stay finite.
const LARGEST_LOGARITHM: f32 = 20.0;

pub(super) struct MoveTable {
    pub moves: Vec<Move>,
    /// A list for each output, padded to whole vectors.
    pub scores: Vec<Vec<f32>>,
    pub fatal: Vec<bool>,
}

impl MoveTable {
    pub fn new(outputs: usize) -> Self {
        Self { moves: Vec::new(), scores: vec![Vec::new(); outputs], fatal: Vec::new() }
    }
}

/// The part of playing listed moves that is compiled for each instruction set. The moves are made on
/// the board of `position`.
pub(super) trait ListScorer: Send {
    fn add_member(&mut self, source: KernelSource);
    /// Scores the table's moves.
    fn fill(&mut self, table: &mut MoveTable, position: &Position, member: usize);
    /// The [planes](Batch::planes) of at most [`BATCH_LANES`] moves.
    fn measure(&mut self, position: &Position, moves: &[Move]) -> &[Plane];
}

/// Low stacks go through lanes of the kind `Low`, and the rest through 32-bit lanes.
pub(super) struct VectorListScorer<Low: Bits, const WIDTH: usize> {
    rules: Rules,
    gives_costs: bool,
    /// One for each member.
    scorers: Vec<VectorScorer<Low::Isa>>,
    low: Batch<Low, WIDTH>,
    tall: Batch<Bits32<Low::Isa>, WIDTH>,
}

impl<Low: Bits, const WIDTH: usize> VectorListScorer<Low, WIDTH> {
    pub fn new(isa: Low::Isa, source: KernelSource) -> Self {
        Self {
            rules: *source.rules,
            gives_costs: source.player.output == Output::LostPoints,
            scorers: vec![source.scorer(isa)],
            low: source.batch(isa),
            tall: source.batch(isa),
        }
    }
}

impl<Low: Bits, const WIDTH: usize> ListScorer for VectorListScorer<Low, WIDTH> {
    fn add_member(&mut self, source: KernelSource) {
        self.scorers.push(source.scorer(self.low.isa));
    }

    fn fill(&mut self, table: &mut MoveTable, position: &Position, member: usize) {
        let MoveTable { moves, scores, fatal } = table;
        let padded = moves.len().next_multiple_of(FLOAT_LANES);
        scores.iter_mut().for_each(|list| list.resize(padded, 0.0));
        fatal.clear();
        let (isa, is_low) = (self.low.isa, Batch::<Low, WIDTH>::holds(&position.board));
        for (first, moves) in (0..).step_by(BATCH_LANES).zip(moves.chunks(BATCH_LANES)) {
            let planes = match is_low {
                true => self.low.measure_listed(position, moves),
                false => self.tall.measure_listed(position, moves),
            };
            match &mut scores[..] {
                [only] => self.scorers[member].score(planes, 0..moves.len(), &mut only[first..]),
                lists => self.scorers[member].score_each(planes, 0..moves.len(), lists, first),
            }
            fatal.extend(planes[planes.len() - 1][..moves.len()].iter().map(|&it| it != 0));
            if self.gives_costs {
                let cost = &|lane| {
                    let clear =
                        if is_low { self.low.clear_of(lane) } else { self.tall.clear_of(lane) };
                    MoveCost::of(&self.rules, position, moves[lane], clear)
                };
                charge(isa, cost, first..first + moves.len(), scores);
            }
        }
    }

    fn measure(&mut self, position: &Position, moves: &[Move]) -> &[Plane] {
        self.tall.measure_listed(position, moves)
    }
}

/// Turns each output in these `lanes` into minus the whole cost of its move. `cost` counts moves from
/// the first of them.
fn charge<S: Isa>(
    isa: S,
    cost: &dyn Fn(usize) -> MoveCost,
    lanes: Range<usize>,
    lists: &mut [Vec<f32>],
) {
    compiled_for(
        isa,
        #[inline(always)]
        move || {
            let mut costs = (0..lanes.len()).map(cost);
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
