//! The protocol's board, which has more rows than ours can.

use serde_json::Value;

use crate::game::{Board, Placement, Rules};

const WIDTH: u8 = 10;
const ROWS: usize = 40;
const FULL_ROW: u16 = (1 << WIDTH) - 1;

/// A bit for each filled cell, with the floor's row first. No row is full.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Matrix([u16; ROWS]);

impl Matrix {
    pub fn of(board: &Board) -> Self {
        let row = |y| (0..WIDTH).map(|x| u16::from(board.is_filled(x, y as u8)) << x).sum();
        Self(std::array::from_fn(row))
    }

    /// Reads the `board` of a message, where any text is a filled cell.
    pub fn of_cells(rows: &[Vec<Option<String>>]) -> Result<Self, String> {
        if rows.len() != ROWS {
            return Err(format!("it has {} rows, and needs {ROWS}", rows.len()));
        }
        let mut matrix = Self([0; ROWS]);
        for (y, (bits, cells)) in matrix.0.iter_mut().zip(rows).enumerate() {
            if cells.len() != usize::from(WIDTH) {
                return Err(format!("row {y} has {} cells, and needs {WIDTH}", cells.len()));
            }
            *bits = cells.iter().enumerate().map(|(x, cell)| u16::from(cell.is_some()) << x).sum();
            if *bits == FULL_ROW {
                return Err(format!("row {y} is full, so it would have been cleared"));
            }
        }
        Ok(matrix)
    }

    /// The `board` of a message. A game keeps no colours, so every cell is garbage.
    pub fn cells(&self) -> Value {
        let cells = |row: &u16| (0..WIDTH).map(|x| (row >> x & 1 == 1).then_some("G")).collect();
        Value::Array(self.0.iter().map(cells).collect())
    }

    /// The rows that a board under these rules can hold. Pieces enter far below any others.
    pub fn board(&self, rules: &Rules) -> Board {
        let kept = &self.0[..rules.highest_stack().into()];
        let cells = kept.iter().rev().flat_map(|row| (0..WIDTH).map(move |x| row >> x & 1 == 1));
        Board::of_cells(&cells.collect::<Vec<_>>(), rules).expect("they fit, and none is full")
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; ROWS]
    }

    /// Locks a piece, and returns the lines that it clears. How it got there is the host's affair.
    pub fn lock(&mut self, placement: Placement) -> Result<u8, &'static str> {
        let cells = placement.cells().map(|(x, y)| (x, usize::from(y)));
        let is_filled = |x: u8, y: usize| self.0[y] >> x & 1 == 1;
        if cells.iter().any(|&(x, y)| x >= WIDTH || y >= ROWS) {
            return Err("the piece is off the board");
        } else if cells.iter().any(|&(x, y)| is_filled(x, y)) {
            return Err("the piece overlaps the stack");
        } else if cells.iter().all(|&(x, y)| y > 0 && !is_filled(x, y - 1)) {
            return Err("the piece rests on nothing");
        }
        cells.into_iter().for_each(|(x, y)| self.0[y] |= 1 << x);
        let left: Vec<u16> = self.0.into_iter().filter(|&row| row != FULL_ROW).collect();
        self.0 = std::array::from_fn(|y| left.get(y).copied().unwrap_or(0));
        Ok((ROWS - left.len()) as u8)
    }
}
