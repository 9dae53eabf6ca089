//! Fitness from a teacher, who judges the members' moves on positions of its own.

use super::{ContestRound, MemberTotals};
use crate::{Result, learn::RegretJob, measure::Evaluator, player::Model};

pub(super) fn play(
    teacher: &Model,
    round: &ContestRound,
    evaluator: &Evaluator,
    all_totals: &mut [MemberTotals],
) -> Result<()> {
    let job = |&seed| RegretJob { teacher: teacher.clone(), members: round.members.into(), seed };
    for (positions, regrets) in evaluator.run(&round.seeds.iter().map(job).collect::<Vec<_>>())? {
        for (totals, regret) in all_totals.iter_mut().zip(regrets) {
            totals.sum -= regret;
            totals.games += 1;
            totals.pieces += positions;
        }
    }
    Ok(())
}
