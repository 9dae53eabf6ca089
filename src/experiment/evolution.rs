//! `[evolution]`: the optimizer, where it starts and when it stops.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::limits::{MAX_GENERATIONS, MAX_INTEGER};
use crate::{
    error::Invalid,
    evolve::{
        CmaEsSettings, CrossEntropySettings, GaSettings, Genome, MapElitesSettings, NeatSettings,
        OpenAiEsSettings, Plain, Search,
    },
    learn::{LearningSettings, PbtSettings},
    settings::is_default,
};

const MAX_POPULATION: usize = 100_000;
/// How a file says that no number of generations ends the run.
pub(super) const UNLIMITED: &str = "unlimited";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OptimizerKind {
    Ga,
    CrossEntropy,
    CmaEs,
    OpenaiEs,
    Neat,
    MapElites,
    /// Value learning, by gradient.
    Learning,
    /// Population-based training: several learners, of which the weak take over from the strong.
    Pbt,
    /// Supplied by a program that uses the library.
    Custom,
}

impl fmt::Display for OptimizerKind {
    /// The name of the optimizer, and of its table.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl OptimizerKind {
    /// Whether it reads the table that is named after `other`.
    pub(super) fn reads(self, other: Self) -> bool {
        self == other || (self, other) == (Self::Pbt, Self::Learning)
    }
}

/// Whose weights stand for a generation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Leader {
    /// The fittest member's.
    Best,
    /// The optimizer's mean, once it has learnt from the generation.
    Mean,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EvolutionSettings {
    pub optimizer: OptimizerKind,
    pub population: usize,
    #[serde(serialize_with = "count_or_unlimited")]
    pub generations: Option<u64>,
    /// A budget of training pieces. The generation that spends it is the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_pieces: Option<u64>,
    /// A budget of placements scored in training, which ends a run likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_placements: Option<u64>,
    /// The validation result that ends the run, in `champion.metric`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    pub leader: Leader,
    /// A model to start from. Loading turns it into `start_weights`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_weights: Option<Vec<f32>>,
    /// Whether every member's outcome and parents go into `members.csv`.
    #[serde(skip_serializing_if = "is_default")]
    pub keep_members: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ga: Option<GaSettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_entropy: Option<CrossEntropySettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cma_es: Option<CmaEsSettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openai_es: Option<OpenAiEsSettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub neat: Option<NeatSettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_elites: Option<MapElitesSettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub learning: Option<LearningSettings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pbt: Option<PbtSettings>,
}

impl Default for EvolutionSettings {
    fn default() -> Self {
        Self {
            optimizer: OptimizerKind::Ga,
            population: 200,
            generations: Some(10),
            max_pieces: None,
            max_placements: None,
            target: None,
            leader: Leader::Best,
            start: None,
            start_weights: None,
            keep_members: false,
            ga: None,
            cross_entropy: None,
            cma_es: None,
            openai_es: None,
            neat: None,
            map_elites: None,
            learning: None,
            pbt: None,
        }
    }
}

impl EvolutionSettings {
    /// The built-in search that the settings name.
    pub fn build(&self, genome: &Genome) -> Option<Box<dyn Search>> {
        let size = self.population;
        let optimizer = match self.optimizer {
            OptimizerKind::Ga => table(&self.ga).build(size, genome),
            OptimizerKind::CrossEntropy => table(&self.cross_entropy).build(size, genome),
            OptimizerKind::CmaEs => table(&self.cma_es).build(size, genome),
            OptimizerKind::OpenaiEs => table(&self.openai_es).build(size, genome),
            OptimizerKind::Neat => return Some(table(&self.neat).build(size, genome)),
            OptimizerKind::MapElites => return Some(table(&self.map_elites).build(size, genome)),
            OptimizerKind::Learning | OptimizerKind::Pbt | OptimizerKind::Custom => return None,
        };
        Some(Box::new(Plain(optimizer)))
    }

    /// The settings of MAP-Elites, if that is the optimizer.
    pub fn grid(&self) -> Option<MapElitesSettings> {
        (self.optimizer == OptimizerKind::MapElites).then(|| table(&self.map_elites))
    }

    /// A population of learners always does, since its report draws their lineage.
    pub fn keeps_members(&self) -> bool {
        match self.optimizer {
            OptimizerKind::Learning => false,
            OptimizerKind::Pbt => true,
            _ => self.keep_members,
        }
    }

