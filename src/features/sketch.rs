//! What an entry of a table, or a site of a column network, looks like on a board.

use serde::Serialize;

use super::{
    Feature,
    tables::{
        HEIGHT_PATTERNS, HOLE_PATTERNS, SLOPE_PATTERNS, SURFACE_PATTERNS, cell_patterns,
        pattern_width,
    },
};
use crate::game::Rules;

/// A part of a board.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Sketch {
    /// From the top down: `#` is filled, `.` is empty, and `|` is a wall.
    pub rows: Vec<String>,
    /// Where it lies. Columns and rows count from 1.
    pub place: String,
}

fn cell(is_filled: bool) -> char {
    if is_filled { '#' } else { '.' }
}

impl Sketch {
    /// Those [values of a site](super::SITES) that its sketch shows.
    pub fn shown_of_site(values: Vec<i16>) -> Vec<i16> {
        match values[..] {
            [a, b, c, d, _, holes, _, at_edge] => vec![a, b, c, d, holes.min(1), at_edge],
            _ => values,
        }
    }

    pub fn of_site(shown: &[i16], rules: &Rules) -> Self {
        match *shown {
            [far_left, left, right, far_right, holes, at_edge] => {
                let heights = [left + far_left, left, 0, right, right + far_right];
                // A wall is one step of the full height, and then level.
                let wall_left = at_edge == 1 && (left, far_left) == (4, 0);
                let is_wall = |x: usize| at_edge == 1 && if wall_left { x < 2 } else { x > 2 };
                let stacks = || (0..5).filter(|&x| !is_wall(x)).map(|x| heights[x]);
                let (low, high) = (stacks().fold(0, i16::min), stacks().fold(0, i16::max));
                let row = |y| {
                    (0..5).map(|x| if is_wall(x) { '|' } else { cell(y <= heights[x]) }).collect()
                };
                let place = if holes == 1 { "hole in the middle" } else { "no hole" };
                Self { rows: (low..=high).rev().map(row).collect(), place: place.into() }
            }
            [empty, gaps, has_hole, over_hole, ..] => {
                // The unit cannot tell where the gaps are, so the widest is put at the left.
                let widest = ".".repeat((empty - gaps + 1).max(0) as usize * usize::from(gaps > 0));
                let row = widest + &"#.".repeat((gaps - 1).max(0) as usize);
                let place = ["no hole", "has a hole", "over a hole", "has one, over one"];
                Self {
                    rows: vec![format!("{row:#<0$}", rules.width.into())],
                    place: place[(has_hole + 2 * over_hole) as usize].into(),
                }
            }
            _ => unreachable!("a site is a column or a row"),
        }
    }
}

impl Feature {
    /// `None` unless the entry is a pattern of cells.
    pub(crate) fn sketch(self, entry: usize, rules: &Rules) -> Option<Sketch> {
        let width = usize::from(rules.width);
        let in_column = |rows, x: usize| Some(Sketch { rows, place: format!("column {}", x + 1) });
        match self {
            Self::Cells => Some(Sketch {
                rows: vec![(0..width).map(|x| cell(x == entry % width)).collect()],
                place: format!("row {}", entry / width + 1),
            }),
            Self::HeightPatterns => {
                let height = entry % HEIGHT_PATTERNS;
                let rows = (0..height.max(rules.height.into())).rev();
                in_column(rows.map(|y| cell(y < height).into()).collect(), entry / HEIGHT_PATTERNS)
            }
            Self::SurfacePatterns => {
                let (x, steps) = (entry / SURFACE_PATTERNS, entry % SURFACE_PATTERNS);
                let (heights, walls) = ([steps / 9, 4, steps % 9], [x == 0, false, x + 1 == width]);
                let stacks = || heights.into_iter().zip(walls).filter(|it| !it.1).map(|it| it.0);
                let row = |y| {
                    heights
                        .iter()
                        .zip(walls)
                        .map(|(&top, wall)| if wall { '|' } else { cell(y <= top) })
                        .collect()
                };
                in_column((stacks().min()?..=stacks().max()?).rev().map(row).collect(), x)
            }
            Self::SlopePatterns => {
                let mut heights = vec![0];
                for digit in [entry % SLOPE_PATTERNS / 81, entry / 9 % 9, entry % 9] {
                    heights.push(heights[heights.len() - 1] + digit as i16 - 4);
                }
                let row = |y| heights.iter().map(|&top| cell(y <= top)).collect();
                let rows =
                    (*heights.iter().min()?..=*heights.iter().max()?).rev().map(row).collect();
                Some(Sketch { rows, place: format!("from column {}", entry / SLOPE_PATTERNS + 1) })
            }
            Self::NotchPatterns => {
                let is_set = |bit: usize| entry >> bit & 1 == 1;
                let row = |bit| [is_set(bit + 3), false, is_set(bit)].map(cell).iter().collect();
                let clears = ["no row", "its upper row", "its lower row", "two rows"][entry >> 6];
                let rows = (0..3).map(row).chain(["#.#".into()]).collect();
                Some(Sketch { rows, place: format!("a T clears {clears}") })
            }
            Self::HolePatterns => {
                let under = (0..HOLE_PATTERNS.ilog2()).map(|depth| entry >> depth & 1 == 0);
                in_column(
                    [true].into_iter().chain(under).map(|it| cell(it).into()).collect(),
                    entry / HOLE_PATTERNS,
                )
            }
            Self::RowPatterns if entry < cell_patterns(width) => {
                let first = (entry >> (pattern_width(width) + 1)) * pattern_width(width);
                let cells = pattern_width(width).min(width - first);
                let row = (0..cells).rev().map(|bit| cell(entry >> (bit + 1) & 1 == 1)).collect();
                let part = if cells == width {
                    "a row".into()
                } else {
                    format!("from column {}", first + 1)
                };
                let hole = if entry & 1 == 1 { ", with a hole" } else { "" };
                Some(Sketch { rows: vec![row], place: format!("{part}{hole}") })
            }
            _ => None,
        }
    }
}
