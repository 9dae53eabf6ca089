//! What came of a move.

use super::Move;

/// A [`Move`] without its place.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum MoveKind {
    #[default]
    Lock,
    Spin,
    MiniSpin,
    Skip,
}

/// All that the scoring needs to know of a move. The default is a plain lock that clears nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Clear {
    pub kind: MoveKind,
    pub lines: u8,
    /// Whether the board is left empty.
    pub is_perfect: bool,
    pub used_hold: bool,
}

/// The rows of garbage that a move deals with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Rows {
    /// Before cancelling.
    pub attack: u8,
    /// What cancelling leaves of that, for an opponent.
    pub sent: u8,
    /// Those that stop waiting, and enter the board now.
    pub rising: u8,
}

/// What [`Position::play`](super::Position::play) did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub clear: Clear,
    /// How much the score rose.
    pub points: u64,
    /// All zero in a game without attack.
    pub rows: Rows,
    /// Whether the stack is too high, which loses the game.
    pub overflowed: bool,
}

impl MoveKind {
    /// Whether it is a spin, full or mini.
    #[inline(always)]
    pub fn is_spin(self) -> bool {
        matches!(self, Self::Spin | Self::MiniSpin)
    }
}

impl From<Move> for MoveKind {
    #[inline(always)]
    fn from(made: Move) -> Self {
        match made {
            Move::Lock(_) => Self::Lock,
            Move::Spin(_) => Self::Spin,
            Move::MiniSpin(_) => Self::MiniSpin,
            Move::Skip => Self::Skip,
        }
    }
}
