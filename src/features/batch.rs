//! Packs the placements of many positions into full vectors, and measures them.
//!
//! A piece has 9, 17 or 34 drops, so alone it would leave a third of the lanes idle. Positions are
//! therefore written end to end, and read back sixteen lanes at a time.

use std::ops::Range;

use super::{
    Afterstates, Drops, FeatureFormula, Layout, Measured, counters::Counters,
    formula::FormulaMeter, layout::Place, sites,
};
use crate::{
    game::{Board, MAX_WIDTH, Move, Position, Rules},
    lanes::{Bits, Int, Ints, LANES, compiled_for},
};

/// Enough for a dozen positions, and small enough to stay in the first-level cache.
pub(crate) const BATCH_LANES: usize = 20 * LANES;

/// Placements of several positions, with their feature values once measured.
pub(crate) struct Batch<B: Bits, const WIDTH: usize> {
    pub isa: B::Isa,
    rules: Rules,
    layout: Layout,
    /// Each with the place of its value.
    formulas: Vec<(FormulaMeter<B::Isa>, usize)>,
    pub(super) lanes: usize,
    placed: Box<Placed<B::Word>>,
    pub(super) afterstates: Vec<Afterstates<B, WIDTH>>,
    inputs: Vec<Int<B>>,
}

/// A measured batch as plain numbers: for each value of the [`Layout`], and last for whether the
/// placement overflows, a number for each lane.
pub(crate) type Planes = Vec<[i16; BATCH_LANES]>;

/// The boards with their pieces locked, a lane after the other.
#[repr(align(64))]
struct Placed<Word> {
    columns: [[Word; BATCH_LANES]; MAX_WIDTH],
    /// The piece's bottom row, plus its height times `PAIR`.
    rows: [i16; BATCH_LANES],
    shape: [i16; BATCH_LANES],
    /// The earlier lines, plus the filled cells with the piece's times `PAIR`.
    counts: [i16; BATCH_LANES],
}

/// Packs two small numbers in a lane, since filling a batch is bound by its stores.
const PAIR: i16 = 32;

#[inline(always)]
fn counts(position: &Position, new_cells: i16) -> i16 {
    i16::from(position.earlier_lines) + (position.board.filled_cells() as i16 + new_cells) * PAIR
}

impl<B: Bits, const WIDTH: usize> Batch<B, WIDTH> {
    /// `formulas` are those of the layout, in its order.
    pub fn new(
        isa: B::Isa,
        rules: &Rules,
        layout: Layout,
        formulas: Vec<FeatureFormula>,
        measured: Measured,
    ) -> Self {
        let places = layout.places.iter().filter(|place| place.feature.is_formula());
        let meter =
            |(formula, place): (_, &Place)| (FormulaMeter::new(isa, formula), place.values.start);
        let (zeros, vectors) = ([0; BATCH_LANES], BATCH_LANES / LANES);
        Self {
            isa,
            rules: *rules,
            formulas: formulas.into_iter().zip(places).map(meter).collect(),
            lanes: 0,
            placed: Box::new(Placed {
                columns: [[B::Word::default(); BATCH_LANES]; MAX_WIDTH],
                rows: zeros,
                shape: zeros,
                counts: zeros,
            }),
            afterstates: vec![Afterstates::blank(isa, rules, measured); vectors],
            inputs: vec![Ints::splat(isa, 0); vectors * layout.values],
            layout,
        }
    }

    /// Whether any piece lands on `board` below the top row of this batch's lanes.
    #[inline(always)]
    pub fn holds(board: &Board) -> bool {
        board.max_height() + 4 < B::ROWS
    }

    pub fn clear(&mut self) {
        self.lanes = 0;
    }

