//! The ways to lose.

use serde::{Deserialize, Serialize};

use super::size::MAX_HEIGHT;

/// How a game ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TopOut {
    /// A cell locks above the board. Nothing is cleared.
    Overflow,
    /// A cell is still above the board once full rows are gone.
    OverflowAfterClears,
    /// The new piece overlaps the stack. An overflow loses too.
    BlockedSpawn,
    /// The new piece overlaps the stack, or a piece locks wholly above the board. The stack may
    /// reach above the board, up to row 28.
    LockOut,
}

impl TopOut {
    /// Whether full rows are removed before overflow is judged.
    pub(crate) fn clears_first(self) -> bool {
        matches!(self, Self::OverflowAfterClears | Self::LockOut)
    }

    /// The most rows that a stack may have, on a board of this height.
    #[inline(always)]
    pub(crate) fn ceiling(self, height: u8) -> u8 {
        if self == Self::LockOut { MAX_HEIGHT } else { height }
    }
}
