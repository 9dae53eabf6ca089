//! What came of a move.

use super::Move;

/// A [`Move`] without its place.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum MoveKind {
    #[default]
    Lock,
    Spin,
    Skip,
}

/// All that the scoring needs to know of a move. The default is a plain lock that clears nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Clear {
    pub kind: MoveKind,
    pub lines: u8,
    /// Whether the board is left empty.
    pub is_perfect: bool,
}

/// What [`Position::play`](super::Position::play) did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub clear: Clear,
    /// How much the score rose.
    pub points: u64,
    /// Whether the stack is above the board, which loses the game.
    pub overflowed: bool,
}

impl From<Move> for MoveKind {
    #[inline(always)]
    fn from(made: Move) -> Self {
        match made {
            Move::Lock(_) => Self::Lock,
            Move::Spin(_) => Self::Spin,
            Move::Skip => Self::Skip,
        }
    }
}
