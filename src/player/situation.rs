//! What a move depends on, besides the board and the piece in hand.

use crate::{
    Error, Result,
    game::{Board, Chain, Game, Piece, Position, Ruleset},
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

    pub(super) fn position(&self, rules: &Ruleset, board: Board, piece: Piece) -> Position {
        let in_sight = self.queue.iter().copied().take(rules.queue.previews.into());
        let mut position = Position::new(rules, board, piece).with_next(rules, in_sight);
        (position.hold, position.waiting) = (self.hold, self.waiting_garbage);
        position.streak.chain =
            Chain { clears: self.clears_in_a_row, back_to_back: self.back_to_back };
        position
    }
}