    /// Adds every drop of a position and returns their lanes, or `None` if the batch is too full.
    #[inline(always)]
    pub fn push(&mut self, position: &Position, drops: &Drops) -> Option<Range<usize>> {
        let (isa, placed, board) = (self.isa, &mut *self.placed, &position.board);
        let width = self.afterstates[0].width();
        let start = self.lanes;
        let counts = counts(position, 4);
        let (counts, heights) = (Ints::splat(isa, counts), *board.padded_heights());
        for (index, drop) in drops.vectors(position.piece).iter().enumerate() {
            let lane = start + index * LANES;
            if lane > BATCH_LANES - LANES {
                return None;
            }
            let mut bottom = Ints::splat(isa, 0);
            for dx in 0..4 {
                let height = Ints::load(isa, &drop.columns[dx]).look_up(&heights);
                bottom = bottom.max(height - Ints::load(isa, &drop.bottoms[dx]));
            }
            for x in 0..width {
                let piece = B::from_nibbles(Ints::load(isa, &drop.nibbles[x]), bottom);
                (B::splat(isa, board.columns()[x]) | piece).store(&mut placed.columns[x][lane..]);
            }
            (bottom + Ints::load(isa, &drop.height) * PAIR).store(&mut placed.rows[lane..]);
            Ints::load(isa, &drop.shape).store(&mut placed.shape[lane..]);
            counts.store(&mut placed.counts[lane..]);
        }
        self.lanes += drops.of(position.piece).len();
        Some(start..self.lanes)
    }

    /// Adds the placements in some lanes of another batch, and returns their lanes here.
    #[inline(always)]
    pub fn push_from(&mut self, other: &Self, lanes: impl Iterator<Item = usize>) -> Range<usize> {
        let (start, width) = (self.lanes, self.afterstates[0].width());
        let (ours, theirs) = (&mut *self.placed, &*other.placed);
        for from in lanes {
            let to = self.lanes;
            for (ours, theirs) in ours.columns[..width].iter_mut().zip(&theirs.columns) {
                ours[to] = theirs[from];
            }
            (ours.rows[to], ours.shape[to], ours.counts[to]) =
                (theirs.rows[from], theirs.shape[from], theirs.counts[from]);
            self.lanes += 1;
        }
        start..self.lanes
    }

    /// Measures any moves on the board of one position, at most [`BATCH_LANES`], in place of all that was here.
    pub fn measure_listed(&mut self, position: &Position, moves: &[Move]) {
        let (board, placed) = (&position.board, &mut *self.placed);
        let width = self.afterstates[0].width();
        let counters = Counters::of(position, &self.rules);
        self.lanes = moves.len();
        for (vector, (after, moves)) in
            self.afterstates.iter_mut().zip(moves.chunks(LANES)).enumerate()
        {
            let (first, mut spins) = (vector * LANES, [0; LANES]);
            for (columns, &column) in placed.columns[..width].iter_mut().zip(board.columns()) {
                columns[first..][..LANES].fill(B::word(column));
            }
            // Every lane starts as a skip, which counts as a piece without cells on the floor.
            placed.rows[first..][..LANES].fill(PAIR);
            placed.shape[first..][..LANES].fill(0);
            placed.counts[first..][..LANES].fill(counts(position, 0));
            for ((lane, made), spin) in (first..).zip(moves).zip(&mut spins) {
                let Some(placement) = made.placement() else { continue };
                let shape = placement.shape();
                for (x, &nibble) in
                    (usize::from(placement.x)..).zip(&shape.columns[..shape.width.into()])
                {
                    let piece = u32::from(nibble) << 28 >> placement.y;
                    placed.columns[x][lane] = B::word(board.columns()[x] | piece);
                }
                placed.rows[lane] = i16::from(placement.y) + i16::from(shape.height) * PAIR;
                placed.shape[lane] = shape.packed();
                placed.counts[lane] = counts(position, 4);
                *spin = matches!(made, Move::Spin(_)).into();
            }
            (after.board_height, after.counters) = (board.height(), counters);
            after.spin = Ints::load(self.isa, &spins);
            after.combo = after.int(position.streak.combo.into());
            after.skips = after.int(position.streak.skips.into());
        }
        self.measure();
    }

    /// Clears rows and computes the features, for every lane in use.
    pub fn measure(&mut self) {
        let vectors = self.vectors();
        compiled_for(
            self.isa,
            #[inline(always)]
            || {
                for vector in 0..vectors {
                    self.settle(vector);
                }
            },
        );
        self.measure_settled();
    }

