//! The rules of a game: the `[game]` table of an experiment or model.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{MAX_WIDTH, Randomizer, board::MAX_HEIGHT};
use crate::error::Invalid;

/// Everything about a game that does not depend on who plays it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rules {
    pub width: u8,
    pub height: u8,
    pub pieces: Randomizer,
    pub top_out: TopOut,
    pub placements: Reach,
    pub scoring: Scoring,
}

/// How a game ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TopOut {
    /// A cell locks above the board. Nothing is cleared.
    Overflow,
    /// A cell is still above the board once full rows are gone.
    OverflowAfterClears,
    /// The new piece overlaps the stack. An overflow loses too.
    BlockedSpawn,
}

/// Which placements a player may choose from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reach {
    /// A straight drop in each rotation and column.
    Drop,
}

/// What cleared lines are worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scoring {
    /// A point a line.
    Lines,
    /// 100, 200, 300 or 800, and 1,200 for a tetris whose previous clear was a tetris too.
    Classic,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            width: 10,
            height: 20,
            pieces: Randomizer::Uniform,
            top_out: TopOut::Overflow,
            placements: Reach::Drop,
            scoring: Scoring::Classic,
        }
    }
}

impl Rules {
    pub fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("width", self.width, 4..=MAX_WIDTH as u8)?;
        Invalid::unless_in("height", self.height, 4..=MAX_HEIGHT)
    }
}

impl TopOut {
    /// Whether full rows are removed before overflow is judged.
    pub fn clears_first(self) -> bool {
        self == Self::OverflowAfterClears
    }
}

impl Scoring {
    /// The points for clearing `lines` rows, when the last clear took `previous_lines`.
    #[inline]
    pub fn points(self, lines: u8, previous_lines: u8) -> u64 {
        match self {
            Self::Lines => lines.into(),
            Self::Classic if lines == 4 && previous_lines == 4 => 1200,
            Self::Classic => [0, 100, 200, 300, 800][usize::from(lines)],
        }
    }
}

/// The rules in words, to stand beside a figure.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pieces = match self.pieces {
            Randomizer::Uniform => "uniform pieces",
            Randomizer::Bag => "7-bag",
            Randomizer::Sz => "S and Z only",
        };
        let placements = match self.placements {
            Reach::Drop => "straight drops",
        };
        let top_out = match self.top_out {
            TopOut::Overflow => "overflow",
            TopOut::OverflowAfterClears => "overflow after clears",
            TopOut::BlockedSpawn => "blocked spawn",
        };
        write!(f, "{}x{}, {pieces}, {placements}, top-out by {top_out}", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_tetris_after_a_tetris_earns_the_bonus() {
        let after = |previous| [0, 1, 2, 3, 4].map(|n| Scoring::Classic.points(n, previous));
        assert_eq!(after(3), [0, 100, 200, 300, 800]);
        assert_eq!(after(4), [0, 100, 200, 300, 1200]);
        assert_eq!(Scoring::Lines.points(4, 4), 4);
    }
}
