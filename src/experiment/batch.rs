//! An experiment's fitness as a plain function, for an optimizer that runs its own loop.

use super::{Experiment, scoring::Trial};
use crate::{Error, Result, measure::Lab};

impl Experiment {
    /// What an optimizer would be told of these members in `generation`, and the pieces played.
    ///
    /// The cap is the highest at once, and there are no stages. `leader` is the last generation's,
    /// which matches and splitting need.
    pub(crate) fn fitness_of(
        &self,
        members: Vec<Vec<f32>>,
        leader: Option<Vec<f32>>,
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
        let Some(first) = members.first() else { return Ok((Vec::new(), 0)) };
        let leader = leader.or_else(|| self.evolution.start_weights.clone());
        let guide = &leader.map_or_else(|| Ok(first.clone()), |weights| self.model(weights))?;
        let (settings, cap, rom) = (&self.fitness, self.fitness.max_pieces, self.rom.as_ref());
        let trial = Trial { settings, seed: self.seed, generation, cap, guide, rom };
        trial.score(&members, lab).map(|scores| (scores.standing, scores.pieces))
    }
}