    /// A feature at a time, so that choosing its function is paid once for the whole batch.
    pub(super) fn measure_settled(&mut self) {
        let (vectors, stride) = (&self.afterstates[..self.vectors()], self.layout.values);
        for Place { feature, inputs, values } in &self.layout.places {
            feature.measure(vectors, &mut self.inputs, stride, values, inputs.start as i16 + 1);
        }
        for (formula, place) in &mut self.formulas {
            formula.measure(vectors, &mut self.inputs, stride, *place);
        }
        let [columns, rows] = &self.layout.sites;
        if columns.start == stride {
            return;
        }
        compiled_for(
            self.isa,
            #[inline(always)]
            || {
                for (after, values) in vectors.iter().zip(self.inputs.chunks_exact_mut(stride)) {
                    if !columns.is_empty() {
                        sites::columns(after, &mut values[columns.clone()]);
                    }
                    sites::rows(after, &mut values[rows.clone()]);
                }
            },
        );
    }

    /// How many vectors are in use.
    #[inline(always)]
    pub fn vectors(&self) -> usize {
        self.lanes.div_ceil(LANES)
    }

    /// The feature values of the measured vectors from the `first` on, as whole numbers (see
    /// [`Layout`]), and how many each vector has.
    #[inline(always)]
    pub fn inputs(&self, first: usize) -> (&[Int<B>], usize) {
        (&self.inputs[first * self.layout.values..], self.layout.values)
    }

    /// Writes out every measured lane.
    pub fn unload(&self, planes: &mut Planes) {
        let values = self.layout.values;
        planes.resize(values + 1, [0; BATCH_LANES]);
        for (vector, after) in self.afterstates[..self.vectors()].iter().enumerate() {
            let inputs = self.inputs[vector * values..][..values].iter().chain([&after.fatal]);
            for (input, plane) in inputs.zip(&mut *planes) {
                input.store(&mut plane[vector * LANES..]);
            }
        }
    }

    /// The values of one lane.
    pub fn inputs_of_lane(&self, lane: usize) -> Vec<i16> {
        let inputs = &self.inputs[lane / LANES * self.layout.values..][..self.layout.values];
        inputs.iter().map(|input| input.lane(lane % LANES)).collect()
    }

    /// The row of the piece's lowest cell in a measured lane.
    #[inline(always)]
    pub fn piece_bottom(&self, lane: usize) -> u8 {
        self.afterstates[lane / LANES].piece_bottom.lane(lane % LANES) as u8
    }

    /// The lines that the move in a measured lane clears, and whether it empties the board.
    #[inline(always)]
    pub fn clear_of(&self, lane: usize) -> (u8, bool) {
        let (after, lane) = (&self.afterstates[lane / LANES], lane % LANES);
        (after.lines.lane(lane) as u8, after.cells_left().lane(lane) == 0)
    }

    /// Positive in the lanes of a measured vector that overflow, and otherwise zero.
    #[inline(always)]
    pub fn overflows(&self, vector: usize) -> Int<B> {
        self.afterstates[vector].fatal
    }

    /// Whether the placement in a measured lane overflows.
    #[inline(always)]
    pub fn is_fatal(&self, lane: usize) -> bool {
        self.afterstates[lane / LANES].fatal.lane(lane % LANES) != 0
    }

    #[inline(always)]
    fn settle(&mut self, vector: usize) {
        let (isa, placed, after) = (self.isa, &*self.placed, &mut self.afterstates[vector]);
        let (width, lane) = (after.width(), vector * LANES);
        let piece_height;
        (piece_height, after.piece_bottom) = Ints::load(isa, &placed.rows[lane..]).div_rem(PAIR);
        after.piece_top = after.piece_bottom + piece_height;
        after.piece_shape = Ints::load(isa, &placed.shape[lane..]);
        (after.filled_cells, after.earlier_lines) =
            Ints::load(isa, &placed.counts[lane..]).div_rem(PAIR);

        let mut columns = [after.no_cells(); MAX_WIDTH];
        for (column, placed) in columns[..width].iter_mut().zip(&placed.columns) {
            *column = B::load(isa, &placed[lane..]);
        }
        after.settle(columns, Some(self.rules.top_out));
    }
}
