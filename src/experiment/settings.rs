//! The whole of an experiment file, and the checks that span its tables.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{
    ChampionSettings, FitnessSettings, MAX_INTEGER, OptimizerKind, evolution::EvolutionSettings,
    fitness::Stage,
};
use crate::{
    Result,
    bridge::{Cartridge, Emulator},
    error::Invalid,
    evolve::Genome,
    game::Rules,
    learn::LearningSettings,
    measure::Danger,
    player::{Model, Output, PlayerSettings},
    settings::{self, slug},
};

const FORMAT: u32 = 1;

const MAX_GAMES_PER_GENERATION: u64 = 10_000_000;
const MAX_WEIGHTS_PER_GENERATION: u64 = 50_000_000;
const MAX_STAGES: usize = 100;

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
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Experiment {
    pub(crate) format: u32,
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) seed: u64,
    /// Training games are played on this cartridge in FCEUX, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rom: Option<Cartridge>,
    pub(crate) game: Rules,
    pub(crate) player: PlayerSettings,
    pub(crate) fitness: FitnessSettings,
    pub(crate) evolution: EvolutionSettings,
    pub(crate) champion: ChampionSettings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stages: Vec<Stage>,
    /// The file that it was read from, if that had no keys.
    #[serde(skip)]
    pub(crate) empty_file: Remark,
}

/// Something to warn of that is no setting, and so never makes two experiments unequal.
#[derive(Debug, Clone, Default)]
pub(crate) struct Remark(pub Option<String>);

impl PartialEq for Remark {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The settings in force during one stage.
pub(crate) struct StageSettings {
    pub rules: Rules,
    pub player: PlayerSettings,
    pub fitness: FitnessSettings,
}

impl Default for Experiment {
    fn default() -> Self {
        Self {
            format: FORMAT,
            name: "experiment".into(),
            description: String::new(),
            seed: 1,
            rom: None,
            game: Rules::default(),
            player: PlayerSettings::default(),
            fitness: FitnessSettings::default(),
            evolution: EvolutionSettings::default(),
            champion: ChampionSettings::default(),
            stages: Vec::new(),
            empty_file: Remark::default(),
        }
    }
}

impl Experiment {
    /// The name, which labels the run's folder, plots and champion.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many generations a run has at most. `None` if only a budget or a target ends it.
    pub fn generations(&self) -> Option<u64> {
        self.evolution.generations
    }

    /// How many weights a member has.
    pub fn weight_count(&self) -> usize {
        self.player.weight_count(&self.game)
    }

    /// The experiment's player with these weights, under its main rules.
    pub fn model(&self, weights: Vec<f32>) -> Result<Model> {
        Model::new(self.game, self.trained_player(), weights)
    }

