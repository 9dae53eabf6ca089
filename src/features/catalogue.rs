//! The list of features. A new one takes a function, an entry here, and its cell-by-cell twin in
//! `reference.rs`, which the tests hold it to.

use super::{
    Afterstates, List, clears,
    counted::{CountedMove, Stretch},
    counters, heights, holes, modern, queue, rows, surface, tables, wells,
};
use crate::{
    game::Rules,
    lanes::{Bits, Plane, compiled_for},
};

/// Each entry reads: `Variant("name", typical size) = function`. The size may be followed by a centre:
/// the usual value in play, if that is not about zero. A list has `[length]` after its function, and
/// a table has `[entries; slots]`. The documentation is what `evomino features` prints.
///
/// A function of `counters`, `modern` or `queue` is given one move, and any other a vector of boards.
macro_rules! catalogue {
    ($width:ident, $height:ident; $(
        $(#[doc = $doc:literal])+
        $variant:ident($name:literal, $size:literal $(, $centre:expr)?) =
            $module:ident::$function:ident $([$length:expr $(; $slots:expr)?])?;
    )+) => {
        /// Something measured of a placement: one number, a list of them, or a table of patterns.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Feature {
            $($(#[doc = $doc])+ $variant,)+
            /// The entry of [`formulas`](crate::PlayerSettings::formulas) that has this name.
            Formula(&'static str),
        }

        impl Feature {
            /// Every feature of the catalogue.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that files and commands use, such as `holes`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ Self::Formula(name) => name }
            }

            /// What is measured, in a line.
            pub fn description(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($doc),+).trim(),)+
                    Self::Formula(_) => "A formula",
                }
            }

            /// What scaled inputs are divided by. It is the same on every board, so that weights
            /// keep their meaning from one height to another.
            pub(crate) fn typical_size(self) -> u8 {
                match self { $(Self::$variant => $size,)+ Self::Formula(_) => 1 }
            }

            /// What is taken off a centred input, before it is scaled.
            pub(crate) fn centre(self, rules: &Rules) -> usize {
                let ($width, $height) = (usize::from(rules.width), usize::from(rules.height));
                match self { $(Self::$variant => 0 $(+ $centre)?,)+ Self::Formula(_) => 0 }
            }

            /// The length of a list or a table on this board; `None` for a single number.
            pub(crate) fn list_length(self, rules: &Rules) -> Option<usize> {
                let ($width, $height) = (usize::from(rules.width), usize::from(rules.height));
                match self { $(Self::$variant => None$(.or(Some($length)))?,)+ Self::Formula(_) => None }
            }

            /// The most entries of a table that can be active at once; `None` for other features.
            pub(crate) fn slots(self, rules: &Rules) -> Option<usize> {
                let ($width, $height) = (usize::from(rules.width), usize::from(rules.height));
                match self {
                    $(Self::$variant => None$($(.or(Some($slots)))?)?,)+
                    Self::Formula(_) => None,
                }
            }

            /// Whether it reads more of a position than its board.
            pub(crate) fn is_counted(self) -> bool {
                self == Self::HeadroomPatterns || match self {
                    $(Self::$variant => catalogue!(@if_counted $module { true } else { false }),)+
                    Self::Formula(_) => false,
                }
            }

            /// Works out such a feature for a run of lanes, once the others are measured.
            pub(super) fn count(self, made: &CountedMove, first: i16, out: &mut Stretch) {
                if self == Self::HeadroomPatterns {
                    counters::shift_to_speed(made, out);
                }
                match self {$(
                    Self::$variant => catalogue!(@if_counted $module {
                        catalogue!(@call $module::$function(made, first, out) $($length $(; $slots)?)?)
                    } else {}),
                )+ Self::Formula(_) => {}}
            }

            /// Measures the vectors into a plane for each of the feature's values. A table numbers
            /// its entries from `first`. A formula is measured elsewhere, since only its name is here.
            pub(super) fn measure<B: Bits, const W: usize>(
                self,
                vectors: &[Afterstates<B, W>],
                planes: &mut [Plane],
                first: i16,
            ) {
                let Some(isa) = vectors.first().map(|after| after.isa) else { return };
                match self {$(
                    Self::$variant => catalogue!(@if_counted $module {} else {
                        compiled_for(isa, #[inline(always)] move || {
                            for (vector, after) in vectors.iter().enumerate() {
                                let out = &mut List::new(planes, vector * B::LANES);
                                catalogue!(@call $module::$function(after, first, out) $($length $(; $slots)?)?);
                            }
                        })
                    }),
                )+ Self::Formula(_) => {}}
            }
        }
    };
    (@if_counted counters $yes:block else $no:block) => { $yes };
    (@if_counted modern $yes:block else $no:block) => { $yes };
    (@if_counted queue $yes:block else $no:block) => { $yes };
    (@if_counted $module:ident $yes:block else $no:block) => { $no };
    (@call $module:ident::$function:ident($after:ident, $first:ident, $out:ident)) => {
        $out.push($module::$function($after))
    };
    (@call $module:ident::$function:ident($after:ident, $first:ident, $out:ident) $length:expr) => {
        $module::$function($after, $out)
    };
    (@call $module:ident::$function:ident($after:ident, $first:ident, $out:ident) $length:expr; $slots:expr) => {
        $module::$function($after, $first, $out)
    };
}

