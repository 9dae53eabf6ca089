//! A game as a spectator sees it: with the colour of every cell, and a piece in the air.

use crate::game::{Game, MAX_WIDTH, Piece, Placement, Rules};

/// The highest board and the sky above it.
const ROWS: usize = 32;

/// A [`Game`], which makes every ruling, and what the game itself has no need to remember.
#[derive(Clone)]
pub(super) struct Scene {
    game: Game,
    /// The piece that each locked cell came from, floor row first.
    colours: [[Option<Piece>; MAX_WIDTH]; ROWS],
    tetrises: u64,
}

impl Scene {
    pub fn new(rules: &Rules, seed: u64) -> Self {
        Self { game: Game::new(rules, seed), colours: [[None; MAX_WIDTH]; ROWS], tetrises: 0 }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn tetrises(&self) -> u64 {
        self.tetrises
    }

    /// Whether locking `placement` would clear any line.
    pub fn clears(&self, placement: Placement) -> bool {
        self.game.clone().place(placement) > 0
    }

    pub fn place(&mut self, placement: Placement) {
        for (x, y) in visible_cells(placement) {
            self.colours[y][x] = Some(placement.piece);
        }
        let lines = self.game.place(placement);
        self.tetrises += u64::from(lines == 4);
        if lines > 0 {
            let width = usize::from(self.game.rules().width);
            for y in (placement.y.into()..ROWS.min(placement.top().into())).rev() {
                if self.colours[y][..width].iter().all(Option::is_some) {
                    self.colours.copy_within(y + 1.., y);
                    self.colours[ROWS - 1] = [None; MAX_WIDTH];
                }
            }
        }
    }

    /// The locked cells, to which the moving parts can be added.
    pub fn picture(&self) -> Picture {
        let Rules { width, height, .. } = *self.game.rules();
        let cells = self.colours.map(|row| row.map(|piece| piece.map_or(Cell::Empty, Cell::Solid)));
        Picture { width, height, cells }
    }
}

/// What shows in one square of the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Empty,
    Solid(Piece),
    /// Where the piece will land.
    Ghost(Piece),
    /// Where the model would put it.
    Hint,
    /// Part of a row that is about to go.
    Flash,
}

/// One moment of the board, for the terminal or for a GIF.
#[derive(Clone)]
pub(super) struct Picture {
    pub width: u8,
    pub height: u8,
    cells: [[Cell; MAX_WIDTH]; ROWS],
}

impl Picture {
    /// The cell in column `x` of row `y`, where 0 is the floor.
    pub fn cell(&self, x: u8, y: u8) -> Cell {
        self.cells.get(usize::from(y)).map_or(Cell::Empty, |row| row[usize::from(x)])
    }

    pub fn paint(&mut self, placement: Placement, cell: Cell) {
        for (x, y) in visible_cells(placement) {
            self.cells[y][x] = cell;
        }
    }

    pub fn flash_full_rows(&mut self) {
        for row in self.cells.iter_mut().map(|row| &mut row[..self.width.into()]) {
            if row.iter().all(|cell| matches!(cell, Cell::Solid(_))) {
                row.fill(Cell::Flash);
            }
        }
    }
}

fn visible_cells(placement: Placement) -> impl Iterator<Item = (usize, usize)> {
    placement.cells().into_iter().map(|(x, y)| (x.into(), y.into())).filter(|&(_, y)| y < ROWS)
}