    pub(super) fn fill_optimizer_table(&mut self) {
        match self.optimizer {
            OptimizerKind::Ga => self.ga = Some(table(&self.ga)),
            OptimizerKind::CrossEntropy => self.cross_entropy = Some(table(&self.cross_entropy)),
            OptimizerKind::CmaEs => self.cma_es = Some(table(&self.cma_es)),
            OptimizerKind::OpenaiEs => self.openai_es = Some(table(&self.openai_es)),
            OptimizerKind::Neat => self.neat = Some(table(&self.neat)),
            OptimizerKind::MapElites => self.map_elites = Some(table(&self.map_elites)),
            OptimizerKind::Learning => self.learning = Some(table(&self.learning)),
            OptimizerKind::Pbt => {
                (self.pbt, self.learning) = (Some(table(&self.pbt)), Some(table(&self.learning)))
            }
            OptimizerKind::Custom => {}
        }
    }

    /// Checked apart from the rest, since the limits on products build on it.
    pub(super) fn check_size(&self) -> Result<(), Invalid> {
        Invalid::unless_in("population", self.population, 2..=MAX_POPULATION)
    }

    pub(super) fn check(&self, genome: &Genome) -> Result<(), Invalid> {
        if let Some(generations) = self.generations {
            Invalid::unless_in("generations", generations, 1..=MAX_GENERATIONS)?;
        }
        if let Some(budget) = self.max_pieces {
            Invalid::unless_in("max_pieces", budget, 1..=MAX_INTEGER)?;
        }
        if let Some(budget) = self.max_placements {
            Invalid::unless_in("max_placements", budget, 1..=MAX_INTEGER)?;
        }
        if self.target.is_some_and(|target| !(target.is_finite() && target > 0.0)) {
            return Err(Invalid::new("target", "must be a finite number above 0"));
        }
        if self.start.is_some() {
            return Err(Invalid::new("start", "give either this or `start_weights`, not both"));
        }
        if let Some(weights) = &self.start_weights {
            if weights.len() != genome.len() {
                let (given, needed) = (weights.len(), genome.len());
                let problem = format!("there are {given} weights, but the player has {needed}");
                return Err(Invalid::new("start_weights", problem));
            }
            if !weights.iter().all(|weight| weight.is_finite()) {
                return Err(Invalid::new("start_weights", "every weight must be finite"));
            }
        }
        self.check_optimizer(genome)
    }

    fn check_optimizer(&self, genome: &Genome) -> Result<(), Invalid> {
        let used = self.optimizer;
        let tables = [
            (OptimizerKind::Ga, self.ga.is_some()),
            (OptimizerKind::CrossEntropy, self.cross_entropy.is_some()),
            (OptimizerKind::CmaEs, self.cma_es.is_some()),
            (OptimizerKind::OpenaiEs, self.openai_es.is_some()),
            (OptimizerKind::Neat, self.neat.is_some()),
            (OptimizerKind::MapElites, self.map_elites.is_some()),
            (OptimizerKind::Learning, self.learning.is_some()),
            (OptimizerKind::Pbt, self.pbt.is_some()),
        ];
        if let Some((unused, _)) = tables.iter().find(|&&(kind, given)| given && !used.reads(kind))
        {
            let problem = format!(
                "these settings would have no effect, since the optimizer is \"{used}\"; remove \
                 them, or set `evolution.optimizer` to \"{unused}\""
            );
            return Err(Invalid::new(unused.to_string(), problem));
        }
        if matches!(used, OptimizerKind::Ga | OptimizerKind::Neat) && self.leader == Leader::Mean {
            let problem = "a genetic algorithm has no mean; use \"best\", or another optimizer";
            return Err(Invalid::new("leader", problem));
        }
        let size = self.population;
        if used == OptimizerKind::OpenaiEs && size % 2 == 1 {
            return Err(Invalid::new(
                "population",
                "members come in mirrored pairs, so it must be even",
            ));
        }
        if used == OptimizerKind::Pbt {
            table(&self.learning).check().map_err(Invalid::inside("learning"))?;
        }
        match used {
            OptimizerKind::Ga => table(&self.ga).check(size, genome),
            OptimizerKind::CrossEntropy => table(&self.cross_entropy).check(size, genome),
            OptimizerKind::CmaEs => table(&self.cma_es).check(size, genome),
            OptimizerKind::OpenaiEs => table(&self.openai_es).check(size, genome),
            OptimizerKind::Neat => table(&self.neat).check(size, genome),
            OptimizerKind::MapElites => table(&self.map_elites).check(size, genome),
            OptimizerKind::Learning => table(&self.learning).check(),
            OptimizerKind::Pbt => table(&self.pbt).check(size, genome.len()),
            OptimizerKind::Custom => Ok(()),
        }
        .map_err(|invalid| {
            if invalid.key == "population" { invalid } else { invalid.within(&used.to_string()) }
        })
    }
}

fn table<T: Clone + Default>(given: &Option<T>) -> T {
    given.clone().unwrap_or_default()
}

fn count_or_unlimited<S: Serializer>(count: &Option<u64>, out: S) -> Result<S::Ok, S::Error> {
    match count {
        Some(count) => out.serialize_u64(*count),
        None => out.serialize_str(UNLIMITED),
    }
}