catalogue! { width, height;
    /// Midpoint of the piece's lowest and highest row
    LandingHeight("landing_height", 4, 3) = heights::landing_height;
    /// Rows completed
    LinesCleared("lines_cleared", 1) = rows::lines_cleared;
    /// Rows completed, times the piece's cells in those rows
    ErodedCells("eroded_cells", 4) = rows::eroded_cells;
    /// Sum of the column heights
    AggregateHeight("aggregate_height", 32, 3 * width) = heights::aggregate_height;
    /// Mean column height
    MeanHeight("mean_height", 4, 3) = heights::aggregate_height;
    /// Largest column height
    MaxHeight("max_height", 4, 5) = heights::max_height;
    /// Smallest column height
    MinHeight("min_height", 4, 1) = heights::min_height;
    /// Largest minus smallest column height
    HeightRange("height_range", 4, 4) = heights::height_range;
    /// Sum of the absolute height differences of neighbouring columns
    Bumpiness("bumpiness", 8, width + 2) = surface::bumpiness;
    /// Empty cells with a filled cell anywhere above
    Holes("holes", 2, 2) = holes::holes;
    /// Rows that hold a hole
    RowsWithHoles("rows_with_holes", 2, 2) = holes::rows_with_holes;
    /// Filled cells directly above a hole
    Blockades("blockades", 2, 1) = holes::blockades;
    /// Filled cells with a hole anywhere below
    HoleDepth("hole_depth", 8, 3) = holes::hole_depth;
    /// Summed depth of the columns at least 2 lower than both neighbours; walls are infinitely high
    WellDepths("well_depths", 4, 2) = wells::well_depths;
    /// Filled/empty changes along every row of the board, with filled walls
    RowTransitions("row_transitions", 8, 2 * height + width) = rows::row_transitions;
    /// Filled/empty changes up every column, with a filled floor and an empty sky
    ColumnTransitions("column_transitions", 4, width + 3) = holes::column_transitions;
    /// Over the empty cells with both sides filled: the length of the empty run from each down
    CumulativeWells("cumulative_wells", 8, 6) = wells::cumulative_wells;
    /// Over the vertical empty runs: d(d+1)/2, with d counted from the highest well cell down
    TriangularWells("triangular_wells", 8, 6) = wells::triangular_wells;
    /// How many of -2, -1, 0, 1 and 2 occur among the signed steps between columns
    PatternDiversity("pattern_diversity", 2, 3) = surface::pattern_diversity;
    /// Each column's height
    ColumnHeights("column_heights", 8, 3) = heights::column_heights[width];
    /// Each absolute height difference of neighbouring columns
    HeightDifferences("height_differences", 4, 1) =
        surface::height_differences[width.saturating_sub(1)];
    /// Rows with 0, 1, ... `width` filled cells
    RowFillCounts("row_fill_counts", 2) = rows::row_fill_counts[width + 1];
    /// Vertical runs of holes of length 1, 2, 3, 4, and 5 or more
    HoleRunCounts("hole_run_counts", 2) = holes::hole_run_counts[5];
    /// Neighbouring columns whose heights differ by 0, 1, 2, 3, and 4 or more
    StepCounts("step_counts", 2, 2) = surface::step_counts[5];
    /// 1 if the board has any hole
    HasHoles("has_holes", 1, 1) = holes::has_holes;
    /// Height of the highest hole, counting the floor row as 1
    HighestHole("highest_hole", 4, 2) = holes::highest_hole;
    /// Empty cells in the rows that must be cleared to open the highest row with holes
    LidGaps("lid_gaps", 8, 8) = holes::lid_gaps;
    /// Columns at least 3 lower than both neighbours
    DeepWells("deep_wells", 1) = wells::deep_wells;
    /// Each column's height plus its mirror image's, from the walls inwards
    MirroredHeights("mirrored_heights", 8, 6) = heights::mirrored_heights[width.div_ceil(2)];
    /// Columns with 0, 1, 2 and 3 free rows above them
    HeadroomCounts("headroom_counts", 2) = heights::headroom_counts[4];
    /// Edge columns that stand -2, -1, 0, 1, and 2 or more above their neighbours
    EdgeSteps("edge_steps", 1) = surface::edge_steps[5];
    /// Whether O has a place that makes no hole, and how many of S and Z do; the same for two places
    PieceFits("piece_fits", 1, 1) = surface::piece_fits[4];
    /// Whether the lowest row without holes lacks just one run of 1, 2, 3 or 4 cells
    OpenLine("open_line", 1) = rows::open_line[4];
    /// Summed depth of the columns at least 3 lower than both neighbours
    DeepWellDepths("deep_well_depths", 4, 1) = wells::deep_well_depths;
    /// The square of how many of the board's top 10 rows the stack reaches into
    Crowding("crowding", 16, 15usize.saturating_sub(height).min(10).pow(2)) =
        heights::crowding;
    /// Whether the move cleared exactly 1, 2, 3 or 4 rows
    ClearSizes("clear_sizes", 1) = clears::clear_sizes[4];
    /// Of the 4 rows above the lowest column, how many lack one cell only; and whether all do
    TetrisReady("tetris_ready", 1) = clears::tetris_ready[2];
    /// Whether a T's notch is open over a row it completes; is roofed; roofed and clears; clears 2
    TSlots("t_slots", 1) = clears::t_slots[4];
    /// The move's points in Block Battle
    BattlePoints("battle_points", 4) = counters::battle_points;
    /// Block Battle's combo counter after the move
    Combo("combo", 1) = counters::combo;
    /// Block Battle's skips in hand after the move
    Skips("skips", 1) = counters::skips;
    /// Holes that are open to a side: a neighbouring column has no cell in their row or above
    Overhangs("overhangs", 2) = holes::overhangs;
    /// Rows of attack, before cancelling
    Attack("attack", 2) = modern::attack;
    /// Plain singles, doubles, triples and tetrises; minis that clear; T-spin singles, doubles, triples
    ClearKinds("clear_kinds", 1) = modern::clear_kinds[8];
    /// T-spins that clear, full or mini
    TSpins("t_spins", 1) = modern::t_spins;
    /// Clears that empty the board
    PerfectClears("perfect_clears", 1) = modern::perfect_clears;
    /// Clears that come right after another
    ComboClears("combo_clears", 1) = modern::combo_clears;
    /// T pieces that make no clearing spin
    WastedT("wasted_t", 1) = modern::wasted_t;
    /// I pieces that make no tetris
    WastedI("wasted_i", 1) = modern::wasted_i;
    /// 1 if the last clear so far was a tetris or a spin
    BackToBack("back_to_back", 1) = modern::back_to_back;
    /// The moves in a row that have cleared lines, up to this one
    ClearsInARow("clears_in_a_row", 2) = modern::clears_in_a_row;
    /// 1 if a T is in the hold after the move
    HoldsT("holds_t", 1) = modern::holds_t;
    /// 1 if an I is in the hold after the move
    HoldsI("holds_i", 1) = modern::holds_i;
    /// The waiting rows of garbage that the move does not cancel
    WaitingGarbage("waiting_garbage", 2) = modern::waiting_garbage;
    /// A table of the board's cells, row by row from the floor: 1 for each that is filled
    Cells("cells", 1) = tables::cells[width * height; width * height];
    /// A table with an entry for each column at each height
    HeightPatterns("height_patterns", 1) =
        tables::height_patterns[width * tables::HEIGHT_PATTERNS; width];
    /// A table with an entry for each column and its steps, up to 4, to both neighbours
    SurfacePatterns("surface_patterns", 1) =
        tables::surface_patterns[width * tables::SURFACE_PATTERNS; width];
    /// A table with an entry for each column with a hole, by the six cells under its top
    HolePatterns("hole_patterns", 1) = tables::hole_patterns[width * tables::HOLE_PATTERNS; width];
    /// A table with entries for each row of the stack, by its cells and by its height and fill
    RowPatterns("row_patterns", 1) =
        tables::row_patterns[tables::row_pattern_count(width); (height + 4) * tables::slots_per_row(width)];
    /// A table with an entry for each column and the free rows above it, at each of the NES's speeds
    HeadroomPatterns("headroom_patterns", 1) =
        tables::headroom_patterns[width * tables::HEADROOM_PATTERNS; width];
    /// A table with an entry for the lowest column and how many rows are ready for a tetris there
    WellPatterns("well_patterns", 1) = clears::well_patterns[width * 5; 1];
    /// A table of the lines left, the speed, the solid rows, and whether the last clear was a tetris
    Context("context", 1) = counters::context[counters::CONTEXT_ENTRIES; 5];
    /// A table of the hold with back-to-back, the clears in a row, and the waiting garbage
    ModernContext("modern_context", 1) = modern::modern_context[modern::CONTEXT_ENTRIES; 3];
    /// A table with an entry for each four neighbouring columns and their three steps, up to 4
    SlopePatterns("slope_patterns", 1) =
        tables::slope_patterns[width.saturating_sub(3) * tables::SLOPE_PATTERNS; width.saturating_sub(3)];
    /// A table with an entry for each notch, by the cells beside it and the rows that a T would clear
    NotchPatterns("notch_patterns", 1) =
        clears::notch_patterns[clears::NOTCH_PATTERNS; width.saturating_sub(2)];
    /// A table of the hold and the next three pieces, how far off a T and an I are, and the bag
    QueuePatterns("queue_patterns", 1) = queue::queue_patterns[queue::ENTRIES; queue::SLOTS];
}

