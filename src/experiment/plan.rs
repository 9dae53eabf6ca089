//! An experiment resolved to what training runs on. A setting that cannot act has no place in it.

use std::ops::Range;

use super::{Course, Experiment, Judging, OptimizerKind, setup::Setup, training::TrainingSettings};
use crate::error::Invalid;

/// Two that are equal give the same results.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TrainingPlan {
    pub seed: u64,
    pub setup: Setup,
    pub course: Course,
    pub training: TrainingSettings,
    pub judging: Judging,
}

impl TrainingPlan {
    /// Refuses what does not go together. The method must be resolved, and every table in range.
    pub(super) fn of(run: &Experiment) -> Result<Self, Invalid> {
        let mut training = run.training.clone();
        training.hidden_spread.take_if(|_| !draws_hidden_weights(run));
        training.stage_budget.take_if(|_| run.stages.is_empty());
        Ok(Self {
            seed: run.seed,
            setup: Setup::of(run.game, run.player.clone(), &run.method)?,
            course: Course::of(run)?,
            training,
            judging: Judging::of(run)?,
        })
    }
}

/// Whether the search begins from one network, with a hidden unit that has no weights yet.
fn draws_hidden_weights(run: &Experiment) -> bool {
    let start = run.training.start_weights.as_deref();
    let has_centre = match run.method.kind() {
        OptimizerKind::Learning | OptimizerKind::Pbt => false,
        OptimizerKind::Ga | OptimizerKind::Custom => start.is_some(),
        _ => true,
    };
    let is_blank = |unit: Range<usize>| {
        let weights = start.and_then(|start| start.get(unit)).unwrap_or_default();
        weights.iter().all(|&weight| weight == 0.0)
    };
    has_centre && run.hidden_units().into_iter().any(is_blank)
}
