//! A preset's stages keep their share of a run, whatever budget it is given.

use super::{
    Experiment,
    limits::MAX_GENERATIONS,
    origin::{Origin, STAGE_BUDGET, STAGES},
};

impl Experiment {
    /// Whether `key` is still a preset's, of those that follow the budget.
    pub(crate) fn stretches(&self, key: &str) -> bool {
        let is_suggested = |own| key.starts_with(own) && self.origin.suggested.contains(&own);
        is_suggested(STAGES) || is_suggested(STAGE_BUDGET)
    }

    /// Makes stages that suited the `earlier` budget suit the present one.
    pub(super) fn stretch_stages(&mut self, earlier: u64) {
        let Some(budget) = self.training.budget else { return };
        let stretched =
            |length: u64| ((length as f64 * budget as f64 / earlier as f64).round() as u64).max(1);
        if self.stretches(STAGES) {
            for stage in &mut self.stages {
                stage.generations = stretched(stage.generations).min(MAX_GENERATIONS);
            }
        }
        if self.stretches(STAGE_BUDGET) {
            self.training.stage_budget = self.training.stage_budget.map(stretched);
        }
    }

    /// Undoes the stretching for a `stored` run, whose stages have been played as they were.
    pub(super) fn keep_stages_of(&mut self, stored: &Self) {
        if self.stretches(STAGES) {
            for (ours, theirs) in self.stages.iter_mut().zip(&stored.stages) {
                ours.generations = theirs.generations;
            }
        }
        if self.stretches(STAGE_BUDGET) {
            self.training.stage_budget = stored.training.stage_budget;
        }
        self.origin.stop_stretching();
    }
}

impl Origin {
    /// The stages no longer have the preset's share of the budget, so a later one must not scale them.
    pub(super) fn stop_stretching(&mut self) {
        self.suggested.retain(|key| ![STAGES, STAGE_BUDGET].contains(key));
    }
}
