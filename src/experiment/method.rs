//! How an experiment trains: `[evolution]` and `[learning]`, resolved to the settings that act.

use super::{
    Leader, OptimizerKind,
    evolution::{BuiltIn, EvolutionSettings},
    limits::MAX_POPULATION,
};
use crate::{
    error::Invalid,
    evolve::{
        Traits,
        ga::{Crossover, GaSettings, Mutation, Selection},
        map_elites::MapElitesSettings,
    },
    learn::{LearningSettings, PbtSettings},
};

/// What the file chose. [`Course`](super::Course) is the same, resolved for the game and the player.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Method {
    Evolve(Evolve),
    /// One player learns by gradient. There are no members, and there is no fitness.
    Learn(LearningSettings),
    Pbt(Pbt),
}

/// An optimizer proposes members, and is told their fitness.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Evolve {
    pub choice: OptimizerChoice,
    /// The mean, if the optimizer chooses its own leader.
    pub leader: Leader,
    pub keeps_members: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum OptimizerChoice {
    BuiltIn {
        optimizer: BuiltIn,
        population: usize,
    },
    /// A program supplies it, and it decides the population itself.
    Custom,
}

/// Several learners, of which the weak take over from the strong.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Pbt {
    pub settings: PbtSettings,
    pub population: usize,
    pub learning: LearningSettings,
}

impl Evolve {
    pub fn traits(&self) -> Traits {
        match &self.choice {
            OptimizerChoice::BuiltIn { optimizer, .. } => optimizer.settings().traits(),
            OptimizerChoice::Custom => Traits::default(),
        }
    }
}

impl Default for Method {
    fn default() -> Self {
        Self::resolve(&EvolutionSettings::default(), None, false).expect("the defaults are valid")
    }
}

impl Method {
    /// Refuses a table that belongs to another method. The keys are whole.
    pub(super) fn resolve(
        evolution: &EvolutionSettings,
        learning: Option<&LearningSettings>,
        has_start: bool,
    ) -> Result<Self, Invalid> {
        let EvolutionSettings { optimizer: used, population, leader, keep_members, .. } =
            *evolution;
        let foreign = |table: String, owner: OptimizerKind| {
            let problem = format!(
                "these settings would have no effect, since the optimizer is \"{used}\"; remove \
                 them, or set `evolution.optimizer` to \"{owner}\""
            );
            Err(Invalid::new(table, problem))
        };
        if let Some(unused) = evolution.tables().find(|&kind| kind != used) {
            return foreign(format!("evolution.{unused}"), unused);
        }
        Invalid::unless_in("evolution.population", population, 2..=MAX_POPULATION)?;
        let table = || learning.cloned().unwrap_or_default();
        let choice = match evolution.built_in() {
            None if used == OptimizerKind::Learning => return Ok(Self::Learn(table())),
            None if used == OptimizerKind::Pbt => {
                let settings = evolution.pbt.clone().unwrap_or_default();
                return Ok(Self::Pbt(Pbt { settings, population, learning: table() }));
            }
            _ if learning.is_some() => return foreign("learning".into(), OptimizerKind::Learning),
            None => OptimizerChoice::Custom,
            Some(BuiltIn::Ga(ga)) => OptimizerChoice::BuiltIn {
                optimizer: BuiltIn::Ga(acting_ga(ga, has_start)),
                population,
            },
            Some(optimizer) => OptimizerChoice::BuiltIn { optimizer, population },
        };
        let traits = evolution.traits();
        let leader = if traits.chooses_leader { Leader::Mean } else { leader };
        let may_have_mean =
            traits.has_mean || traits.chooses_leader || choice == OptimizerChoice::Custom;
        if leader != Leader::Best && !may_have_mean {
            let problem = format!("\"{used}\" has no mean; use \"best\", or another optimizer");
            return Err(Invalid::new("evolution.leader", problem));
        }
        Ok(Self::Evolve(Evolve { choice, leader, keeps_members: keep_members }))
    }

    /// Its name in `evolution.optimizer`.
    pub fn kind(&self) -> OptimizerKind {
        match self {
            Self::Evolve(_) => self.built_in().map_or(OptimizerKind::Custom, BuiltIn::kind),
            Self::Learn(_) => OptimizerKind::Learning,
            Self::Pbt(_) => OptimizerKind::Pbt,
        }
    }

    /// Blames `key` for a `problem`, which goes on from the optimizer's name.
    pub(super) fn refusal(&self, key: &str, problem: &str) -> Invalid {
        Invalid::new(key, format!("the optimizer \"{}\" {problem}", self.kind()))
    }

    pub fn built_in(&self) -> Option<&BuiltIn> {
        match self {
            Self::Evolve(Evolve { choice: OptimizerChoice::BuiltIn { optimizer, .. }, .. }) => {
                Some(optimizer)
            }
            _ => None,
        }
    }

    pub fn traits(&self) -> Traits {
        if let Self::Evolve(evolve) = self { evolve.traits() } else { Traits::default() }
    }

    /// How many players a generation trains, if the settings decide that.
    pub fn population(&self) -> Option<usize> {
        match *self {
            Self::Evolve(Evolve { choice: OptimizerChoice::Custom, .. }) => None,
            Self::Evolve(Evolve {
                choice: OptimizerChoice::BuiltIn { population, .. }, ..
            })
            | Self::Pbt(Pbt { population, .. }) => Some(population),
            Self::Learn(_) => Some(1),
        }
    }

    /// There if the weights are learned by gradient.
    pub fn learning(&self) -> Option<&LearningSettings> {
        match self {
            Self::Evolve(_) => None,
            Self::Learn(learning) | Self::Pbt(Pbt { learning, .. }) => Some(learning),
        }
    }

    /// The settings of MAP-Elites, if that is the optimizer.
    pub fn grid(&self) -> Option<&MapElitesSettings> {
        if let BuiltIn::MapElites(grid) = self.built_in()? { Some(grid) } else { None }
    }

    /// Whether every member's outcome and parents go into `members.csv`.
    pub fn keeps_members(&self) -> bool {
        match self {
            Self::Evolve(evolve) => evolve.keeps_members,
            Self::Learn(_) => false,
            // The report draws the lineage of learners.
            Self::Pbt(_) => true,
        }
    }
}

/// Each operator keeps only its own parameters.
fn acting_ga(mut ga: GaSettings, has_start: bool) -> GaSettings {
    let usual = GaSettings::default();
    match ga.selection {
        Selection::Roulette | Selection::Truncation => ga.tournament_size = usual.tournament_size,
        Selection::TournamentPair => ga.distinct_parents = usual.distinct_parents,
        Selection::Tournament => {}
    }
    if !matches!(ga.crossover, Crossover::OnePoint | Crossover::Midpoint) {
        ga.crossover_within = usual.crossover_within;
    }
    if matches!(ga.mutation, Mutation::Redraw | Mutation::Custom) {
        ga.mutation_scale = usual.mutation_scale;
    }
    if ga.mutation == Mutation::Custom {
        (ga.mutation_rate, ga.mutation_per) = (usual.mutation_rate, usual.mutation_per);
    }
    if !has_start {
        ga.start_spread = usual.start_spread;
    }
    if ga.signs.is_empty() {
        ga.keep_signs = usual.keep_signs;
    }
    ga
}
