//! All that a move depends on.

use super::{Board, Move, Piece, Rules, Streak, board::Lock};

/// A board, the piece to place on it, and what the game so far means for the move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    pub board: Board,
    pub piece: Piece,
    pub streak: Streak,
    /// The NES level, which sets the gravity.
    pub level: u8,
    /// Counted into `lines_cleared`, when two moves are judged by their last board.
    pub earlier_lines: u8,
}

impl Position {
    /// As at the start of a game, but on any board.
    pub fn new(rules: &Rules, board: Board, piece: Piece) -> Self {
        Self { board, piece, streak: Streak::default(), level: rules.level, earlier_lines: 0 }
    }

    /// Makes a move, and returns what it did and its points. The piece in hand stays as it was.
    #[inline(always)]
    pub fn make(&mut self, rules: &Rules, made: Move) -> (Lock, u64) {
        let lock = match made.placement() {
            Some(placement) => self.board.lock(placement, rules.top_out),
            None => Lock { lines: 0, overflowed: false },
        };
        let emptied = self.board.filled_cells() == 0;
        (lock, rules.scoring.award(&mut self.streak, made, lock.lines, emptied))
    }
}

impl AsRef<Self> for Position {
    #[inline(always)]
    fn as_ref(&self) -> &Self {
        self
    }
}
