//! Fitness from matches against the last leader.

use super::{ContestRound, MemberTotals};
use crate::{Result, measure::Evaluator};

pub(super) fn play(
    round: &ContestRound,
    evaluator: &Evaluator,
    all_totals: &mut [MemberTotals],
) -> Result<()> {
    let played = evaluator.matches(round.members, round.guide, round.seeds, round.cap)?;
    for (matches, totals) in played.iter().zip(all_totals) {
        for record in matches {
            totals.sum += record.credit();
            totals.games += 1;
            totals.capped += u64::from(record.verdict.is_none());
            totals.pieces += record.pieces.iter().sum::<u64>();
        }
    }
    Ok(())
}
