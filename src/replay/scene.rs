//! A game as a spectator sees it: with the colour of every cell, and a piece in the air.

use indicatif::HumanCount;

use super::fate::{Death, Fate};
use crate::game::{Game, MAX_WIDTH, Move, Piece, Placement, Rules};

/// The highest board and the sky above it.
const ROWS: usize = 32;

/// A [`Game`], which makes every ruling, and what the game itself has no need to remember.
#[derive(Clone)]
pub(crate) struct Scene {
    game: Game,
    /// Where each locked cell came from, floor row first.
    colours: [[Cell; MAX_WIDTH]; ROWS],
    tetrises: u64,
    /// Whether garbage ended the game.
    is_buried: bool,
}

impl Scene {
    pub fn new(rules: &Rules, seed: u64) -> Self {
        Self {
            game: Game::start(rules, seed),
            colours: [[Cell::Empty; MAX_WIDTH]; ROWS],
            tetrises: 0,
            is_buried: false,
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How the game ended by its own rules, if it has.
    pub fn fate(&self) -> Option<Fate> {
        self.game.is_over().then(|| self.death().map_or(Fate::Finished, Fate::Died))
    }

    /// How it topped out, if it has.
    pub(super) fn death(&self) -> Option<Death> {
        self.game.has_died().then(|| {
            match self.game.board().overflows(self.game.ruleset().end.top_out) {
                _ if self.is_buried => Death::Garbage,
                true => Death::Overflow,
                false => Death::BlockedSpawn,
            }
        })
    }

    pub fn tetrises(&self) -> u64 {
        self.tetrises
    }

    /// The figures to show beside the board, each with its label.
    pub fn tally(&self) -> Vec<(&'static str, String)> {
        let (game, count) = (&self.game, |number| HumanCount(number).to_string());
        let share = 400 * self.tetrises / game.lines().max(1);
        let more = match game.rules().has_levels() {
            true => [
                ("Level", game.position().level.to_string()),
                ("Tetris share", format!("{share}%")),
            ],
            false => [("Tetrises", count(self.tetrises)), ("Pieces", count(game.pieces()))],
        };
        [[("Score", count(game.score())), ("Lines", count(game.lines()))], more].concat()
    }

    /// Whether a move would clear any line.
    pub fn clears(&self, made: Move) -> bool {
        self.game.clone().play_unchecked(made).clear.lines > 0
    }

    pub fn play(&mut self, made: Move) {
        let lines = self.game.play_unchecked(made).clear.lines;
        let Some(placement) = made.placement() else { return };
        for (x, y) in visible_cells(placement) {
            self.colours[y][x] = Cell::Solid(placement.piece);
        }
        self.tetrises += u64::from(lines == 4);
        if lines > 0 {
            let width = usize::from(self.game.rules().width);
            for y in (placement.y.into()..ROWS.min(placement.top().into())).rev() {
                if self.colours[y][..width].iter().all(|&cell| cell != Cell::Empty) {
                    self.colours.copy_within(y + 1.., y);
                    self.colours[ROWS - 1] = [Cell::Empty; MAX_WIDTH];
                }
            }
        }
    }

    /// Takes a row of garbage that has a hole at each bit of `holes`.
    pub fn receive(&mut self, holes: u16) {
        let was_alive = !self.game.has_died();
        self.game.receive(holes);
        self.is_buried |= was_alive && self.game.has_died();
        self.colours.rotate_right(1);
        self.colours[0] =
            std::array::from_fn(|x| if holes >> x & 1 == 1 { Cell::Empty } else { Cell::Garbage });
    }

    /// The locked cells, to which the moving parts can be added.
    pub fn picture(&self) -> BoardView {
        let Rules { width, height, .. } = *self.game.rules();
        let solid_rows = usize::from(height - self.game.board().height());
        let cells = std::array::from_fn(|y| match y.checked_sub(solid_rows) {
            Some(y) => self.colours[y],
            None => [Cell::Bedrock; MAX_WIDTH],
        });
        BoardView { width, height, solid_rows, cells }
    }
}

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
    /// Part of a row that the opponent sent.
    Garbage,
    /// Part of a row that never clears.
    Bedrock,
}

/// One moment of the board, for the terminal, a GIF or a page.
#[derive(Clone)]
pub(crate) struct BoardView {
    pub width: u8,
    pub height: u8,
    pub solid_rows: usize,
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
            if row.iter().all(|cell| matches!(cell, Cell::Solid(_) | Cell::Garbage)) {
                row.fill(Cell::Flash);
            }
        }
    }
}

fn visible_cells(placement: Placement) -> impl Iterator<Item = (usize, usize)> {
    placement.cells().into_iter().map(|(x, y)| (x.into(), y.into())).filter(|&(_, y)| y < ROWS)
}
