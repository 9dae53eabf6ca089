//! Checks every table of an experiment, and the player's fit to its stages.

use super::{
    Experiment, MAX_INTEGER, Method, Pbt, StageSettings, TrainingPlan,
    limits::{MAX_WEIGHTS_PER_GENERATION, check_product},
    settings::FORMAT,
};
use crate::{error::Invalid, evolve::ga::GaSettings};

const MAX_STAGES: usize = 100;

impl Experiment {
    /// Resolves the method, and checks every setting.
    pub(super) fn resolve(&mut self) -> Result<(), Invalid> {
        self.resolve_method()?;
        self.plan().map(drop)
    }

    pub(super) fn resolve_method(&mut self) -> Result<(), Invalid> {
        let has_start = self.training.start_weights.is_some();
        self.method = Method::resolve(&self.evolution, self.learning.as_ref(), has_start)?;
        Ok(())
    }

    /// Gives an experiment of the genetic algorithm another table and population, and checks it.
    pub(crate) fn set_ga(&mut self, ga: GaSettings, population: usize) -> Result<(), Invalid> {
        (self.evolution.ga, self.evolution.population) = (Some(ga), population);
        self.resolve()
    }

    /// What training runs on, if every setting is valid. A key is checked before those that it may
    /// imply, so that an error names the one that was set.
    pub(crate) fn plan(&self) -> Result<TrainingPlan, Invalid> {
        Invalid::unless_in("format", self.format, FORMAT..=FORMAT)?;
        let printable = !self.name.trim().is_empty() && !self.name.contains(char::is_control);
        if !printable || self.name.chars().count() > 100 {
            return Err(Invalid::new("name", "must be one line of 1 to 100 characters"));
        }
        Invalid::unless_in("seed", self.seed, 0..=MAX_INTEGER)?;
        self.game.check().map_err(Invalid::inside("game"))?;
        self.player.check(&self.game).map_err(Invalid::inside("player"))?;
        self.training.check(self.weight_count()).map_err(Invalid::inside("training"))?;
        self.fitness.check().map_err(Invalid::inside("fitness"))?;
        self.check_stages()?;
        if let Some(learning) = &self.learning {
            learning.check().map_err(Invalid::inside("learning"))?;
        }
        self.check_own_parts()?;
        let plan = TrainingPlan::of(self)?;
        self.check_optimizer()?;
        Ok(plan)
    }

    fn check_stages(&self) -> Result<(), Invalid> {
        if self.stages.len() > MAX_STAGES {
            return Err(Invalid::new("stages", format!("there may be at most {MAX_STAGES}")));
        }
        for (index, stage) in self.stages.iter().enumerate() {
            let table = self.table_of(index + 1);
            stage.check(self.game, &self.fitness).map_err(Invalid::inside(&table))?;
            let StageSettings { rules, player, .. } = self.stage(index + 1);
            let inputs = |rules| player.strategy().architecture(rules).inputs;
            if inputs(&rules) != inputs(&self.game) {
                let problem = "a player with `cells` fits one height only";
                return Err(Invalid::new("height", problem).within(&table));
            }
            let of_lookahead = |invalid| Invalid::new("lookahead", format!("with this, {invalid}"));
            player.check(&rules).map_err(|invalid| of_lookahead(invalid).within(&table))?;
        }
        Ok(())
    }

    /// Checks the optimizer's own table as it was written, whether or not each key acts.
    fn check_optimizer(&self) -> Result<(), Invalid> {
        let (population, weights) = (self.method.population().unwrap_or(1), self.weight_count());
        let checked = match (&self.method, self.evolution.built_in()) {
            (Method::Pbt(Pbt { settings, .. }), _) => settings.check(population, weights),
            (_, Some(optimizer)) => {
                check_product(population, "weights", weights as u64, MAX_WEIGHTS_PER_GENERATION)?;
                optimizer.settings().check(population, &self.genome())
            }
            (_, None) => Ok(()),
        };
        checked.map_err(|invalid| match invalid.key.as_str() {
            "population" => invalid.within("evolution"),
            _ => invalid.within(&format!("evolution.{}", self.method.kind())),
        })
    }
}
