//! What a move depends on, besides the board and the piece in hand.

use crate::{
    Error, Result,
    game::{Board, Chain, Game, Piece, Position, Reach, Rules, Ruleset},
};

/// The queue, the hold, the chain and the garbage, for [`Model::explain_in`](super::Model::explain_in).
/// The default has no piece in sight, and is otherwise the start of a game.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Situation {
    /// The next piece first. Those past the rules' previews are not in sight.
    pub queue: Vec<Piece>,
    /// The piece in the hold.
    pub hold: Option<Piece>,
    /// How many of the last moves in a row have cleared lines.
    pub clears_in_a_row: u8,
    /// Whether the last clear was a tetris or a spin.
    pub back_to_back: bool,
    /// The rows of garbage that will rise, unless attack cancels them.
    pub waiting_garbage: u8,
}

impl Situation {
    /// That of a game in progress.
    pub fn of(game: &Game) -> Self {
        Self::at(game.position())
    }

    pub(crate) fn at(position: &Position) -> Self {
        Self {
            queue: position.queue.to_vec(),
            hold: position.hold,
            clears_in_a_row: position.streak.chain.clears,
            back_to_back: position.streak.chain.back_to_back,
            waiting_garbage: position.waiting,
        }
    }

    /// Refuses what no game under these rules could have.
    pub(crate) fn check(&self, rules: &Ruleset) -> Result<()> {
        let problem = if self.hold.is_some() && !rules.queue.has_hold {
            "a piece is held, but the rules have no hold; set `game.hold` to true"
        } else if self.waiting_garbage > 0 && rules.exchange.is_none() {
            "waiting garbage needs the rules of modern Tetris"
        } else {
            return Ok(());
        };
        Err(Error::Input(problem.into()))
    }

    /// Starts a game from `board`, with `piece` in hand. The pieces after the queue derive from `seed`,
    /// and the tally starts from zero.
    ///
    /// ```
    /// use evomino::{Board, Piece, Rules, Situation};
    ///
    /// let rules = Rules::default();
    /// let board = Board::parse("######....", &rules)?;
    /// let game = Situation::default().game(&rules, &board, Piece::I, 1)?;
    /// assert!(game.afterstates().contains(&Board::parse("..........", &rules)?));
    /// # Ok::<(), evomino::Error>(())
    /// ```
    pub fn game(&self, rules: &Rules, board: &Board, piece: Piece, seed: u64) -> Result<Game> {
        let game = Game::new(rules, seed)?;
        if (0..board.height()).any(|y| (0..board.width()).all(|x| board.is_filled(x, y))) {
            return Err(Error::Input(
                "the board has a full row, which a game would have cleared".into(),
            ));
        }
        Ok(game.moved_to(self.checked_position(rules, board, piece)?))
    }

    /// The position, if a game under these rules could go on from it.
    pub(super) fn checked_position(
        &self,
        rules: &Rules,
        board: &Board,
        piece: Piece,
    ) -> Result<Position> {
        let (parts, width, height) = (&rules.parts(), board.width(), board.height());
        let lowered = rules.solid_rows_every > 0 && height < rules.height;
        if width != rules.width || (height != rules.height && !lowered) {
            return Err(Error::Input(format!(
                "the board is {width}x{height}, but the model plays on {}x{}",
                rules.width, rules.height
            )));
        }
        if board.overflows(parts.end.top_out) {
            return Err(Error::Input("the stack overflows the board, so the game is over".into()));
        }
        self.check(parts)?;
        let position = self.position(parts, *board, piece);
        if rules.placements != Reach::Drop && position.is_blocked(parts) {
            return Err(Error::Input("the piece cannot enter, so the game is over".into()));
        }
        Ok(position)
    }

    pub(super) fn position(&self, rules: &Ruleset, board: Board, piece: Piece) -> Position {
        let in_sight = self.queue.iter().copied().take(rules.queue.previews.into());
        let mut position = Position::new(rules, board, piece).with_next(rules, in_sight);
        (position.hold, position.waiting) = (self.hold, self.waiting_garbage);
        position.streak.chain =
            Chain { clears: self.clears_in_a_row, back_to_back: self.back_to_back };
        position
    }
}
