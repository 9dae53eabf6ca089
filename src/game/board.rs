//! The board, a bitmask per column.

use std::{fmt, ops::BitOr};

use super::{MAX_WIDTH, Placement, Rules, TopOut, drawing};
use crate::{Error, Result};

/// The locked cells. Columns count from the left and rows from the floor, both from zero.
///
/// ```
/// use evomino::{Board, Rules};
///
/// let board = Board::parse("#.........\n##.#######", &Rules::default())?;
/// assert_eq!(board.heights(), [2, 1, 0, 1, 1, 1, 1, 1, 1, 1]);
/// assert!(board.is_filled(0, 1) && !board.is_filled(2, 0));
/// # Ok::<(), evomino::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Board {
    /// The floor is a column's *highest* bit. Carries then run down the board, so "everything under
    /// the top cell" and "the rest of this empty run" each take one addition, not a ladder of shifts.
    columns: [u32; MAX_WIDTH],
    heights: [u8; MAX_WIDTH],
    filled_cells: u16,
    width: u8,
    height: u8,
}

/// A piece that has been added to a board, whose full rows are still there.
#[derive(Clone, Copy, Default)]
pub(super) struct Added {
    /// A bit for each of those rows.
    full: u32,
    /// The piece's lowest row, and the row above its highest.
    bottom: u8,
    top: u8,
}

/// What locking a piece did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Lock {
    pub lines: u8,
    pub overflowed: bool,
}

impl Board {
    pub(crate) fn empty(width: u8, height: u8) -> Self {
        Self { columns: [0; MAX_WIDTH], heights: [0; MAX_WIDTH], filled_cells: 0, width, height }
    }

    /// Reads rows of `.` and `#`, or of numbers with 0 for an empty cell, top row first. Rows left
    /// out at the top are empty. Cells may be parted by spaces or commas, and printed as lists or as
    /// a NumPy array. A single row with every cell of the board is read too, and so is the first
    /// page of a fumen, bare or within an address.
    pub fn parse(text: &str, rules: &Rules) -> Result<Self> {
        rules.check().map_err(|invalid| invalid.within("game"))?;
        drawing::cells(text, rules)
            .and_then(|cells| Self::of_cells(&cells, rules))
            .map_err(Error::Input)
    }

    /// The board with these cells filled, given in whole rows from the top.
    pub(crate) fn of_cells(cells: &[bool], rules: &Rules) -> Result<Self, String> {
        let mut columns = vec![0; rules.width.into()];
        let rows = cells.chunks(columns.len());
        let ceiling = rules.highest_stack();
        if rows.len() > ceiling.into() {
            return Err(format!("{} rows, but the board is {ceiling} high", rows.len()));
        }
        for (y, row) in (0..).zip(rows.rev()) {
            if !row.contains(&false) {
                return Err(format!(
                    "row {} from the floor is full, so it would have been cleared",
                    y + 1
                ));
            }
            for (column, &filled) in columns.iter_mut().zip(row) {
                *column |= if filled { row_bit(y) } else { 0 };
            }
        }
        Ok(Self::of_columns(&columns, rules.height))
    }

    /// A board with these [columns](Self::columns), which must be no more than `MAX_WIDTH`.
    pub(super) fn of_columns(given: &[u32], height: u8) -> Self {
        let columns = std::array::from_fn(|x| given.get(x).copied().unwrap_or(0));
        let filled_cells = given.iter().map(|column| column.count_ones() as u16).sum();
        let (heights, width) = ([0; MAX_WIDTH], given.len() as u8);
        let mut board = Self { columns, heights, filled_cells, width, height };
        board.set_columns(columns);
        board
    }

    /// The number of columns.
    pub fn width(&self) -> u8 {
        self.width
    }

    /// The number of rows. Each solid row that has entered takes one away.
    pub fn height(&self) -> u8 {
        self.height
    }

    /// Every column, with zeros past the width.
    pub(crate) fn columns(&self) -> &[u32; MAX_WIDTH] {
        &self.columns
    }

