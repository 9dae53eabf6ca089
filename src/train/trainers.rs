//! From an experiment's settings to the trainer that they name.

use super::{Trainer, evolution::Evolution, learning::Learning, pbt::Pbt};
use crate::{
    Error, Result,
    evolve::Optimizer,
    experiment::{Experiment, Method, OptimizerChoice, TrainingPlan},
};

/// `custom` is the caller's own optimizer, for an experiment that names none of ours.
pub(crate) fn trainer_for(
    experiment: &Experiment,
    plan: &TrainingPlan,
    custom: Option<Box<dyn Optimizer>>,
) -> Result<Box<dyn Trainer>> {
    Ok(match &plan.method {
        Method::Learn(settings) => Box::new(Learning::new(experiment, settings)?),
        Method::Pbt(method) => Box::new(Pbt::new(experiment, &plan.contests[0], method)?),
        Method::Evolve(method) => Box::new(match (&method.choice, custom) {
            (OptimizerChoice::BuiltIn { optimizer, population }, _) => {
                let search = optimizer.settings().build(*population, &experiment.genome());
                Evolution::new(plan, method.leader, search)
            }
            (OptimizerChoice::Custom, Some(optimizer)) => {
                Evolution::with_custom(experiment, plan, method.leader, optimizer)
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
