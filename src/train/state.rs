//! What the generation loop keeps from one generation to the next.

use super::{
    Context, Event,
    validation::{Finalist, Validation, admit},
};
use crate::{
    Result,
    experiment::{Experiment, Judging},
    player::Model,
};

/// How far a run has come, whatever its trainer. Its size does not grow with the run.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct RunState {
    /// How many are finished.
    pub generations: u64,
    /// The stage of the last of them.
    pub stage: usize,
    pub pieces: u64,
    /// Counted only under a budget of them.
    pub placements: u64,
    /// That of the last generation.
    pub leader: Option<Model>,
    /// The leader that was validated last.
    pub validated: Option<Finalist>,
    /// The best leaders so far, the best first.
    pub finalists: Vec<Finalist>,
}

impl RunState {
    /// Validates the last leader, unless its result is known, and offers it a finalist's place.
    pub(super) fn validate_leader(
        &mut self,
        experiment: &Experiment,
        judging: &Judging,
        context: Context,
    ) -> Result<Option<Validation>> {
        let Some(model) = self.leader.clone() else { return Ok(None) };
        let mut known = self.validated.iter().chain(&self.finalists);
        let validation = match known.find(|earlier| earlier.model == model) {
            Some(earlier) => earlier.validation,
            None => {
                (context.notify)(Event::Validating);
                Validation::of(&model, judging, context.evaluator)?
            }
        };
        let leader = Finalist { generation: self.generations, model, validation };
        admit(&mut self.finalists, leader.clone(), judging.finalists, experiment);
        self.validated = Some(leader);
        Ok(Some(validation))
    }
}
