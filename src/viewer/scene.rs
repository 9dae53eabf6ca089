//! A game as a spectator sees it: with the colour of every cell, and a piece in the air.

use crate::game::{Game, MAX_WIDTH, Move, Piece, Placement, Rules};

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
        Self { game: Game::start(rules, seed), colours: [[None; MAX_WIDTH]; ROWS], tetrises: 0 }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn tetrises(&self) -> u64 {
        self.tetrises
    }

    /// Whether a move would clear any line.
    pub fn clears(&self, made: Move) -> bool {
        self.game.clone().play_unchecked(made) > 0
    }

    pub fn play(&mut self, made: Move) {
        let lines = self.game.play_unchecked(made);
        let Some(placement) = made.placement() else { return };
        for (x, y) in visible_cells(placement) {
            self.colours[y][x] = Some(placement.piece);
        }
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
    pub fn picture(&self) -> BoardView {
        let Rules { width, height, .. } = *self.game.rules();
        let solid_rows = usize::from(height - self.game.board().height());
        let cells = std::array::from_fn(|y| match y.checked_sub(solid_rows) {
            Some(y) => self.colours[y].map(|piece| piece.map_or(Cell::Empty, Cell::Solid)),
            None => [Cell::Bedrock; MAX_WIDTH],
        });
        BoardView { width, height, solid_rows, cells }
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
    /// Part of a row that never clears.
    Bedrock,
}

/// One moment of the board, for the terminal or for a GIF.
#[derive(Clone)]
pub(super) struct BoardView {
    pub width: u8,
    pub height: u8,
    solid_rows: usize,
    cells: [[Cell; MAX_WIDTH]; ROWS],
}

impl BoardView {
    /// The cell in column `x` of row `y`, where 0 is the floor.
    pub fn cell(&self, x: u8, y: u8) -> Cell {
        self.cells.get(usize::from(y)).map_or(Cell::Empty, |row| row[usize::from(x)])
    }

    pub fn paint(&mut self, placement: Placement, cell: Cell) {
        for (x, y) in visible_cells(placement) {
            if let Some(row) = self.cells.get_mut(y + self.solid_rows) {
                row[x] = cell;
            }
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
