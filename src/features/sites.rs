//! What the units of a column network see of each column, and of each row of the stack.
//!
//! Each of these *sites* has its inputs, and then a 1 if it counts. Nothing grows with the board, so
//! that a unit means the same on any.

use super::{
    Afterstates, List,
    heights::max_height,
    holes::{hole_rows, holes_of},
};
use crate::{
    game::MAX_WIDTH,
    lanes::{Bits, Int, Plane, compiled_for},
};

/// One input of a site. It reaches the units less its `centre`, and over its `size`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SiteInput {
    pub name: &'static str,
    pub centre: f32,
    pub size: f32,
}

impl SiteInput {
    /// What was measured, given what reached the units.
    pub fn value(&self, input: f32) -> i16 {
        (input * self.size + self.centre).round() as i16
    }
}

const fn input(name: &'static str, centre: f32, size: f32) -> SiteInput {
    SiteInput { name, centre, size }
}

/// The name and the inputs of a column, and of a row. A step is how much higher the outer of two
/// columns is.
pub(crate) const SITES: [(&str, &[SiteInput]); 2] = [
    (
        "column",
        &[
            input("far_left_step", 0.0, 2.0),
            input("left_step", 0.0, 2.0),
            input("right_step", 0.0, 2.0),
            input("far_right_step", 0.0, 2.0),
            input("free_rows", 4.0, 2.0),
            input("holes", 0.25, 0.5),
            input("cover", 0.5, 1.0),
            input("at_edge", 0.25, 0.5),
        ],
    ),
    (
        "row",
        &[
            input("empty_cells", 4.0, 2.0),
            input("gaps", 2.0, 1.0),
            input("has_hole", 0.25, 0.5),
            input("over_hole", 0.5, 0.5),
        ],
    ),
];

/// Steps are held to this, and one up a wall is this.
const HIGHEST_STEP: i16 = 4;
/// More free rows than this look alike.
const FREE_ROWS: i16 = 10;

#[inline(always)]
pub(super) fn column_holes<B: Bits, const W: usize>(after: &Afterstates<B, W>, x: usize) -> Int<B> {
    after.heights()[x] - after.columns()[x].count()
}

/// How many of the columns have a cell in row `y`, which must be a row of the lanes.
#[inline(always)]
pub(super) fn count_in_row<B: Bits>(columns: &[B], y: usize) -> Int<B> {
    let mut count = columns[0].cell(y as u32);
    for column in &columns[1..] {
        count += column.cell(y as u32);
    }
    count
}

#[inline(always)]
fn step<B: Bits, const W: usize>(after: &Afterstates<B, W>, inner: usize, outer: usize) -> Int<B> {
    let step = after.height_or_wall(outer) - after.height_or_wall(inner);
    step.max(-HIGHEST_STEP).min(HIGHEST_STEP)
}

/// A column at a time, since all their planes together would not fit in the first-level cache.
pub(super) fn columns<B: Bits, const W: usize>(
    vectors: &[Afterstates<B, W>],
    planes: &mut [Plane],
) {
    compiled_for(
        vectors[0].isa,
        #[inline(always)]
        || {
            for (x, planes) in planes.chunks_exact_mut(SITES[0].1.len() + 1).enumerate() {
                for (vector, after) in vectors.iter().enumerate() {
                    column(after, x, &mut List::new(planes, vector * B::LANES));
                }
            }
        },
    );
}

#[inline(always)]
fn column<B: Bits, const W: usize>(after: &Afterstates<B, W>, x: usize, out: &mut List) {
    let (column, left) = (after.columns()[x], x.wrapping_sub(1));
    out.extend([
        step(after, left, x.wrapping_sub(2)),
        step(after, x, left),
        step(after, x, x + 1),
        step(after, x + 1, x + 2),
        (after.int(after.board_height.into()) - after.heights()[x]).min(FREE_ROWS),
        column_holes(after, x),
        (holes_of(column).sky() & column).count(),
        after.int((x == 0 || x + 1 == after.width()).into()),
        after.int(1),
    ]);
}

pub(super) fn rows<B: Bits, const W: usize>(vectors: &[Afterstates<B, W>], planes: &mut [Plane]) {
    compiled_for(
        vectors[0].isa,
        #[inline(always)]
        || {
            for (vector, after) in vectors.iter().enumerate() {
                each_row(after, &mut List::new(planes, vector * B::LANES));
            }
        },
    );
}

#[inline(always)]
fn each_row<B: Bits, const W: usize>(after: &Afterstates<B, W>, out: &mut List) {
    // A gap is counted by its left end. Neighbouring cells cannot both be one, so two columns share a mask.
    let (mut ends, pairs) = ([after.no_cells(); MAX_WIDTH / 2], after.width().div_ceil(2));
    for (pair, ends) in ends[..pairs].iter_mut().enumerate() {
        let before = after.column_or_wall((2 * pair).wrapping_sub(1));
        let (left, right) = (after.columns()[2 * pair], after.column_or_wall(2 * pair + 1));
        *ends = (before & !left) | (left & !right);
    }
    let (top, holes) = (max_height(after), hole_rows(after));
    let over_holes = holes.rising().up(1);
    for y in 0..(top.largest() as usize).min(out.left() / (SITES[1].1.len() + 1)) {
        let in_stack = top.above(y as i16);
        out.extend([
            in_stack.select(after.int(after.width() as i16) - count_in_row(after.columns(), y), 0),
            in_stack.select(count_in_row(&ends[..pairs], y), 0),
            holes.cell(y as u32),
            in_stack.select(over_holes.cell(y as u32), 0),
            in_stack.ones(),
        ]);
    }
    out.fill(after.int(0));
}
