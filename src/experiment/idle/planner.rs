//! The plans of an experiment with one key or another changed.

use crate::{
    experiment::{
        Experiment, TrainingPlan,
        document::{as_written, parse},
    },
    settings::Document,
};

pub(super) struct Planner {
    /// The settings, without the start's weights. A million are too many to write out for every key.
    pub document: Document,
    pub plan: TrainingPlan,
    start: Option<Vec<f32>>,
}

impl Planner {
    pub fn of(run: &Experiment) -> Option<Self> {
        let mut light = run.clone();
        let start = light.training.start_weights.as_mut().map(std::mem::take);
        let document = as_written(&light).ok()?;
        Some(Self { plan: plan_with(&document, &start)?, document, start })
    }

    /// That of a changed copy of the document, if it is valid.
    pub fn plan_of(&self, changed: &Document) -> Option<TrainingPlan> {
        plan_with(changed, &self.start)
    }
}

fn plan_with(document: &Document, start: &Option<Vec<f32>>) -> Option<TrainingPlan> {
    let mut run = parse(document).ok()?;
    run.training.start_weights = run.training.start_weights.and(start.clone());
    run.game.check().ok()?;
    run.player.check(&run.game).ok()?;
    run.resolve_method().ok()?;
    TrainingPlan::of(&run).ok()
}
