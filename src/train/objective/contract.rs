//! What the generation loop, the progress bar and the plots ask of an objective.

use crate::{
    Result,
    measure::{Evaluator, GameRecord},
    player::Model,
};

/// A way to measure members.
pub(crate) trait FitnessObjective {
    /// The unit of its fitness, for an axis or a heading.
    fn label(&self) -> String;

    /// Measures a round, and adds to each member's totals.
    fn play(
        &self,
        round: &ContestRound,
        evaluator: &Evaluator,
        all_totals: &mut [MemberTotals],
    ) -> Result<()>;

    /// A value for each objective. Higher is better.
    fn fitness(&self, totals: &MemberTotals) -> Vec<f64> {
        vec![totals.sum / totals.games as f64]
    }

    /// Whether fitness spans orders of magnitude, and so wants a logarithmic axis.
    fn spans_magnitudes(&self) -> bool {
        false
    }
}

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
