//! The whole of an experiment file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{
    ChampionSettings, FitnessSettings, OptimizerKind, Teacher, evolution::EvolutionSettings,
    fitness::Stage, training::TrainingSettings,
};
use crate::{
    Result,
    bridge::Cartridge,
    evolve::Genome,
    game::Rules,
    learn::LearningSettings,
    measure::Quantity,
    player::{Model, Output, PlayerSettings},
    random::Series,
    settings::{self, slug},
};

/// Of experiment files, and of the CSV files beside one.
pub(crate) const FORMAT: u32 = 3;

/// What to evolve and how. Equal experiments give byte-identical results.
///
/// ```
/// use evomino::Experiment;
///
/// let mut experiment = Experiment::preset("neuro")?;
/// experiment.set(&["seed=7", "player.hidden=[8, 4]"])?;
/// assert_eq!(Experiment::from_toml(&experiment.to_toml()?)?, experiment);
/// # Ok::<(), evomino::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Experiment {
    pub(crate) format: u32,
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) seed: u64,
    /// Training games are played on this cartridge in FCEUX, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rom: Option<Cartridge>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) teacher: Option<Teacher>,
    pub(crate) game: Rules,
    pub(crate) player: PlayerSettings,
    pub(crate) fitness: FitnessSettings,
    pub(crate) training: TrainingSettings,
    #[serde(skip_serializing_if = "EvolutionSettings::is_unused")]
    pub(crate) evolution: EvolutionSettings,
    /// There if, and only if, the weights are learned by gradient.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) learning: Option<LearningSettings>,
    pub(crate) champion: ChampionSettings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stages: Vec<Stage>,
    #[serde(skip)]
    pub(crate) origin: Origin,
}

/// Where the settings came from, which never makes two experiments unequal.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origin {
    /// The file that they were read from, if that had no keys.
    pub empty_file: Option<String>,
    /// The keys that were left out, and so follow any later change to the others.
    pub implied: Vec<&'static str>,
    /// The keys that are still a preset's, of those that yield to a user's choice of another.
    pub suggested: Vec<&'static str>,
    /// There if they were stored in an earlier format.
    pub past: Option<Past>,
}

/// What is known of results that an earlier version began. Only `store` looks inside.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Past {
    /// The format of the settings then. A manifest that names none is of a run of the first.
    #[serde(default = "first_format")]
    pub first_format: u32,
    /// The faults of that time that bear on the results.
    pub faults: Vec<String>,
}

fn first_format() -> u32 {
    1
}

impl PartialEq for Experiment {
    fn eq(&self, other: &Self) -> bool {
        self.to_toml().ok() == other.to_toml().ok()
    }
}

/// The settings in force during one stage.
pub(crate) struct StageSettings {
    pub rules: Rules,
    pub player: PlayerSettings,
    pub fitness: FitnessSettings,
}

impl Experiment {
    /// The name, which labels the run's folder, plots and champion.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The seed that all of a run's randomness derives from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many generations a run has at most. `None` if only a budget or a target ends it.
    pub fn generations(&self) -> Option<u64> {
        self.training.generations
    }

    /// How many weights a member has.
    pub fn weight_count(&self) -> usize {
        self.player.weight_count(&self.game)
    }

    /// The experiment's player with these weights, under its main rules.
    pub fn model(&self, weights: Vec<f32>) -> Result<Model> {
        Model::new(self.game, self.trained_player(), weights)
    }

    /// The player with the starting weights, or else with zeros.
    pub(crate) fn first_model(&self) -> Result<Model> {
        let blank = || vec![0.0; self.weight_count()];
        self.model(self.training.start_weights.clone().unwrap_or_else(blank))
    }

    /// Where this run goes unless told otherwise: `results/runs/NAME-seedN-HASH`. The hash covers
    /// every setting but the description and the number of generations.
    pub fn default_folder(&self) -> Result<PathBuf> {
        let name = slug(&self.name);
        let hash = crc32fast::hash(self.identity()?.as_bytes());
        Ok(Path::new("results").join("runs").join(format!("{name}-seed{}-{hash:08x}", self.seed)))
    }

