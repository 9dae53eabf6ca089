//! Packs the placements of many positions into full vectors, and measures them.
//!
//! A piece has 9, 17 or 34 drops, so alone it would leave a third of the lanes idle. Positions are
//! therefore written end to end, and read back a vector at a time.

use std::{ops::Range, slice};

use super::{
    Afterstates, Drops, FeatureFormula, LaneClears, Layout, MAX_DROPS, Measured, Origin,
    counted::{CountedMove, Stretch},
    formula::FormulaMeter,
    layout::Place,
    sites,
};
use crate::{
    game::{Board, MAX_WIDTH, Move, Ruleset},
    lanes::{BATCH_LANES, Bits, Ints, Plane, compiled_for},
};

/// Moves of several positions, with their feature values once measured. Their boards have one height.
pub(crate) struct Batch<B: Bits, const WIDTH: usize> {
    pub isa: B::Isa,
    rules: Ruleset,
    pub(super) layout: Layout,
    /// Each with the place of its value.
    formulas: Vec<(FormulaMeter<B::Isa>, usize)>,
    pub(super) lanes: usize,
    placed: Box<Placed<B::Word>>,
    clears: Box<LaneClears>,
    /// The row of each piece's lowest cell.
    bottoms: Box<Plane>,
    /// The places of the features that are [counted](super::Feature::is_counted).
    counted: Vec<Place>,
    reads_counters: bool,
    /// Whether anything reads the `clears`.
    notes_clears: bool,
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
const PIECE_CELLS: i16 = 4;

#[inline(always)]
fn counts(board: &Board, earlier_lines: u8) -> i16 {
    i16::from(earlier_lines) + (board.filled_cells() as i16 + PIECE_CELLS) * PAIR
}

impl<B: Bits, const WIDTH: usize> Batch<B, WIDTH> {
    /// `formulas` are those of the layout, in its order. Moves that are priced need their
    /// [clears](Self::clears).
    pub fn new(
        isa: B::Isa,
        rules: Ruleset,
        layout: Layout,
        formulas: Vec<FeatureFormula>,
        measured: Measured,
        is_priced: bool,
    ) -> Self {
        let places = layout.places.iter().filter(|place| place.feature.is_formula());
        let meter =
            |(formula, place): (_, &Place)| (FormulaMeter::new(isa, formula), place.values.start);
        let mut formulas: Vec<_> = formulas.into_iter().zip(places).map(meter).collect();
        let counted: Vec<_> =
            layout.places.iter().filter(|place| place.feature.is_counted()).cloned().collect();
        let reads_counters = !counted.is_empty()
            || formulas.iter_mut().any(|(formula, _)| formula.counted().next().is_some());
        Self {
            isa,
            rules,
            formulas,
            lanes: 0,
            placed: Box::default(),
            clears: Box::default(),
            bottoms: Box::default(),
            counted,
            reads_counters,
            notes_clears: reads_counters || is_priced,
            afterstates: vec![Afterstates::blank(isa, &rules, measured); BATCH_LANES / B::LANES],
            planes: vec![Plane::default(); layout.values + 1],
            layout,
        }
    }

    /// Whether any piece lands on `board` below the top row of this batch's lanes.
    #[inline(always)]
    pub fn holds(board: &Board) -> bool {
        board.is_lower_than(B::ROWS - 4)
    }

    /// Whether any feature needs more of a position than its board and its piece.
    pub fn reads_counters(&self) -> bool {
        self.reads_counters
    }

    /// Empties the batch, for boards of this height.
    #[inline]
    pub fn start(&mut self, height: u8) {
        self.lanes = 0;
        self.clears.reset();
        if self.height() != height {
            self.afterstates.iter_mut().for_each(|after| after.board_height = height);
        }
    }

    #[inline(always)]
    fn height(&self) -> u8 {
        self.afterstates[0].board_height
    }

    /// How many more moves fit.
    #[inline(always)]
    pub fn room(&self) -> usize {
        BATCH_LANES - self.lanes
    }

