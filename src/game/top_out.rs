//! The ways to lose.

use serde::{Deserialize, Serialize};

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
}

impl TopOut {
    /// Whether full rows are removed before overflow is judged.
    pub(crate) fn clears_first(self) -> bool {
        self == Self::OverflowAfterClears
    }
}
