//! From an experiment's settings to the trainer that they name.

use super::{OwnParts, Trainer, evolution::Evolution, learning::Learning, pbt::Pbt};
use crate::{
    Error, Result,
    experiment::{BuiltIn, Course, Experiment, OptimizerChoice, TrainingPlan},
};

/// The caller's `own` parts serve where the experiment says "custom".
pub(crate) fn trainer_for(
    experiment: &Experiment,
    plan: &TrainingPlan,
    own: OwnParts,
) -> Result<Box<dyn Trainer>> {
    Ok(match &plan.course {
        Course::Learn(learning) => Box::new(Learning::new(experiment, learning)?),
        Course::Pbt(pbt) => Box::new(Pbt::new(experiment, pbt)?),
        Course::Evolve(evolution) => Box::new(match (&evolution.method.choice, own.optimizer) {
            (OptimizerChoice::BuiltIn { optimizer: BuiltIn::Ga(ga), population }, _) => {
                let search = ga.build_with(*population, &experiment.genome(), own.operators)?;
                Evolution::new(plan, evolution, search)
            }
            (OptimizerChoice::BuiltIn { optimizer, population }, _) => {
                let search = optimizer.settings().build(*population, &experiment.genome());
                Evolution::new(plan, evolution, search)
            }
            (OptimizerChoice::Custom, Some(optimizer)) => {
                Evolution::with_custom(experiment, plan, evolution, optimizer)
            }
            (OptimizerChoice::Custom, None) => {
                let problem = "only a program that supplies the optimizer can run this";
                return Err(Error::Input(format!(
                    "`evolution.optimizer` is \"custom\", so {problem}"
                )));
            }
        }),
    })
}