    /// The height of each column's top cell, from left to right. An empty column has 0.
    pub fn heights(&self) -> &[u8] {
        &self.heights[..self.width.into()]
    }

    /// Every column's height, with zeros past the width.
    pub(crate) fn padded_heights(&self) -> &[u8; MAX_WIDTH] {
        &self.heights
    }

    /// The height of column `x`, which wraps around so that no bounds check is needed.
    #[inline]
    fn height_at(&self, x: u8) -> u8 {
        self.heights[usize::from(x) % MAX_WIDTH]
    }

    #[inline]
    pub(crate) fn max_height(&self) -> u8 {
        self.heights.iter().fold(0, |max, &height| max.max(height))
    }

    /// Whether every column has fewer `rows`, in a few instructions on any processor.
    #[inline(always)]
    pub(crate) fn is_lower_than(&self, rows: u8) -> bool {
        let in_each_byte = |byte| u128::from_ne_bytes([byte; MAX_WIDTH]);
        (u128::from_ne_bytes(self.heights) + in_each_byte(0x80 - rows)) & in_each_byte(0x80) == 0
    }

    /// Whether the stack is higher than the rule allows.
    pub(crate) fn overflows(&self, top_out: TopOut) -> bool {
        self.max_height() > top_out.ceiling(self.height)
    }

    #[inline]
    pub(crate) fn aggregate_height(&self) -> u16 {
        self.heights.iter().map(|&height| u16::from(height)).sum()
    }

    #[inline]
    pub(crate) fn bumpiness(&self) -> u16 {
        let neighbours = self.heights[..self.width.into()].windows(2);
        neighbours.map(|pair| u16::from(pair[0].abs_diff(pair[1]))).sum()
    }

    #[inline]
    pub(crate) fn rows_with_holes(&self) -> u16 {
        let holes = self.columns.iter().map(|column| column.wrapping_neg() & !column);
        holes.fold(0, BitOr::bitor).count_ones() as u16
    }

    pub(crate) fn filled_cells(&self) -> u16 {
        self.filled_cells
    }

    /// Whether the cell in column `x` and row `y` is filled. Past the walls, none is.
    pub fn is_filled(&self, x: u8, y: u8) -> bool {
        x < self.width && y < 32 && self.columns[usize::from(x)] & row_bit(y) != 0
    }

    /// Whether the placement is between the walls and on no filled cell. The sky is free.
    #[inline]
    pub(crate) fn fits(&self, placement: Placement) -> bool {
        let overlap = |(column, piece): (&u32, u32)| column & piece;
        placement.x + placement.shape().width <= self.width
            && self.columns.iter().zip(piece_columns(placement)).map(overlap).fold(0, BitOr::bitor)
                == 0
    }

    /// Adds a piece that fits and rests, and removes the rows that it completes.
    #[inline(always)]
    pub(crate) fn lock(&mut self, placement: Placement, top_out: TopOut) -> Lock {
        let added = self.add(placement, top_out);
        self.clear(added, top_out)
    }

    /// The first half of [`Self::lock`]. The board is not whole again until the second.
    ///
    /// Each step runs over all sixteen columns without a branch, so that it compiles to a few vector
    /// instructions. Whether a move clears a line is too close to a coin toss to branch on.
    #[inline(always)]
    pub(super) fn add(&mut self, placement: Placement, top_out: TopOut) -> Added {
        static PAST_WALL: [[u32; MAX_WIDTH]; 2] = [[0; MAX_WIDTH], [!0; MAX_WIDTH]];
        // The remainder changes nothing, but spares a bounds check.
        let past_wall = &PAST_WALL.as_flattened()
            [(MAX_WIDTH - usize::from(self.width)) % MAX_WIDTH..][..MAX_WIDTH];
        let (columns, mut full) = (self.columns_with(placement), !0);
        for x in 0..MAX_WIDTH {
            full &= columns[x] | past_wall[x];
        }
        let (bottom, top) = (placement.y, placement.top());
        let may_clear = top_out.clears_first() | (top <= self.height);
        self.columns = columns;
        Added { full: full * u32::from(may_clear), bottom, top }
    }

