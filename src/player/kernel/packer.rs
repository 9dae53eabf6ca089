//! Packs the moves of many requests into batches, and has those measured.

use std::ops::Range;

use super::request::{KernelSource, Moves, Request};
use crate::{
    features::{Batch, LaneClears},
    lanes::{Bits, Plane, compiled_for},
};

/// The moves of one request that are in a batch. A list may go on in the next batch.
#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub request: usize,
    pub member: u32,
    /// The index of the first of them, among the request's moves.
    pub first_move: usize,
    pub lanes: Range<usize>,
}

/// A batch whose features are known.
#[derive(Clone, Copy)]
pub(crate) struct MeasuredBatch<'a> {
    /// They fill the lanes from the first on, without a gap.
    pub parts: &'a [Part],
    /// The whole numbers that the scorer is given, as the [layout](crate::features::Layout) has them.
    pub values: &'a [Plane],
    /// One in the lanes whose move overflows, and otherwise zero.
    pub overflows: &'a Plane,
    /// The row of each piece's lowest cell.
    pub bottoms: &'a Plane,
    pub clears: &'a LaneClears,
}

impl MeasuredBatch<'_> {
    /// Each member with its lanes. Features know no weights, so members share them. Scored in this
    /// order, each overwrites what the last vector of the one before left in its lanes.
    #[inline]
    pub(super) fn members(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let runs = self.parts.chunk_by(|a, b| a.member == b.member);
        runs.map(|run| (run[0].member as usize, run[0].lanes.start..run[run.len() - 1].lanes.end))
    }
}

/// It serves one size of lane.
pub(super) struct Packer<B: Bits, const WIDTH: usize> {
    pub batch: Batch<B, WIDTH>,
    parts: Vec<Part>,
}

/// The next move to pack.
#[derive(Clone, Copy, Default)]
struct Cursor {
    /// A place among the waiting requests.
    place: usize,
    first_move: usize,
}

impl<B: Bits, const WIDTH: usize> Packer<B, WIDTH> {
    pub fn new(isa: B::Isa, source: KernelSource) -> Self {
        let KernelSource { rules, strategy, .. } = source;
        let (layout, formulas) = (strategy.layout(rules), strategy.read_formulas());
        Self {
            batch: Batch::new(
                isa,
                rules.parts(),
                layout,
                formulas,
                strategy.measured,
                strategy.meaning.is_priced(),
            ),
            parts: Vec::new(),
        }
    }

    /// Measures the moves of the `waiting` requests, and gives each batch to `receive`.
    pub fn measure(
        &mut self,
        requests: &[Request],
        waiting: &[u32],
        moves: Moves,
        receive: &mut dyn FnMut(MeasuredBatch),
    ) {
        self.parts.clear();
        let mut cursor = Cursor::default();
        while let Some(&first) = waiting.get(cursor.place) {
            self.batch.start(requests[first as usize].position.board.height());
            self.parts.clear();
            cursor = compiled_for(
                self.batch.isa,
                #[inline(always)]
                || self.fill(cursor, requests, waiting, moves),
            );
            let positions = self.parts.iter();
            self.batch.measure(
                positions.map(|part| (part.lanes.clone(), requests[part.request].origin())),
            );
            receive(MeasuredBatch {
                parts: &self.parts,
                values: self.batch.values(),
                overflows: self.batch.overflows(),
                bottoms: self.batch.bottoms(),
                clears: self.batch.clears(),
            });
        }
    }

    /// The values of a request's move, if it is in the last batch.
    pub fn last_values(&self, request: usize, index: usize) -> Option<Vec<i16>> {
        let part = self.parts.iter().find(|part| part.request == request)?;
        let lane = part.lanes.clone().nth(index.checked_sub(part.first_move)?)?;
        Some(self.batch.values().iter().map(|plane| plane[lane]).collect())
    }

    /// Packs as many moves as fit, and tells where the next batch must begin.
    #[inline(always)]
    fn fill(
        &mut self,
        from: Cursor,
        requests: &[Request],
        waiting: &[u32],
        moves: Moves,
    ) -> Cursor {
        let Cursor { mut place, mut first_move } = from;
        while let Some(request) = waiting.get(place).map(|&request| request as usize) {
            let (origin, member) = (requests[request].origin(), requests[request].member);
            let (lanes, left_over) = match moves {
                Moves::Drops(drops) => (self.batch.push_drops(origin, drops), 0),
                Moves::Listed(lists) => {
                    let rest = &lists.of(request)[first_move..];
                    let fitting = &rest[..rest.len().min(self.batch.room())];
                    (self.batch.push_moves(origin, fitting), rest.len() - fitting.len())
                }
            };
            let Some(lanes) = lanes else { break };
            let packed = lanes.len();
            self.parts.push(Part { request, member, first_move, lanes });
            if left_over > 0 {
                return Cursor { place, first_move: first_move + packed };
            }
            (place, first_move) = (place + 1, 0);
        }
        Cursor { place, first_move }
    }
}
