//! The kernel of a scorer that the caller supplies. The built-in one measures the moves, and one call
//! then scores those of all members.

use std::sync::Arc;

use super::{
    packer::MeasuredBatch,
    request::{KernelSource, Moves, Request},
    table::{BestMove, ScoreTable},
    vector::Kernel,
};
use crate::{
    features::Drops,
    lanes::Level,
    player::strategy::Network,
    scorer::{Feed, ScorerBatch, ScorerSettings, Transposed},
};

/// The kernel of a model, for an instruction set and for the width of its board.
pub(crate) fn compile(source: KernelSource, level: Level) -> Box<dyn Kernel> {
    let KernelSource { rules, strategy, weights } = source;
    let Network::Own(scorer) = &strategy.network else { return level.dispatch(source) };
    let blank = &Arc::new(Transposed::of(&strategy.blank_linear_scorer(rules)));
    Box::new(OwnKernel {
        measurer: level.dispatch(KernelSource { weights: blank, ..source }),
        scorer: scorer.clone(),
        members: vec![weights.to_flat()],
        feed: strategy.feed(rules),
        call: Call { width: strategy.architecture(rules).inputs, ..Call::default() },
    })
}

struct OwnKernel {
    measurer: Box<dyn Kernel>,
    scorer: ScorerSettings,
    /// The weights of each.
    members: Vec<Vec<f32>>,
    feed: Feed,
    call: Call,
}

/// The arrays of one call to the scorer. They keep their memory from one to the next.
#[derive(Default)]
struct Call {
    /// The inputs in a row.
    width: usize,
    /// The rows of each member.
    rows: usize,
    /// The members that take part, and how many moves each has.
    members: Vec<u32>,
    moves: Vec<usize>,
    /// For each request, its member's place among those, and its first row among that member's.
    places: Vec<(usize, usize)>,
    weights: Vec<f32>,
    inputs: Vec<f32>,
    scores: Vec<f32>,
    /// For each lane of a batch: where its row begins, and the value of one input.
    starts: Vec<usize>,
    column: Vec<f32>,
}

impl Call {
    /// Gives each request its rows here and its span in the `table`.
    fn lay_out(&mut self, requests: &[Request], moves: Moves, table: &mut ScoreTable) {
        self.members.clear();
        self.moves.clear();
        self.places.clear();
        table.spans.clear();
        let highest = requests.iter().map(|request| request.member).max().unwrap_or(0);
        let (mut place_of, mut end) = (vec![None; highest as usize + 1], 0);
        for (index, &Request { position, member, .. }) in requests.iter().enumerate() {
            let count = match moves {
                Moves::Drops(drops) => drops.of(position.piece).len(),
                Moves::Listed(lists) => lists.of(index).len(),
            };
            let place = *place_of[member as usize].get_or_insert_with(|| {
                self.members.push(member);
                self.moves.push(0);
                self.members.len() - 1
            });
            self.places.push((place, self.moves[place]));
            self.moves[place] += count;
            table.spans.push(end..end + count);
            end += count;
        }
        table.grow(end);
        self.rows = self.moves.iter().copied().max().unwrap_or(0);
        self.scores.resize(self.members.len() * self.rows, 0.0);
        self.inputs.clear();
        self.inputs.resize(self.scores.len() * self.width, 0.0);
    }

    fn first_row(&self, request: usize) -> usize {
        let (place, row) = self.places[request];
        place * self.rows + row
    }

    /// Takes in the inputs of some moves.
    fn fill(&mut self, batch: MeasuredBatch, feed: &Feed) {
        self.starts.clear();
        for part in batch.parts {
            let (first, width) = (self.first_row(part.request) + part.first_move, self.width);
            self.starts.extend((first..first + part.lanes.len()).map(|row| row * width));
        }
        if feed.whole < self.width {
            for (lane, &start) in self.starts.iter().enumerate() {
                feed.fill(|at| batch.values[at][lane], &mut self.inputs[start..][..self.width]);
            }
            return;
        }
        // Where all are whole numbers, they are divided a plane at a time.
        for (plane, input) in batch.values.iter().zip(&feed.dense) {
            self.column.clear();
            self.column.extend(plane[..self.starts.len()].iter().map(|&it| input.of(it.into())));
            let inputs = &mut self.inputs[input.place - 1..];
            self.starts.iter().zip(&self.column).for_each(|(&at, &value)| inputs[at] = value);
        }
    }
}

impl Kernel for OwnKernel {
    fn add_member(&mut self, weights: &Arc<Transposed>) {
        self.members.push(weights.to_flat());
    }

    fn measure(
        &mut self,
        requests: &[Request],
        moves: Moves,
        receive: &mut dyn FnMut(MeasuredBatch),
    ) {
        self.measurer.measure(requests, moves, receive);
    }

    fn score(&mut self, requests: &[Request], moves: Moves, table: &mut ScoreTable) {
        let Self { measurer, scorer, members, feed, call } = self;
        call.lay_out(requests, moves, table);
        if call.rows == 0 {
            return;
        }
        measurer.measure(requests, moves, &mut |batch| {
            call.fill(batch, feed);
            for part in batch.parts {
                let (first, lanes) =
                    (table.spans[part.request].start + part.first_move, &part.lanes);
                let span = first..first + lanes.len();
                table.overflows[span.clone()].copy_from_slice(&batch.overflows[lanes.clone()]);
                table.bottoms[span].copy_from_slice(&batch.bottoms[lanes.clone()]);
            }
        });

        call.weights.clear();
        for &member in &call.members {
            call.weights.extend_from_slice(&members[member as usize]);
        }
        let (weights, inputs) = (&call.weights, &call.inputs);
        let batch = ScorerBatch { members: call.members.len(), rows: call.rows, weights, inputs };
        scorer.score(batch, &call.moves, &mut call.scores);
        for (request, span) in table.spans.iter().enumerate() {
            let scores = &call.scores[call.first_row(request)..][..span.len()];
            table.outputs[0][span.clone()].copy_from_slice(scores);
        }
    }

    fn best_drops(&mut self, _: &[Request], _: &Drops, _: &mut Vec<BestMove>) -> bool {
        false
    }

    fn last_values(&self, request: usize, index: usize) -> Option<Vec<i16>> {
        self.measurer.last_values(request, index)
    }

    fn best_of_pairs(&mut self, _: Request, _: &Drops) -> Option<usize> {
        None
    }
}
