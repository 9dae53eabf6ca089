//! Packs the placements of many positions into full vectors, and measures them.
//!
//! A piece has 9, 17 or 34 drops, so alone it would leave a third of the lanes idle. Positions are
//! therefore written end to end, and read back a vector at a time.

use std::{ops::Range, slice};

use super::{
    Afterstates, Drops, FeatureFormula, LaneClears, Layout, Measured, Origin,
    afterstates::Limits,
    counted::{CountedMove, Stretch},
    formula::FormulaMeter,
    layout::Place,
    placed::Placed,
    sites,
};
use crate::{
    game::{Board, Move, Ruleset},
    lanes::{BATCH_LANES, Bits, Plane, compiled_for},
};

/// Moves of several positions, with their feature values once measured. Their boards have one height.
pub(crate) struct Batch<B: Bits, const WIDTH: usize> {
    pub isa: B::Isa,
    rules: Ruleset,
    /// Of the present boards.
    height: u8,
    pub(super) layout: Layout,
    formulas: FormulaMeter<B::Isa>,
    pub(super) lanes: usize,
    placed: Box<Placed<B, WIDTH>>,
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
        let mut formulas = FormulaMeter::new(isa, formulas, &layout);
        let counted: Vec<_> =
            layout.places.iter().filter(|place| place.feature.is_counted()).cloned().collect();
        let reads_counters = !counted.is_empty() || formulas.counted().next().is_some();
        Self {
            isa,
            rules,
            height: rules.height,
            formulas,
            lanes: 0,
            placed: Box::new(Placed::new(isa, rules.width)),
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
        if std::mem::replace(&mut self.height, height) != height {
            self.afterstates.iter_mut().for_each(|after| after.set_board_height(height));
        }
    }

    /// How many more moves fit.
    #[inline(always)]
    pub fn room(&self) -> usize {
        BATCH_LANES - self.lanes
    }

    /// Adds every drop of a position and returns their lanes, or `None` if they need another batch.
    #[inline(always)]
    pub fn push_drops(&mut self, origin: Origin, drops: &Drops) -> Option<Range<usize>> {
        let (start, count) = (self.lanes, drops.of(origin.position.piece).len());
        if start > BATCH_LANES - count || origin.position.board.height() != self.height {
            return None;
        }
        self.placed.lay_drops(start, count, origin, drops);
        self.lanes += count;
        Some(start..self.lanes)
    }

    /// The same for any moves, for which there must be [room](Self::room).
    #[inline(always)]
    pub fn push_moves(&mut self, origin: Origin, moves: &[Move]) -> Option<Range<usize>> {
        if moves.is_empty() || origin.position.board.height() != self.height {
            return None;
        }
        let lanes = self.lanes..self.lanes + moves.len();
        for (lane, &made) in lanes.clone().zip(moves) {
            self.clears.set(lane, made.into(), origin.position.needs_hold(made));
        }
        self.placed.lay_moves(lanes.clone(), origin, moves);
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

    /// Sets the [overflows](Self::overflows) of boards that were measured without them, under
    /// [`TopOut::Overflow`](crate::TopOut::Overflow).
    pub fn mark_pieces_past_top(&mut self) {
        let (vectors, height) = (&self.afterstates[..self.vectors()], i16::from(self.height));
        let fatal = &mut self.planes[self.layout.values];
        compiled_for(
            self.isa,
            #[inline(always)]
            move || {
                for (lane, after) in (0..BATCH_LANES).step_by(B::LANES).zip(vectors) {
                    after.piece_top.above(height).ones().store(&mut fatal[lane..]);
                }
            },
        );
    }

    fn settle_all(&mut self) {
        let (isa, vectors, notes_clears) = (self.isa, self.vectors(), self.notes_clears);
        let (top_out, height) = (self.rules.end.top_out, self.height);
        let (placed, clears, bottoms) = (&*self.placed, &mut *self.clears, &mut *self.bottoms);
        let (afterstates, fatal) =
            (&mut self.afterstates[..vectors], &mut self.planes[self.layout.values]);
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                let limits = Limits::new(isa, top_out, height);
                for (lane, after) in (0..BATCH_LANES).step_by(B::LANES).zip(afterstates) {
                    placed.settle_into(after, lane, limits);
                    after.piece_bottom.store(&mut bottoms[lane..]);
                    after.fatal(limits).store(&mut fatal[lane..]);
                    if notes_clears {
                        after.lines.store(&mut clears.lines[lane..]);
                        after.cells_left().store(&mut clears.cells_left[lane..]);
                    }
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
            for (feature, plane) in self.formulas.counted() {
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
        self.formulas.measure(vectors, &mut self.planes);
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
}
