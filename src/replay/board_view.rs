//! One moment of a board, for the terminal, a GIF or a page.

use super::Tray;
use crate::game::{Game, MAX_WIDTH, Piece, Placement, Rules, TopOut};

/// The highest board and the sky above it.
pub(super) const ROWS: usize = 32;

/// The floor row first.
pub(super) type Cells = [[Cell; MAX_WIDTH]; ROWS];

/// What shows in one square of the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cell {
    Empty,
    Solid(Piece),
    /// Where the piece will land.
    Ghost(Piece),
    /// Where the model would put it.
    Hint,
    /// Part of a row that is about to go.
    Flash,
    /// Part of a row of garbage that has risen.
    Garbage,
    /// Part of a row that never clears.
    Bedrock,
}

/// The cells, and what lies around them.
#[derive(Clone)]
pub(crate) struct BoardView {
    pub width: u8,
    pub height: u8,
    pub solid_rows: usize,
    pub tray: Tray,
    /// The rows of garbage that have not risen yet.
    pub waiting: u8,
    /// Whether the game goes on above the visible rows.
    has_sky: bool,
    in_hand: Piece,
    cells: Cells,
}

impl BoardView {
    /// A game whose locked cells have these `colours`.
    pub(super) fn new(game: &Game, colours: &Cells) -> Self {
        let rules @ Rules { width, height, .. } = *game.rules();
        let solid_rows = usize::from(height - game.board().height());
        let cells = std::array::from_fn(|y| match y.checked_sub(solid_rows) {
            Some(y) => colours[y],
            None => [Cell::Bedrock; MAX_WIDTH],
        });
        Self {
            width,
            height,
            solid_rows,
            tray: Tray::of(game),
            waiting: game.waiting_garbage(),
            has_sky: Self::has_sky(&rules),
            in_hand: game.piece(),
            cells,
        }
    }

    /// Whether pieces enter, and may lock, above the visible rows.
    pub fn has_sky(rules: &Rules) -> bool {
        rules.parts().end.top_out == TopOut::LockOut
    }

    /// How many rows above the visible ones must be shown, since a piece or the stack is there.
    pub fn sky(&self) -> u8 {
        let is_in_use = |row: &[Cell; MAX_WIDTH]| row.iter().any(|&cell| cell != Cell::Empty);
        let highest = self.cells[self.height.into()..].iter().rposition(is_in_use);
        highest.filter(|_| self.has_sky).map_or(0, |row| row as u8 + 1)
    }

    /// The cell in column `x` of row `y`, where 0 is the floor.
    pub fn cell(&self, x: u8, y: u8) -> Cell {
        self.cells.get(usize::from(y)).map_or(Cell::Empty, |row| row[usize::from(x)])
    }

    /// From the floor up, a letter for each cell, without the empty ones at the end. A piece's letter
    /// is small where it will land.
    pub(super) fn letters(&self) -> String {
        let cells = (0..self.height + self.sky())
            .flat_map(|y| (0..self.width).map(move |x| self.cell(x, y)));
        let letter = |cell| match cell {
            Cell::Empty => ".".into(),
            Cell::Solid(piece) => piece.to_string(),
            Cell::Ghost(piece) => piece.to_string().to_lowercase(),
            Cell::Hint => "H".into(),
            Cell::Flash => "F".into(),
            Cell::Garbage => "G".into(),
            Cell::Bedrock => "B".into(),
        };
        cells.map(letter).collect::<String>().trim_end_matches('.').into()
    }

    pub fn paint(&mut self, placement: Placement, cell: Cell) {
        for (x, y) in visible_cells(placement) {
            if let Some(row) = self.cells.get_mut(y + self.solid_rows) {
                row[x] = cell;
            }
        }
    }

    /// Adds the piece in the air. If that is not the one in hand, it has come through the hold.
    pub fn paint_falling(&mut self, placement: Placement) {
        self.paint(placement, Cell::Solid(placement.piece));
        if placement.piece != self.in_hand {
            self.tray.swap(std::mem::replace(&mut self.in_hand, placement.piece));
        }
    }

    pub fn flash_full_rows(&mut self) {
        for row in self.cells.iter_mut().map(|row| &mut row[..self.width.into()]) {
            if row.iter().all(|cell| matches!(cell, Cell::Solid(_) | Cell::Garbage)) {
                row.fill(Cell::Flash);
            }
        }
    }
}

pub(super) fn visible_cells(placement: Placement) -> impl Iterator<Item = (usize, usize)> {
    placement.cells().into_iter().map(|(x, y)| (x.into(), y.into())).filter(|&(_, y)| y < ROWS)
}