    /// Where this run goes unless told otherwise: `results/runs/NAME-seedN-HASH`. The hash covers
    /// every setting but the number of generations.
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
            fitness: self.fitness,
        };
        if let Some(stage) = self.stages.get(stage.wrapping_sub(1)) {
            (settings.rules, settings.fitness) = stage.apply(self.game, self.fitness);
            settings.player.lookahead = stage.lookahead.unwrap_or(self.player.lookahead);
        }
        settings
    }

    /// A network that learns to survive gives risks. A linear scorer does not, for want of a bias.
    fn trained_player(&self) -> PlayerSettings {
        let mut player = self.player.clone();
        if self.learns() {
            let survives =
                self.evolution.learning.as_ref().is_none_or(LearningSettings::is_for_survival);
            player.output = if survives && !player.hidden.is_empty() {
                Output::LogRisk
            } else {
                Output::Preference
            };
        }
        player
    }

    /// Whether the weights are learned by gradient, and not evolved.
    pub(crate) fn learns(&self) -> bool {
        self.evolution.optimizer == OptimizerKind::Learning
    }

    pub(crate) fn genome(&self) -> Genome {
        Genome {
            layers: self.player.layers(&self.game),
            groups: self.player.groups(&self.game),
            start: self.evolution.start_weights.clone(),
        }
    }

    /// The settings that make two runs the same run: all but how many generations it has.
    pub(crate) fn identity(&self) -> Result<String> {
        let mut endless = self.clone();
        endless.evolution.generations = None;
        endless.to_toml()
    }

    pub(crate) fn check(&self) -> Result<(), Invalid> {
        check_format(self.format.into())?;
        let printable = !self.name.trim().is_empty() && !self.name.contains(char::is_control);
        if !printable || self.name.chars().count() > 100 {
            return Err(Invalid::new("name", "must be one line of 1 to 100 characters"));
        }
        Invalid::unless_in("seed", self.seed, 0..=MAX_INTEGER)?;
        self.game.check().map_err(Invalid::inside("game"))?;
        self.player.check(&self.game).map_err(Invalid::inside("player"))?;
        self.evolution.check_size().map_err(Invalid::inside("evolution"))?;
        if self.learns() {
            self.check_learning()?;
        } else {
            self.check_product("weights", self.weight_count() as u64, MAX_WEIGHTS_PER_GENERATION)?;
        }
        self.evolution.check(&self.genome()).map_err(Invalid::inside("evolution"))?;
        self.champion.check(&self.game).map_err(Invalid::inside("champion"))?;
        if self.champion.danger == Danger::Value && self.trained_player().output != Output::LogRisk
        {
            let problem = "only a network that learns to survive has a value to climb";
            return Err(Invalid::new("champion.danger", problem));
        }
        self.fitness.check(&self.game).map_err(Invalid::inside("fitness"))?;
        self.check_games(&self.fitness)?;

        if self.stages.len() > MAX_STAGES {
            return Err(Invalid::new("stages", format!("there may be at most {MAX_STAGES}")));
        }
        for (index, stage) in self.stages.iter().enumerate() {
            let table = format!("stages[{index}]");
            stage.check(self.game, self.fitness).map_err(Invalid::inside(&table))?;
            let (rules, fitness) = stage.apply(self.game, self.fitness);
            self.check_games(&fitness)?;
            if self.player.weight_count(&rules) != self.weight_count() {
                let problem = "a player with `cells` fits one height only";
                return Err(Invalid::new("height", problem).within(&table));
            }
        }
        self.rom.as_ref().map_or(Ok(()), |_| self.check_emulated())
    }

    fn check_learning(&self) -> Result<(), Invalid> {
        if !self.stages.is_empty() {
            let problem =
                "learning has none; to go on from a lower board, name its run in `evolution.start`";
            return Err(Invalid::new("stages", problem));
        }
        self.evolution.learning.clone().unwrap_or_default().check_suits(&self.game, &self.player)
    }

    fn check_emulated(&self) -> Result<(), Invalid> {
        let mut rules = (1..=self.stages.len() + 1).map(|stage| self.stage(stage).rules);
        if rules.any(|rules| rules != rules.on_the_nes()) {
            return Err(Invalid::new("rom", "the emulator needs the `[game]` of the preset `nes`"));
        }
        Invalid::unless_in("game.level", self.game.level, 0..=Emulator::TOP_START_LEVEL)
    }

    pub(crate) fn check_games(&self, fitness: &FitnessSettings) -> Result<(), Invalid> {
        let games = fitness.games + fitness.second_round_games();
        self.check_product("games", games, MAX_GAMES_PER_GENERATION)
    }

    fn check_product(&self, what: &str, each: u64, limit: u64) -> Result<(), Invalid> {
        let population = self.evolution.population as u64;
        if population * each <= limit {
            return Ok(());
        }
        let problem = format!(
            "{population} members with {each} {what} each are past the limit of {limit} {what} a \
             generation; the nearest valid population is {}",
            limit / each
        );
        Err(Invalid::new("evolution.population", problem))
    }
}

pub(super) fn check_format(format: u64) -> Result<(), Invalid> {
    if format == u64::from(FORMAT) {
        return Ok(());
    }
    Err(Invalid::new("format", format!("this version reads format {FORMAT}, not {format}")))
}
