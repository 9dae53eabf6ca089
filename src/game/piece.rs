//! The seven pieces and their shapes, which are those of the Super Rotation System.

use std::{fmt, str::FromStr};

use super::MAX_WIDTH;
use crate::{Error, Result};

/// A tetromino. It prints as its letter, and parses from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Piece {
    /// Four cells in a line.
    I,
    /// Three in a line, and one above the left end.
    J,
    /// Three in a line, and one above the right end.
    L,
    /// The square.
    O,
    /// Two pairs, the upper one further right.
    S,
    /// Three in a line, and one above the middle.
    T,
    /// Two pairs, the upper one further left.
    Z,
}

/// A piece in one rotation, trimmed to its cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    pub width: u8,
    pub height: u8,
    /// Four rows of each column. As on the board, the highest bit is the lowest row.
    pub columns: [u8; 4],
    /// The same columns on the floor of a board, from the middle of an empty strip. A window into
    /// it is the piece at any place.
    pub(super) strip: [u32; 2 * MAX_WIDTH],
    /// The row of each column's lowest cell. Past the width, it is too high to touch anything.
    pub bottoms: [u8; 4],
    /// Where the trimmed shape lies in the box that the piece turns in, from the bottom left.
    pub inset: (u8, u8),
    cells: [(u8, u8); 4],
}

impl Piece {
    /// The seven pieces, in alphabetical order.
    pub const ALL: [Self; 7] = [Self::I, Self::J, Self::L, Self::O, Self::S, Self::T, Self::Z];

    /// The pieces of some letters, such as `TSZIO`. Spaces and commas may part them.
    pub fn queue(letters: &str) -> Result<Vec<Self>> {
        let letters = letters.chars().filter(|&letter| letter != ',' && !letter.is_whitespace());
        letters.map(|letter| letter.to_string().parse()).collect()
    }

    /// The four cells in the first rotation, as (x, y) from the bottom left.
    pub fn cells(self) -> [(u8, u8); 4] {
        self.shape(0).cells
    }

    /// The shape after `turns` quarter turns clockwise.
    #[inline]
    pub(crate) fn shape(self, turns: u8) -> &'static Shape {
        &SHAPES[self as usize][usize::from(turns % 4)]
    }

    /// How many rotations differ in more than position.
    #[inline]
    pub(crate) fn distinct_rotations(self) -> u8 {
        match self {
            Self::O => 1,
            Self::I | Self::S | Self::Z => 2,
            Self::J | Self::L | Self::T => 4,
        }
    }

    /// The most rows that the piece takes in any rotation.
    #[inline]
    pub(crate) fn length(self) -> u8 {
        self.shape(0).width
    }

    /// The piece as it spawns, in the square box that it turns in, top row first.
    const fn drawing(self) -> &'static [&'static str] {
        match self {
            Self::I => &["....", "####", "....", "...."],
            Self::J => &["#..", "###", "..."],
            Self::L => &["..#", "###", "..."],
            Self::O => &["##", "##"],
            Self::S => &[".##", "##.", "..."],
            Self::T => &[".#.", "###", "..."],
            Self::Z => &["##.", ".##", "..."],
        }
    }
}

static SHAPES: [[Shape; 4]; 7] = {
    let mut shapes = [[Shape::of(Piece::O, 0); 4]; 7];
    let mut index = 0;
    while index < 28 {
        shapes[index / 4][index % 4] = Shape::of(Piece::ALL[index / 4], index % 4);
        index += 1;
    }
    shapes
};

impl Shape {
    const fn of(piece: Piece, turns: usize) -> Self {
        let drawing = piece.drawing();
        let size = drawing.len();
        // The turned box, a bitmask per column.
        let mut boxed = [0u8; 8];
        let mut cell = 0;
        while cell < size * size {
            let (mut x, mut y) = (cell % size, cell / size);
            let filled = drawing[size - 1 - y].as_bytes()[x] == b'#';
            let mut turn = 0;
            while turn < turns {
                (x, y) = (y, size - 1 - x);
                turn += 1;
            }
            boxed[x] |= (filled as u8) << (3 - y);
            cell += 1;
        }

        let rows = boxed[0] | boxed[1] | boxed[2] | boxed[3];
        let bottom = rows.leading_zeros() as u8 - 4;
        let left = u64::from_le_bytes(boxed).trailing_zeros() as usize / 8;
        let (mut columns, mut bottoms, mut width) = ([0; 4], [64; 4], 0);
        let mut strip = [0; 2 * MAX_WIDTH];
        while boxed[left + width] != 0 {
            columns[width] = boxed[left + width] << bottom;
            strip[MAX_WIDTH + width] = (columns[width] as u32) << 28;
            bottoms[width] = columns[width].leading_zeros() as u8 - 4;
            width += 1;
        }
        let height = rows.count_ones() as u8;
        let (mut cells, mut found, mut cell) = ([(0, 0); 4], 0, 0);
        while found < 4 {
            cells[found] = (cell / 4, cell % 4);
            found += (columns[cell as usize / 4] & 8 >> (cell % 4) != 0) as usize;
            cell += 1;
        }
        let inset = (left as u8, bottom);
        Self { width: width as u8, height, columns, strip, bottoms, inset, cells }
    }

    /// The four cells as (x, y), column by column from the bottom left.
    pub fn cells(&self) -> [(u8, u8); 4] {
        self.cells
    }

    /// The columns in one number, four bits each.
    pub fn packed(&self) -> i16 {
        self.columns.iter().fold(0, |packed, &bits| packed << 4 | i16::from(bits))
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl FromStr for Piece {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL
            .into_iter()
            .find(|piece| piece.to_string().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| {
                Error::Input(format!(
                    "`{text}` is not a piece; the pieces are I, J, L, O, S, T and Z"
                ))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_is_clockwise_within_the_box() {
        let turned = Piece::J.shape(1);
        assert_eq!(turned.cells(), [(0, 0), (0, 1), (0, 2), (1, 2)]);
        assert_eq!((turned.inset, turned.bottoms[1]), ((1, 0), 2));
        assert_eq!([0, 1, 2, 3].map(|t| Piece::I.shape(t).inset), [(0, 2), (2, 0), (0, 1), (1, 0)]);
    }

    #[test]
    fn distinct_rotations_are_the_first_ones() {
        for piece in Piece::ALL {
            let distinct = piece.distinct_rotations();
            for (a, b) in (0..16).map(|pair| (pair / 4, pair % 4)) {
                let same = piece.shape(a).columns == piece.shape(b).columns;
                assert_eq!(same, a % distinct == b % distinct, "{piece} {a} {b}");
            }
        }
    }
}