    /// The second half, which removes the full rows.
    #[inline(always)]
    pub(super) fn clear(
        &mut self,
        Added { mut full, bottom, top }: Added,
        top_out: TopOut,
    ) -> Lock {
        let (mut columns, mut lines) = (self.columns, 0);
        loop {
            let row = full & full.wrapping_neg();
            for column in &mut columns {
                // Adding the cells above the row doubles them, which moves them down.
                *column = (*column & !row) + (*column & row.saturating_sub(1));
            }
            lines += u8::from(row != 0);
            full ^= row;
            if full == 0 {
                break;
            }
        }
        self.set_columns(columns);
        self.filled_cells = self.filled_cells + 4 - u16::from(lines * self.width);
        let is_locked_out = top_out == TopOut::LockOut && bottom >= self.height;
        let is_too_high = top - lines > top_out.ceiling(self.height);
        Lock { lines, overflowed: is_locked_out | is_too_high }
    }

    /// Lifts the stack by a row of garbage that has a hole at each bit of `holes`. The stack must not
    /// [overflow](Self::overflows), or it could lose cells.
    pub(crate) fn raise(&mut self, holes: u16) {
        let mut columns = self.columns;
        for (x, column) in columns[..self.width.into()].iter_mut().enumerate() {
            *column = *column >> 1 | if holes >> x & 1 == 0 { row_bit(0) } else { 0 };
        }
        self.filled_cells += u16::from(self.width) - holes.count_ones() as u16;
        self.set_columns(columns);
    }

    /// Lifts the stack by a row that never clears. That is the same as a lower ceiling.
    pub(crate) fn add_solid_row(&mut self) {
        self.height = self.height.saturating_sub(1);
    }

    /// The columns with a piece added, before any row is removed.
    #[inline(always)]
    pub(crate) fn columns_with(&self, placement: Placement) -> [u32; MAX_WIDTH] {
        let piece = piece_columns(placement);
        std::array::from_fn(|x| self.columns[x] | piece[x])
    }

    #[inline(always)]
    fn set_columns(&mut self, columns: [u32; MAX_WIDTH]) {
        for (height, column) in self.heights.iter_mut().zip(&columns) {
            // The exponent of the top cell's bit, since no common vector instruction counts zeros.
            let exponent = (((column & column.wrapping_neg()) as i32 as f32).to_bits() >> 23) as u8;
            *height = (127 + 32 - exponent) & if exponent == 0 { 0 } else { !0 };
        }
        self.columns = columns;
    }
}

impl Placement {
    /// The same rotation and column, dropped from above the stack of `board`.
    #[inline]
    pub(crate) fn dropped_on(self, board: &Board) -> Self {
        let bottoms = self.shape().bottoms;
        let rest =
            |dx: u8| i32::from(board.height_at(self.x + dx)) - i32::from(bottoms[usize::from(dx)]);
        Self { y: rest(0).max(rest(1)).max(rest(2)).max(rest(3)) as u8, ..self }
    }
}

pub(super) fn row_bit(y: u8) -> u32 {
    1 << 31 >> y
}

/// The placement's cells in each column of the board.
#[inline(always)]
fn piece_columns(placement: Placement) -> [u32; MAX_WIDTH] {
    // The remainder changes nothing, but spares a bounds check.
    let strip =
        &placement.shape().strip[MAX_WIDTH - usize::from(placement.x) % MAX_WIDTH..][..MAX_WIDTH];
    let mut columns = [0; MAX_WIDTH];
    for (column, cells) in columns.iter_mut().zip(strip) {
        // Only a falling piece can be above all 32 rows, and there it touches nothing.
        *column = cells.unbounded_shr(placement.y.into());
    }
    columns
}

