//! Fitness from multilevel splitting, for members that almost never die.

use super::{ContestRound, FitnessObjective, MemberTotals};
use crate::{
    Result,
    measure::{Danger, Evaluator},
};

pub(super) struct Splitting {
    pub danger: Danger,
    /// Games kept at each level.
    pub states: u32,
}

impl FitnessObjective for Splitting {
    fn label(&self) -> String {
        "log10 lines per game".into()
    }

    fn play(
        &self,
        round: &ContestRound,
        evaluator: &Evaluator,
        all_totals: &mut [MemberTotals],
    ) -> Result<()> {
        let Self { danger, states } = *self;
        for &seed in round.seeds {
            let estimates =
                evaluator.rough_estimates(round.members, round.guide, danger, states, seed)?;
            for (totals, rough) in all_totals.iter_mut().zip(estimates) {
                totals.sum += rough.log10_lines;
                totals.games += 1;
                totals.is_bound |= !rough.complete;
                totals.pieces += rough.pieces;
            }
        }
        Ok(())
    }
}
