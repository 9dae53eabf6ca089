//! An experiment's fitness as a plain function, for an optimizer that runs its own loop.

use super::{Experiment, scoring::Trial};
use crate::{Error, Result, measure::Lab};

impl Experiment {
    /// What an optimizer would be told of these members in `generation`, and the pieces played.
    ///
    /// Nothing carries over between calls. So the cap is the highest at once, there are no stages,
    /// and the first member sets the levels of splitting.
    pub(crate) fn fitness_of(
        &self,
        members: Vec<Vec<f32>>,
        generation: u64,
        lab: &Lab,
    ) -> Result<(Vec<f64>, u64)> {
        let mut sized = self.clone();
        sized.evolution.population = members.len();
        sized.check_games(&self.fitness)?;
        let model = |(row, weights)| {
            self.model(weights).map_err(|cause| Error::Input(format!("row {row}: {cause}")))
        };
        let members = members.into_iter().enumerate().map(model).collect::<Result<Vec<_>>>()?;
        let Some(guide) = members.first() else { return Ok((Vec::new(), 0)) };
        let (settings, cap) = (&self.fitness, self.fitness.max_pieces);
        let trial = Trial { settings, seed: self.seed, generation, cap, guide };
        trial.score(&members, lab).map(|scores| (scores.standing, scores.pieces))
    }
}
