//! The code that a caller brings to a run.

use crate::{
    Result,
    evolve::{Optimizer, ga::Operators},
    experiment::Experiment,
    scorer::Scorers,
    settings::Override,
};

/// By default there is none.
#[derive(Default)]
pub(crate) struct OwnParts {
    /// Takes the place of the experiment's optimizer.
    pub optimizer: Option<Box<dyn Optimizer>>,
    /// Take the place of those of the genetic algorithm.
    pub operators: Operators,
    pub scorers: Scorers,
}

impl OwnParts {
    /// The experiment, with "custom" for each key that one of these replaces.
    pub(super) fn declared_in(&self, experiment: &Experiment) -> Result<Experiment> {
        let Operators { mutate, crossover } = &self.operators;
        let keys = [
            ("evolution.optimizer", self.optimizer.is_some()),
            ("evolution.ga.mutation", mutate.is_some()),
            ("evolution.ga.crossover", crossover.is_some()),
        ];
        let replaced = keys.into_iter().filter(|&(_, is_own)| is_own);
        let overrides: Vec<_> = replaced.map(|(key, _)| Override::new(key, "custom")).collect();
        if overrides.is_empty() { Ok(experiment.clone()) } else { experiment.with(&overrides) }
    }
}
