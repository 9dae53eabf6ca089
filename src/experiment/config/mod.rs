//! An experiment: every setting that decides a run's results, and nothing about the machine.

mod champion;
mod evolution;
mod fitness;
mod load;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use self::{
    champion::{ChampionSettings, Metric, UseSplitting},
    evolution::{Evolution, Leader, OptimizerKind},
    fitness::{Fitness, Objective, Stage},
    load::{PRESETS, preset_text},
};
use crate::{
    Result,
    bridge::{Cartridge, Emulator},
    error::Invalid,
    evolve::Genome,
    game::Rules,
    player::{Model, PlayerSettings},
    settings,
};

const FORMAT: u32 = 1;

/// The most games in one batch. Each leaves a record in memory.
pub(crate) const MAX_GAMES: u64 = 1_000_000;
/// The highest cap on one game: weeks of play on one core.
pub(crate) const MAX_CAP: u64 = 1_000_000_000_000;
/// TOML's largest integer.
pub(crate) const MAX_INTEGER: u64 = i64::MAX as u64;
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
    pub(crate) fitness: Fitness,
    pub(crate) evolution: Evolution,
    pub(crate) champion: ChampionSettings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stages: Vec<Stage>,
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
            fitness: Fitness::default(),
            evolution: Evolution::default(),
            champion: ChampionSettings::default(),
            stages: Vec::new(),
        }
    }
}

impl Experiment {
    /// The name, which labels the run's folder, plots and champion.
    pub fn name(&self) -> &str {
        &self.name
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

    /// The rules and the fitness that a stage trains under.
    pub(crate) fn training(&self, stage: usize) -> (Rules, Fitness) {
        match self.stages.get(stage.wrapping_sub(1)) {
            Some(stage) => stage.apply(self.game, self.fitness),
            None => (self.game, self.fitness),
        }
    }

    /// The player that a stage trains.
    pub(crate) fn trainee(&self, stage: usize) -> PlayerSettings {
        let lookahead = self.stages.get(stage.wrapping_sub(1)).and_then(|stage| stage.lookahead);
        PlayerSettings {
            lookahead: lookahead.unwrap_or(self.player.lookahead),
            ..self.player.clone()
        }
    }

    /// What fitness measures in a stage, for an axis or a column heading.
    pub(crate) fn fitness_label(&self, stage: usize) -> String {
        self.training(stage).1.objective.label().into()
    }

    /// The player with these weights, under the main rules.
    pub(crate) fn model(&self, weights: Vec<f32>) -> Result<Model> {
        Model::new(self.game, self.player.clone(), weights)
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
        self.game.check().map_err(within("game"))?;
        self.player.check(&self.game).map_err(within("player"))?;
        self.evolution.check_size().map_err(within("evolution"))?;
        self.check_product("weights", self.weight_count() as u64, MAX_WEIGHTS_PER_GENERATION)?;
        self.evolution.check(&self.genome()).map_err(within("evolution"))?;
        self.champion.check(&self.game).map_err(within("champion"))?;
        self.fitness.check(&self.game).map_err(within("fitness"))?;
        self.check_games(&self.fitness)?;

        if self.stages.len() > MAX_STAGES {
            return Err(Invalid::new("stages", format!("there may be at most {MAX_STAGES}")));
        }
        for (index, stage) in self.stages.iter().enumerate() {
            let table = format!("stages[{index}]");
            stage.check(self.game, self.fitness).map_err(within(&table))?;
            self.check_games(&stage.apply(self.game, self.fitness).1)?;
        }
        self.rom.as_ref().map_or(Ok(()), |_| self.check_emulated())
    }

    fn check_emulated(&self) -> Result<(), Invalid> {
        let mut rules = (1..=self.stages.len() + 1).map(|stage| self.training(stage).0);
        if rules.any(|rules| rules != rules.on_the_nes()) {
            return Err(Invalid::new("rom", "the emulator needs the `[game]` of the preset `nes`"));
        }
        Invalid::unless_in("game.level", self.game.level, 0..=Emulator::TOP_START_LEVEL)
    }

    pub(crate) fn weight_count(&self) -> usize {
        self.player.weight_count(&self.game)
    }

    pub(super) fn check_games(&self, fitness: &Fitness) -> Result<(), Invalid> {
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

fn check_format(format: u64) -> Result<(), Invalid> {
    if format == u64::from(FORMAT) {
        return Ok(());
    }
    Err(Invalid::new("format", format!("this version reads format {FORMAT}, not {format}")))
}

fn within(table: &str) -> impl Fn(Invalid) -> Invalid {
    move |invalid| invalid.within(table)
}
