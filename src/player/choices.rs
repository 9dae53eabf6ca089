//! The keys of `[player]` that choose among a few words.

use serde::{Deserialize, Serialize};

/// What a player's score means, which tells how to weigh several pieces that may come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Output {
    /// Only that higher is better.
    #[default]
    Preference,
    /// Minus the logarithm of the chance of dying. A network that learned to survive has this.
    LogRisk,
    /// The worth of all that follows the move. A player that learned from a reward has this.
    Value,
    /// Minus the logarithm of the points that will be missed after the move, counted in lines. A
    /// network that learned to play for points has this, and a move's score takes in its own loss.
    LostPoints,
    /// The rows of attack that will follow the move, with later ones discounted. A network that
    /// learned to attack has this, and a move's score takes in its own attack.
    Attack,
}

impl Output {
    /// Whether weights that were made for one of the two make sense under the other.
    pub(super) fn has_scale_of(self, other: Self) -> bool {
        let is_plain = |output| matches!(output, Self::Preference | Self::Value);
        self == other || is_plain(self) && is_plain(other)
    }
}

/// How feature values reach the scorer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Inputs {
    /// As they are measured.
    Raw,
    /// Each over its feature's typical size.
    Scaled,
    /// Each less its usual value, and then over its typical size.
    #[serde(alias = "centered")]
    Centred,
}

/// What a placement is worth, given the best placement of the next piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LookaheadValue {
    /// Both scores, each seeing its own lines.
    Summed,
    /// The second score alone, with the lines of both pieces counted.
    Last,
}
