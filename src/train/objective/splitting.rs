//! Fitness from multilevel splitting, for members that almost never die.

use super::{ContestRound, MemberTotals};
use crate::{
    Result,
    measure::{Danger, Evaluator},
};

/// `states` games are kept at each level.
pub(super) fn play(
    danger: Danger,
    states: u32,
    round: &ContestRound,
    evaluator: &Evaluator,
    all_totals: &mut [MemberTotals],
) -> Result<()> {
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