    /// Every setting as TOML, with the defaults filled in.
    pub fn to_toml(&self) -> Result<String> {
        let mut filled = self.clone();
        filled.evolution.fill_optimizer_table();
        settings::to_toml(&filled)
    }

    /// The stage that a generation belongs to. Both count from 1, and the main settings are the
    /// stage after the last of `[[stages]]`.
    pub(crate) fn stage_of(&self, generation: u64) -> usize {
        let mut end = 0;
        let within = self.stages.iter().position(|stage| {
            end += stage.generations;
            generation <= end
        });
        within.unwrap_or(self.stages.len()) + 1
    }

    /// What a stage trains under.
    pub(crate) fn stage(&self, stage: usize) -> StageSettings {
        let mut settings = StageSettings {
            rules: self.game,
            player: self.trained_player(),
            fitness: self.fitness.clone(),
        };
        if let Some(stage) = self.stages.get(stage.wrapping_sub(1)) {
            (settings.rules, settings.fitness) = stage.apply(self.game, &self.fitness);
            settings.player.lookahead = stage.lookahead.unwrap_or(self.player.lookahead);
        }
        settings
    }

    /// Every stage in which members play for their fitness, the main one last.
    pub(crate) fn contests(&self) -> impl Iterator<Item = StageSettings> {
        let count = if self.has_members() { self.stages.len() + 1 } else { 0 };
        (1..=count).map(|stage| self.stage(stage))
    }

    /// A network that learns to survive gives risks. A linear scorer does not, for want of a bias.
    pub(crate) fn trained_player(&self) -> PlayerSettings {
        let mut player = self.player.clone();
        if let Some(learning) = &self.learning {
            let gives_risks = learning.is_for_survival() && !player.hidden.is_empty();
            player.output = match (learning.is_for_points(), gives_risks) {
                (true, _) => Output::LostPoints,
                (_, true) => Output::LogRisk,
                _ => Output::Value,
            };
        }
        player
    }

    /// The rules of the validation and test games, in words.
    pub(crate) fn test_rules(&self) -> String {
        let (scoring, cap) = (self.game.scoring.label(), self.champion.max_pieces);
        format!("{}, {scoring} scoring, at most {cap} pieces a game", self.game)
    }

    /// The metric and the pieces of a game, if the goal is something other than to last.
    pub(crate) fn task(&self) -> Option<(Quantity, u64)> {
        let metric = Some(&self.champion.metric).filter(|metric| !metric.is_survival())?;
        Some((metric.quantity()?, self.champion.max_pieces))
    }

    /// Whether it has several objectives, and so ends with a Pareto front.
    pub(crate) fn has_front(&self) -> bool {
        self.evolution.traits().has_front
    }

    /// Whether the weights are learned by gradient, and not evolved.
    pub(crate) fn learns(&self) -> bool {
        matches!(self.evolution.optimizer, OptimizerKind::Learning | OptimizerKind::Pbt)
    }

    /// Whether there is a population, whose members get a fitness.
    pub(crate) fn has_members(&self) -> bool {
        self.evolution.optimizer != OptimizerKind::Learning
    }

    pub(crate) fn genome(&self) -> Genome {
        let architecture = self.player.architecture(&self.game);
        let features = self.player.layout(&self.game).places.into_iter().map(|it| it.inputs);
        let mut genome = Genome {
            layers: architecture.layers(),
            groups: architecture.groups(features),
            scalable: architecture.scalable(),
            centre: self.training.start_weights.clone().unwrap_or(vec![0.0; self.weight_count()]),
            has_start: self.training.start_weights.is_some(),
        };
        if let Some(spread) = self.training.hidden_spread {
            let seed = Series::HIDDEN_WEIGHTS.seed(self.seed, 0);
            genome.draw_blank_units(&architecture.hidden_units(), spread, seed);
        }
        genome
    }

    /// The settings that make two runs the same run: all but its description, and how many
    /// generations it has.
    pub(crate) fn identity(&self) -> Result<String> {
        let mut endless = self.clone();
        endless.training.generations = None;
        endless.description.clear();
        endless.to_toml()
    }
}
