//! From an experiment's settings to the objective that they name.

use super::{FitnessObjective, games::Games, regret::Regret, splitting::Splitting, wins::Wins};
use crate::experiment::{Experiment, FitnessSettings, ObjectiveKind, StageSettings};

impl Experiment {
    /// What a stage rewards its members for.
    pub(crate) fn objective(&self, stage: usize) -> Box<dyn FitnessObjective> {
        let StageSettings { rules, fitness, .. } = self.stage(stage);
        let FitnessSettings { objective, danger, states, .. } = fitness;
        match objective {
            ObjectiveKind::Games(quantities) => {
                Box::new(Games { quantities, rules, rom: self.rom.clone() })
            }
            ObjectiveKind::Regret => Box::new(Regret(self.teacher.clone())),
            ObjectiveKind::Splitting => Box::new(Splitting { danger, states }),
            ObjectiveKind::Wins => Box::new(Wins),
        }
    }
}