impl Feature {
    /// Whether this is a table: many inputs, of which a few are active and the rest are zero.
    pub fn is_table(self) -> bool {
        self.slots(&Rules::default()).is_some()
    }

    /// How many inputs the feature gives a scorer.
    pub fn input_count(self, rules: &Rules) -> usize {
        self.list_length(rules).unwrap_or(1)
    }

    /// A name for each input: `holes`, or `step_counts[0]`, `step_counts[1]` and so on.
    pub(crate) fn input_names(self, rules: &Rules) -> Vec<String> {
        match self.list_length(rules) {
            None => vec![self.name().to_owned()],
            Some(length) => (0..length).map(|index| format!("{}[{index}]", self.name())).collect(),
        }
    }

    /// False where the heights, the piece's rows and the numbers of lines and cells are enough.
    /// Lookahead is quicker with those features alone.
    pub(crate) fn reads_cells(self) -> bool {
        use Feature::*;
        let of_heights =
            [LandingHeight, AggregateHeight, MeanHeight, MaxHeight, MinHeight, HeightRange];
        let others = [LinesCleared, Holes, Bumpiness, WellDepths, ColumnHeights, HeightDifferences];
        !of_heights.contains(&self) && !others.contains(&self)
    }

    /// Lanes hold whole numbers. The feature's value is that number over this one.
    pub(crate) fn denominator(self, width: u8) -> u8 {
        match self {
            Self::LandingHeight => 2,
            Self::MeanHeight => width,
            _ => 1,
        }
    }
}
