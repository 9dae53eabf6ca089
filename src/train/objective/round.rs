//! What an objective is given for a round of a contest, and what it adds up.

use crate::{measure::GameRecord, player::Model};

/// Members, and the conditions that they all meet.
pub(crate) struct ContestRound<'a> {
    pub members: &'a [Model],
    /// One for each game, match or estimate.
    pub seeds: &'a [u64],
    pub cap: u64,
    /// The last leader: the opponent in matches, and the pilot that sets the levels of splitting.
    pub guide: &'a Model,
    /// Whether to follow what members do in their games, which takes a little time.
    pub follows: bool,
}

/// What one member did, over all its rounds.
#[derive(Debug, Clone, Default)]
pub(crate) struct MemberTotals {
    /// Of the objective's own figure.
    pub sum: f64,
    pub games: u64,
    pub capped: u64,
    pub pieces: u64,
    /// Whether `sum` is only a lower bound, since the member was too safe to measure.
    pub is_bound: bool,
    /// Of its ordinary games.
    pub records: Vec<GameRecord>,
}
