//! The pieces beside the board: the hold and the queue.

use crate::game::{Game, Piece};

/// The hold and the queue, as they are shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Tray {
    pub hold: Option<Piece>,
    /// The next piece first.
    pub queue: Vec<Piece>,
}

impl Tray {
    pub fn of(game: &Game) -> Self {
        Self { hold: game.hold(), queue: game.queue() }
    }

    /// Puts the piece in hand into the hold. An empty one gives the next piece for it.
    pub fn swap(&mut self, in_hand: Piece) {
        if self.hold.replace(in_hand).is_none() {
            self.queue.remove(0);
        }
    }
}
