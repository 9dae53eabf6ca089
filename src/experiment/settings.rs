//! The whole of an experiment file.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{
    ChampionSettings, FitnessSettings, Method, ObjectiveKind, Teacher,
    evolution::EvolutionSettings,
    fitness::Stage,
    origin::{IMPLIED_KEYS, Origin, Record},
    training::TrainingSettings,
};
use crate::{
    Result,
    bridge::Cartridge,
    evolve::Genome,
    game::Rules,
    learn::LearningSettings,
    measure::Quantity,
    player::{Inputs, Model, PlayerSettings},
    random::Series,
    settings::{self, Document},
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
    /// This and the next are as they were written. What they come to is in `method`.
    #[serde(skip_serializing_if = "EvolutionSettings::is_unused")]
    #[serde(serialize_with = "EvolutionSettings::serialize_true")]
    pub(super) evolution: EvolutionSettings,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) learning: Option<LearningSettings>,
    pub(crate) champion: ChampionSettings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stages: Vec<Stage>,
    #[serde(skip)]
    pub(crate) method: Method,
    #[serde(skip)]
    pub(crate) origin: Origin,
}

/// An experiment as a run or a study stores it.
#[derive(Serialize)]
pub(crate) struct Recorded<'a> {
    #[serde(flatten)]
    settings: &'a Experiment,
    origin: Record,
}

impl Default for Experiment {
    fn default() -> Self {
        Self {
            format: FORMAT,
            name: "experiment".into(),
            description: String::new(),
            seed: 1,
            rom: None,
            teacher: None,
            game: Rules::default(),
            player: PlayerSettings { inputs: Inputs::Centred, ..PlayerSettings::default() },
            fitness: FitnessSettings::default(),
            training: TrainingSettings::default(),
            evolution: EvolutionSettings::default(),
            learning: None,
            champion: ChampionSettings::default(),
            stages: Vec::new(),
            method: Method::default(),
            origin: Origin { implied: IMPLIED_KEYS.into(), ..Origin::default() },
        }
    }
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
        Model::new(self.game, self.player.clone(), weights)
    }

    pub(crate) fn with_seed(&self, seed: u64) -> Self {
        Self { seed, ..self.clone() }
    }

    /// The player with the starting weights, or else with zeros.
    pub(crate) fn first_model(&self) -> Result<Model> {
        let blank = || vec![0.0; self.weight_count()];
        self.model(self.training.start_weights.clone().unwrap_or_else(blank))
    }

    /// Every setting as TOML, with the defaults filled in.
    pub fn to_toml(&self) -> Result<String> {
        settings::to_toml(self)
    }

    /// Every setting, and a record of those that nobody chose.
    pub(crate) fn recorded(&self) -> Result<Recorded<'_>> {
        let document = Document::from_toml(&self.to_toml()?, &self.name)?;
        Ok(Recorded { settings: self, origin: self.origin.record(&document) })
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

    /// The stage of a generation that begins when so many training `pieces` are spent.
    pub(crate) fn stage_at(&self, generation: u64, pieces: u64) -> usize {
        let is_spent = self.training.stage_budget.is_some_and(|budget| pieces >= budget);
        self.stage_of(if is_spent { u64::MAX } else { generation })
    }

    /// The limit on generations and those of the stages, if the limit ends the run among them. Stages
    /// that add up to a chosen limit are a whole plan, and are not cut short.
    pub(super) fn cut_short(&self) -> Option<(u64, u64)> {
        let limit = self.training.generations?;
        let staged = self.stages.iter().map(|stage| stage.generations).sum();
        let is_chosen = !self.origin.is_implied("training.generations");
        (limit < staged || limit == staged && !is_chosen).then_some((limit, staged))
    }

    /// What a stage trains under.
    pub(crate) fn stage(&self, stage: usize) -> StageSettings {
        let mut settings = StageSettings {
            rules: self.game,
            player: self.player.clone(),
            fitness: self.fitness.clone(),
        };
        if let Some(stage) = self.stages.get(stage.wrapping_sub(1)) {
            (settings.rules, settings.fitness) = stage.apply(self.game, &self.fitness);
            settings.player.lookahead = stage.lookahead.unwrap_or(self.player.lookahead);
        }
        settings
    }

    /// ", pieces sz" for a stage whose pieces are not those of the main rules, and else nothing.
    pub(crate) fn other_pieces(&self, stage: usize) -> String {
        let pieces = Some(self.stage(stage).rules.pieces).filter(|&it| it != self.game.pieces);
        pieces.map_or(String::new(), |it| {
            format!(", pieces {}", serde_json::json!(it)).replace('"', "")
        })
    }

    /// What a stage rewards its members for.
    pub(crate) fn objective(&self, stage: usize) -> ObjectiveKind {
        self.stage(stage).fitness.objective
    }

    /// The table that holds a stage's keys of fitness.
    pub(super) fn table_of(&self, stage: usize) -> String {
        if stage > self.stages.len() { "fitness".into() } else { format!("stages[{}]", stage - 1) }
    }

    /// Every stage in which members play for their fitness, the main one last.
    pub(crate) fn contests(&self) -> impl Iterator<Item = StageSettings> {
        let count = if let Method::Learn(_) = self.method { 0 } else { self.stages.len() + 1 };
        (1..=count).map(|stage| self.stage(stage))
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
        self.method.traits().has_front
    }

    /// The weights of each hidden unit. In a scorer of the caller's, any layer may be hidden.
    pub(super) fn hidden_units(&self) -> Vec<Range<usize>> {
        match &self.player.scorer {
            Some(own) => own.layers(),
            None => self.player.strategy().architecture(&self.game).hidden_units(),
        }
    }

    pub(crate) fn genome(&self) -> Genome {
        let strategy = self.player.strategy();
        let architecture = strategy.architecture(&self.game);
        let features = strategy.layout(&self.game).places.into_iter().map(|place| place.inputs);
        let mut genome = Genome {
            layers: architecture.layers(),
            groups: architecture.groups(features),
            scalable: architecture.scalable(),
            centre: self.training.start_weights.clone().unwrap_or(vec![0.0; self.weight_count()]),
            has_start: self.training.start_weights.is_some(),
        };
        if let Some(own) = &self.player.scorer {
            (genome.layers, genome.groups, genome.scalable) =
                (own.layers(), own.layers(), Vec::new());
        }
        if let Some(spread) = self.training.hidden_spread {
            let seed = Series::HIDDEN_WEIGHTS.seed(self.seed, 0);
            genome.draw_blank_units(&self.hidden_units(), spread, seed);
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
