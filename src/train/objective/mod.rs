//! How members are measured. Each objective has a file.

mod emulated;
mod games;
mod regret;
mod round;
mod splitting;
mod wins;

pub(crate) use self::{
    emulated::EmulatedJob,
    round::{ContestRound, MemberTotals},
};
use crate::{Result, experiment::Objective, game::Rules, measure::Evaluator};

impl Objective {
    /// Measures a round, and adds to each member's totals.
    pub(super) fn play(
        &self,
        round: &ContestRound,
        evaluator: &Evaluator,
        all_totals: &mut [MemberTotals],
    ) -> Result<()> {
        match self {
            Self::Games { quantities, rom } => {
                games::play(quantities, rom.as_ref(), round, evaluator, all_totals)
            }
            &Self::Splitting { danger, states } => {
                splitting::play(danger, states, round, evaluator, all_totals)
            }
            Self::Regret { teacher } => regret::play(&teacher.0, round, evaluator, all_totals),
            Self::Wins => wins::play(round, evaluator, all_totals),
        }
    }

    /// A value for each objective. Higher is better.
    pub(super) fn fitness(&self, totals: &MemberTotals, rules: &Rules) -> Vec<f64> {
        match self {
            Self::Games { quantities, .. } => games::fitness(quantities, totals, rules),
            Self::Regret { .. } => vec![totals.sum / totals.pieces.max(1) as f64],
            Self::Splitting { .. } | Self::Wins => vec![totals.sum / totals.games as f64],
        }
    }
}
