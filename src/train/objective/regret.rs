//! Fitness from a teacher, who judges the members' moves on positions of its own.

use super::{ContestRound, FitnessObjective, MemberTotals};
use crate::{Error, Result, experiment::Teacher, learn::RegretJob, measure::Evaluator};

/// Checked settings have a teacher.
pub(super) struct Regret(pub Option<Teacher>);

impl FitnessObjective for Regret {
    fn label(&self) -> String {
        "minus the regret per move".into()
    }

    fn play(
        &self,
        round: &ContestRound,
        evaluator: &Evaluator,
        all_totals: &mut [MemberTotals],
    ) -> Result<()> {
        let missing = || Error::Input("the objective \"regret\" needs a `teacher`".into());
        let teacher = self.0.as_ref().ok_or_else(missing)?.under(round.guide.game)?;
        let job =
            |&seed| RegretJob { teacher: teacher.clone(), members: round.members.into(), seed };
        for (positions, regrets) in
            evaluator.run(&round.seeds.iter().map(job).collect::<Vec<_>>())?
        {
            for (totals, regret) in all_totals.iter_mut().zip(regrets) {
                totals.sum -= regret;
                totals.games += 1;
                totals.pieces += positions;
            }
        }
        Ok(())
    }

    fn fitness(&self, totals: &MemberTotals) -> Vec<f64> {
        vec![totals.sum / totals.pieces.max(1) as f64]
    }
}
