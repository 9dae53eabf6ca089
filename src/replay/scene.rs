//! A game as a spectator sees it: with the colour of every cell, and a piece in the air.

use super::{
    BoardView, Cell, Deed,
    board_view::{Cells, ROWS, visible_cells},
    fate::{Death, Fate},
    grouped,
};
use crate::game::{Falling, Game, MAX_WIDTH, Move, Placement, Position, Rules, TopOut};

/// A [`Game`], which makes every ruling, and what the game itself has no need to remember.
#[derive(Clone)]
pub(crate) struct Scene {
    game: Game,
    /// Where each locked cell came from, floor row first.
    colours: Cells,
    tetrises: u64,
    last_clear: Option<Deed>,
    death: Option<Death>,
}

impl Scene {
    pub fn new(rules: &Rules, seed: u64) -> Self {
        Self {
            game: Game::start(rules, seed),
            colours: [[Cell::Empty; MAX_WIDTH]; ROWS],
            tetrises: 0,
            last_clear: None,
            death: None,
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
        self.death
    }

    /// In a game of attack, the last move that cleared lines.
    pub fn last_clear(&self) -> Option<Deed> {
        self.last_clear
    }

    pub fn tetrises(&self) -> u64 {
        self.tetrises
    }

    /// The figures to show beside the board, each with its label.
    pub fn tally(&self) -> Vec<(&'static str, String)> {
        let (game, count) = (&self.game, grouped);
        if game.rules().has_attack() {
            return self.tally_of_attack();
        }
        let share = 400 * self.tetrises / game.lines().max(1);
        let more = match game.rules().has_levels() {
            true => [
                ("Level", game.position().level.to_string()),
                ("Tetris share", format!("{share}%")),
            ],
            false => [("Tetrises", count(self.tetrises)), ("Pieces", count(game.pieces()))],
        };
        [[("Points", count(game.score())), ("Lines", count(game.lines()))], more].concat()
    }

    fn tally_of_attack(&self) -> Vec<(&'static str, String)> {
        let (game, count) = (&self.game, grouped);
        let chain = game.position().streak.chain;
        let level = ("Level", game.position().level.to_string());
        let mut tally = vec![("Points", count(game.score())), ("Lines", count(game.lines()))];
        tally.extend(game.rules().has_levels().then_some(level));
        tally.extend([
            ("Pieces", count(game.pieces())),
            ("Attack", count(game.feats().attack)),
            ("T-spins", count(game.feats().t_spins)),
            ("Combo", chain.clears.saturating_sub(1).to_string()),
            ("B2B", if chain.back_to_back { "ready" } else { "no" }.into()),
            ("Incoming", game.waiting_garbage().to_string()),
        ]);
        tally
    }

    /// The piece that the hold gives for the one in hand, if that is another and has room to enter.
    pub fn swapped(&self) -> Option<Falling> {
        let (position, rules) = (self.game.position(), self.game.ruleset());
        let piece = position.swapped_piece(rules)?;
        let has_room = !Position { piece, ..*position }.is_blocked(rules);
        has_room.then(|| Falling::enter(rules, &position.board, piece))
    }

    /// Whether a move would clear any line.
    pub fn clears(&self, made: Move) -> bool {
        self.game.clone().play_unchecked(made).clear.lines > 0
    }

    pub fn play(&mut self, made: Move) {
        let (before, rules) = (*self.game.position(), *self.game.ruleset());
        self.game.play_unchecked(made);
        // The same move, but for the garbage that rises after it.
        let mut unraised = before;
        let outcome = unraised.play(&rules, made);
        if let Some(placement) = made.placement() {
            self.colour_piece(placement, outcome.clear.lines);
        }
        self.colour_garbage(&unraised);
        if outcome.clear.lines > 0 && rules.exchange.is_some() {
            self.last_clear = Deed::of(&before, outcome);
        }

        let has_lock_out = rules.end.top_out == TopOut::LockOut;
        let is_above = |at: Placement| has_lock_out && at.y >= before.board.height();
        let has_risen = unraised.board != *self.game.board();
        // With one preview and an empty hold, the next piece is drawn only after the move.
        let unraised = Position { piece: self.game.piece(), ..unraised };
        self.death = self.game.has_died().then(|| match outcome.overflowed {
            true if made.placement().is_some_and(is_above) => Death::LockOut,
            true => Death::Overflow,
            false if has_risen && !unraised.is_blocked(&rules) => Death::Garbage,
            false if has_lock_out => Death::BlockOut,
            false => Death::BlockedSpawn,
        });
    }

    fn colour_piece(&mut self, placement: Placement, lines: u8) {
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

    /// Adds the rows that the board has over the `unraised` one. Each has one hole.
    fn colour_garbage(&mut self, unraised: &Position) {
        let board = *self.game.board();
        let new_cells = board.filled_cells() - unraised.board.filled_cells();
        for y in (0..(new_cells / u16::from(board.width() - 1)) as u8).rev() {
            let holes = (0..board.width()).filter(|&x| !board.is_filled(x, y));
            self.colour_row(holes.map(|x| 1 << x).sum());
        }
    }

    /// Has the rows that an opponent has sent wait.
    pub fn receive_attack(&mut self, rows: u8) {
        self.game.receive_attack(rows);
    }

    /// Takes a row of garbage that has a hole at each bit of `holes`.
    pub fn receive(&mut self, holes: u16) {
        self.game.receive(holes);
        self.death = self.death.or(self.game.has_died().then_some(Death::Garbage));
        self.colour_row(holes);
    }

    fn colour_row(&mut self, holes: u16) {
        let width = usize::from(self.game.rules().width);
        self.colours.rotate_right(1);
        self.colours[0] = std::array::from_fn(|x| match x >= width || holes >> x & 1 == 1 {
            true => Cell::Empty,
            false => Cell::Garbage,
        });
    }

    /// The locked cells, to which the moving parts can be added.
    pub fn picture(&self) -> BoardView {
        BoardView::new(&self.game, &self.colours)
    }
}
