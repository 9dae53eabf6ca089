//! Packs the placements of many positions into full vectors, and measures them.
//!
//! A piece has 9, 17 or 34 drops, so alone it would leave a third of the lanes idle. Positions are
//! therefore written end to end, and read back a vector at a time.

use std::ops::Range;

use super::{
    Afterstates, Drops, FeatureFormula, Layout, MAX_DROPS, Measured, counters::Counters,
    formula::FormulaMeter, layout::Place, sites,
};
use crate::{
    game::{Board, MAX_WIDTH, Move, Position, Rules},
    lanes::{BATCH_LANES, Bits, Ints, MAX_LANES, Plane, compiled_for},
};

/// Placements of several positions, with their feature values once measured.
pub(crate) struct Batch<B: Bits, const WIDTH: usize> {
    pub isa: B::Isa,
    rules: Rules,
    pub(super) layout: Layout,
    /// Each with the place of its value.
    formulas: Vec<(FormulaMeter<B::Isa>, usize)>,
    pub(super) lanes: usize,
    placed: Box<Placed<B::Word>>,
    pub(super) afterstates: Vec<Afterstates<B, WIDTH>>,
    /// One for each value of the layout, and last a one for each placement that overflows.
    planes: Vec<Plane>,
}

/// The boards with their pieces locked.
#[derive(Default)]
struct Placed<Word: Copy + Default> {
    columns: [Plane<Word>; MAX_WIDTH],
    /// The piece's bottom row, plus its height times `PAIR`.
    rows: Plane,
    shape: Plane,
    /// The earlier lines, plus the filled cells with the piece's times `PAIR`.
    counts: Plane,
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
        Self {
            isa,
            rules: *rules,
            formulas: formulas.into_iter().zip(places).map(meter).collect(),
            lanes: 0,
            placed: Box::default(),
            afterstates: vec![Afterstates::blank(isa, rules, measured); BATCH_LANES / B::LANES],
            planes: vec![Plane::default(); layout.values + 1],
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
        let (start, count) = (self.lanes, drops.of(position.piece).len().min(MAX_DROPS));
        if start > BATCH_LANES - count {
            return None;
        }
        let (counts, heights) = (Ints::splat(isa, counts(position, 4)), *board.padded_heights());
        let drops = drops.lanes(position.piece);
        for vector in 0..count.div_ceil(B::LANES) {
            // The limits change nothing, but spare every load and store its bounds check.
            let drop = (vector * B::LANES).min(MAX_DROPS - B::LANES);
            let lane = (start + drop).min(BATCH_LANES);
            let bottom = drops.landing_rows(isa, drop, &heights);
            for x in 0..width {
                let piece = B::from_nibbles(Ints::load(isa, &drops.nibbles[x][drop..]), bottom);
                (B::splat(isa, board.columns()[x]) | piece).store(&mut placed.columns[x][lane..]);
            }
            (bottom + Ints::load(isa, &drops.height[drop..]) * PAIR)
                .store(&mut placed.rows[lane..]);
            Ints::load(isa, &drops.shape[drop..]).store(&mut placed.shape[lane..]);
            counts.store(&mut placed.counts[lane..]);
        }
        self.lanes += count;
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

    /// Measures any moves on the board of one position, at most [`BATCH_LANES`], in place of all
    /// that was here. Returns the [planes](Self::planes).
    pub fn measure_listed(&mut self, position: &Position, moves: &[Move]) -> &[Plane] {
        let (board, placed) = (&position.board, &mut *self.placed);
        let width = self.afterstates[0].width();
        let counters = Counters::of(position, &self.rules);
        self.lanes = moves.len();
        for (vector, (after, moves)) in
            self.afterstates.iter_mut().zip(moves.chunks(B::LANES)).enumerate()
        {
            let (first, mut spins) = (vector * B::LANES, [0; MAX_LANES]);
            for (columns, &column) in placed.columns[..width].iter_mut().zip(board.columns()) {
                columns[first..][..B::LANES].fill(B::word(column));
            }
            // Every lane starts as a skip, which counts as a piece without cells on the floor.
            placed.rows[first..][..B::LANES].fill(PAIR);
            placed.shape[first..][..B::LANES].fill(0);
            placed.counts[first..][..B::LANES].fill(counts(position, 0));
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
        &self.planes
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
        let vectors = &self.afterstates[..self.vectors()];
        for Place { feature, inputs, values } in &self.layout.places {
            let planes = &mut self.planes[values.clone()];
            feature.measure(vectors, planes, inputs.start as i16 + 1);
        }
        for (formula, place) in &mut self.formulas {
            formula.measure(vectors, &mut self.planes[*place..][..2]);
        }
        let [columns, rows] = &self.layout.sites;
        if !columns.is_empty() {
            sites::columns(vectors, &mut self.planes[columns.clone()]);
        }
        if !rows.is_empty() {
            sites::rows(vectors, &mut self.planes[rows.clone()]);
        }
    }

    /// How many vectors are in use.
    #[inline(always)]
    pub(super) fn vectors(&self) -> usize {
        self.lanes.div_ceil(B::LANES)
    }

    /// The lanes in use.
    #[inline(always)]
    pub fn lanes(&self) -> Range<usize> {
        0..self.lanes
    }

    /// The measured values, as whole numbers (see [`Layout`]), and last the [`Self::overflows`].
    #[inline(always)]
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    /// The values of one lane.
    pub fn inputs_of_lane(&self, lane: usize) -> Vec<i16> {
        self.planes[..self.layout.values].iter().map(|plane| plane[lane]).collect()
    }

    /// The row of the piece's lowest cell in a measured lane.
    #[inline(always)]
    pub fn piece_bottom(&self, lane: usize) -> u8 {
        self.afterstates[lane / B::LANES].piece_bottom.lane(lane % B::LANES) as u8
    }

    /// The lines that the move in a measured lane clears, and whether it empties the board.
    #[inline(always)]
    pub fn clear_of(&self, lane: usize) -> (u8, bool) {
        let (after, lane) = (&self.afterstates[lane / B::LANES], lane % B::LANES);
        (after.lines.lane(lane) as u8, after.cells_left().lane(lane) == 0)
    }

    /// One in the measured lanes that overflow, and otherwise zero.
    #[inline(always)]
    pub fn overflows(&self) -> &Plane {
        &self.planes[self.layout.values]
    }

    /// Whether the placement in a measured lane overflows.
    #[inline(always)]
    pub fn is_fatal(&self, lane: usize) -> bool {
        self.overflows()[lane] != 0
    }

    #[inline(always)]
    fn settle(&mut self, vector: usize) {
        let (isa, placed, after) = (self.isa, &*self.placed, &mut self.afterstates[vector]);
        let (width, lane) = (after.width(), vector * B::LANES);
        let (piece_height, cells);
        (piece_height, after.piece_bottom) = Ints::load(isa, &placed.rows[lane..]).div_rem(PAIR);
        after.piece_top = after.piece_bottom + piece_height;
        after.piece_shape = Ints::load(isa, &placed.shape[lane..]);
        (cells, after.earlier_lines) = Ints::load(isa, &placed.counts[lane..]).div_rem(PAIR);

        let mut columns = [after.no_cells(); MAX_WIDTH];
        for (column, placed) in columns[..width].iter_mut().zip(&placed.columns) {
            *column = B::load(isa, &placed[lane..]);
        }
        after.settle(columns, cells, Some(self.rules.top_out));
        after.fatal().store(&mut self.planes[self.layout.values][lane..]);
    }
}