    /// Adds every drop of a position and returns their lanes, or `None` if they need another batch.
    #[inline(always)]
    pub fn push_drops(
        &mut self,
        Origin { position, earlier }: Origin,
        drops: &Drops,
    ) -> Option<Range<usize>> {
        let has_height = position.board.height() == self.height();
        let (isa, placed, board) = (self.isa, &mut *self.placed, &position.board);
        let width = self.afterstates[0].width();
        let (start, count) = (self.lanes, drops.of(position.piece).len().min(MAX_DROPS));
        if start > BATCH_LANES - count || !has_height {
            return None;
        }
        let counts = Ints::splat(isa, counts(board, earlier.lines));
        let heights = *board.padded_heights();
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

    /// The same for any moves, for which there must be [room](Self::room).
    #[inline(always)]
    pub fn push_moves(
        &mut self,
        Origin { position, earlier }: Origin,
        moves: &[Move],
    ) -> Option<Range<usize>> {
        if moves.is_empty() || position.board.height() != self.height() {
            return None;
        }
        let (isa, placed, board) = (self.isa, &mut *self.placed, &position.board);
        let (width, lanes) = (self.afterstates[0].width(), self.lanes..self.lanes + moves.len());
        for lane in lanes.clone().step_by(B::LANES) {
            for (plane, &column) in placed.columns[..width].iter_mut().zip(board.columns()) {
                B::splat(isa, column).store(&mut plane[lane..]);
            }
            Ints::splat(isa, counts(board, earlier.lines)).store(&mut placed.counts[lane..]);
            // Every lane starts as a piece without cells on the floor, which is what a skip is.
            Ints::splat(isa, PAIR).store(&mut placed.rows[lane..]);
            Ints::splat(isa, 0).store(&mut placed.shape[lane..]);
        }
        for (lane, &made) in lanes.clone().zip(moves) {
            self.clears.set(lane, made.into(), position.needs_hold(made));
            let Some(placement) = made.placement() else {
                placed.counts[lane] -= PIECE_CELLS * PAIR;
                continue;
            };
            let shape = placement.shape();
            let columns = (usize::from(placement.x)..).zip(&shape.columns[..shape.width.into()]);
            for (x, &nibble) in columns {
                let piece = u32::from(nibble) << 28 >> placement.y;
                placed.columns[x][lane] = B::word(board.columns()[x] | piece);
            }
            placed.rows[lane] = i16::from(placement.y) + i16::from(shape.height) * PAIR;
            placed.shape[lane] = shape.packed();
        }
        self.lanes = lanes.end;
        Some(lanes)
    }

    /// Clears rows and computes the features, given the lanes of each position that was pushed.
    pub fn measure<'a>(&mut self, positions: impl Iterator<Item = (Range<usize>, Origin<'a>)>) {
        self.settle_all();
        self.measure_boards();
        if self.reads_counters {
            positions.for_each(|(lanes, origin)| self.count(lanes, origin));
        }
        self.measure_formulas();
    }

    /// The same for boards that are settled already, where no feature reads counters.
    pub(super) fn measure_settled(&mut self) {
        self.measure_boards();
        self.measure_formulas();
    }

    fn settle_all(&mut self) {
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
    }

    /// Works out the counted features for the `lanes` of one position.
    fn count(&mut self, lanes: Range<usize>, Origin { position: before, earlier }: Origin) {
        self.clears.for_each(lanes, |lanes, clear| {
            let made = &CountedMove { rules: &self.rules, before, earlier, clear };
            for place in &self.counted {
                let planes = &mut self.planes[place.values.clone()];
                let out = &mut Stretch { planes, lanes: lanes.clone() };
                place.feature.count(made, place.first_entry(), out);
            }
            for (feature, plane) in self.formulas.iter_mut().flat_map(|(own, _)| own.counted()) {
                let out = &mut Stretch { planes: slice::from_mut(plane), lanes: lanes.clone() };
                feature.count(made, 0, out);
            }
        });
    }

    /// A feature at a time, so that choosing its function is paid once for the whole batch.
    fn measure_boards(&mut self) {
        let vectors = &self.afterstates[..self.vectors()];
        for place in &self.layout.places {
            let planes = &mut self.planes[place.values.clone()];
            place.feature.measure(vectors, planes, place.first_entry());
        }
        let [columns, rows] = &self.layout.sites;
        if !columns.is_empty() {
            sites::columns(vectors, &mut self.planes[columns.clone()]);
        }
        if !rows.is_empty() {
            sites::rows(vectors, &mut self.planes[rows.clone()]);
        }
    }

    fn measure_formulas(&mut self) {
        let vectors = &self.afterstates[..self.vectors()];
        for (formula, place) in &mut self.formulas {
            formula.measure(vectors, &mut self.planes[*place..][..2]);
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

    /// The measured values, as whole numbers. See [`Layout`].
    #[inline(always)]
    pub fn values(&self) -> &[Plane] {
        &self.planes[..self.layout.values]
    }

    /// The row of the piece's lowest cell in each measured lane.
    pub fn bottoms(&self) -> &Plane {
        &self.bottoms
    }

    /// What the move in each measured lane does.
    pub fn clears(&self) -> &LaneClears {
        &self.clears
    }

    /// One in the measured lanes that overflow, and otherwise zero.
    #[inline(always)]
    pub fn overflows(&self) -> &Plane {
        &self.planes[self.layout.values]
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
        after.settle(columns, cells, Some(self.rules.end.top_out));
        after.piece_bottom.store(&mut self.bottoms[lane..]);
        if self.notes_clears {
            after.lines.store(&mut self.clears.lines[lane..]);
            after.cells_left().store(&mut self.clears.cells_left[lane..]);
        }
        after.fatal(self.rules.end.top_out).store(&mut self.planes[self.layout.values][lane..]);
    }
}