/// The rows in the form that [`Board::parse`] reads.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for y in (0..self.height).rev() {
            let row = (0..self.width).map(|x| if self.is_filled(x, y) { '#' } else { '.' });
            writeln!(f, "{}", row.collect::<String>())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Piece;

    fn read(text: &str) -> Result<Board, String> {
        let rules = Rules { width: 4, height: 5, ..Rules::default() };
        Board::parse(text, &rules).map_err(|error| error.to_string())
    }

    fn board(text: &str) -> Result<Board, String> {
        read(&text.replace(' ', "\n"))
    }

    fn drop_upright_i(board: &mut Board, top_out: TopOut) -> Lock {
        board.lock(Placement { piece: Piece::I, turns: 1, x: 3, y: 0 }.dropped_on(board), top_out)
    }

    #[test]
    fn rows_clear_around_one_that_is_not_full() {
        let mut stack = board("#... ###. .##. ###.").unwrap();
        assert_eq!(drop_upright_i(&mut stack, TopOut::Overflow).lines, 2);
        assert_eq!(stack, board("#..# .###").unwrap());
    }

    #[test]
    fn a_clear_saves_an_overflow_under_one_rule_only() {
        for (top_out, lines, overflowed) in [
            (TopOut::Overflow, 0, true),
            (TopOut::BlockedSpawn, 0, true),
            (TopOut::OverflowAfterClears, 1, false),
        ] {
            let mut stack = board("###. .### .###").unwrap();
            assert_eq!(drop_upright_i(&mut stack, top_out), Lock { lines, overflowed });
        }
    }

    #[test]
    fn a_matrix_is_a_board_however_it_is_printed() {
        for text in [
            "0000\n1000\n1101",
            "1 0 0 0\n1\t1\t0\t1",
            "1,0,0,0\n1;1;0;1\n,,,",
            "[[1, 0, 0, 0], [1, 1, 0, 1]]",
            "[[1. 0. 0. 0.]\n [1. 1. 0. 1.]]",
            "array([[1, 0, 0, 0],\n       [1, 1, 0, 1]], dtype=int8)",
            "[[ True False False False]\n [ True  True False  True]]",
            "# . . .\n# # . #",
            "array([['#', '.', '.', '.'],\n ['#', '#', '.', '#']], dtype='<U1')",
            "[\"1000\", \"1101\"]",
            "int board[2][4] = {{7, 0, 0, 0}, {3, 3, 0, 12}};",
            "[[true, false, false, false], [true, true, false, true]]",
            "5.0e+00 0.0e+00 0.0e+00 0.0e+00\n2.0e+00 2.0e+00 0.0e+00 1.0e+00",
            "00000000000070003305",
            "[0 0 0 0 0 0 0 0 0 0 0\n 0 1 0 0 0 1 1 0 1]",
        ] {
            assert_eq!(read(text), board("#... ##.#"), "{text}");
        }
        for (text, cause) in [
            ("1 -1 0 0", "line 1: `-1` is neither 0 nor"),
            ("1 0 0 0\n1 0.5 0 0", "line 2: `0.5`"),
            ("10001101", "8 cells"),
            ("1101\n1000\n0000", "top row first"),
            ("11011000000000000000", "top row first"),
            ("[[1 0 0 0]\n [1 1 0 1]", "never closed"),
            ("v115@vhAAgH", "fumen"),
        ] {
            assert!(read(text).unwrap_err().contains(cause), "{text}");
        }
    }

    #[test]
    fn bad_drawings_name_the_line_and_cause() {
        assert_eq!(board("#... #x..").unwrap_err(), "line 2: 'x' is neither `.` nor `#`");
        assert!(board("#..").unwrap_err().starts_with("line 1: 3 cells, but the board is 4 wide"));
        assert!(board("####").unwrap_err().contains("full"));
        assert!(board(&".... ".repeat(6)).unwrap_err().starts_with("6 rows"));
    }
}
