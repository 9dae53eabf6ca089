//! The checks that span an experiment's tables.

use super::{
    Experiment, FitnessSettings, MAX_INTEGER, Method, ObjectiveKind, Pbt, StageSettings,
    limits::MAX_POPULATION, settings::FORMAT,
};
use crate::{
    bridge::Emulator,
    error::Invalid,
    evolve::ga::GaSettings,
    measure::{Danger, Quantity},
    player::Output,
};

const MAX_GAMES_PER_GENERATION: u64 = 10_000_000;
const MAX_WEIGHTS_PER_GENERATION: u64 = 50_000_000;
const MAX_STAGES: usize = 100;

impl Experiment {
    /// Resolves the method, and checks every setting. A key comes before those that it may imply,
    /// so that an error names the one that was set.
    pub(super) fn resolve(&mut self) -> Result<(), Invalid> {
        let has_start = self.training.start_weights.is_some();
        self.method = Method::resolve(&self.evolution, self.learning.as_ref(), has_start)?;
        self.check()
    }

    /// Gives an experiment of the genetic algorithm another table and population, and checks it.
    pub(crate) fn set_ga(&mut self, ga: GaSettings, population: usize) -> Result<(), Invalid> {
        (self.evolution.ga, self.evolution.population) = (Some(ga), population);
        self.resolve()
    }

    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("format", self.format, FORMAT..=FORMAT)?;
        let printable = !self.name.trim().is_empty() && !self.name.contains(char::is_control);
        if !printable || self.name.chars().count() > 100 {
            return Err(Invalid::new("name", "must be one line of 1 to 100 characters"));
        }
        Invalid::unless_in("seed", self.seed, 0..=MAX_INTEGER)?;
        self.game.check().map_err(Invalid::inside("game"))?;
        self.player.check(&self.game).map_err(Invalid::inside("player"))?;
        self.training.check(self.weight_count()).map_err(Invalid::inside("training"))?;
        self.fitness.check(&self.game).map_err(Invalid::inside("fitness"))?;
        self.check_stages()?;
        self.check_learning()?;
        self.check_traits()?;
        self.check_optimizer()?;
        self.check_contests()?;
        self.champion.check(&self.game).map_err(Invalid::inside("champion"))?;
        if self.champion.danger == Danger::Value && self.player.output != Output::LogRisk {
            let problem = "only a network that learns to survive has a value to climb";
            return Err(Invalid::new("champion.danger", problem));
        }
        Ok(())
    }

    fn check_stages(&self) -> Result<(), Invalid> {
        if self.stages.len() > MAX_STAGES {
            return Err(Invalid::new("stages", format!("there may be at most {MAX_STAGES}")));
        }
        for (index, stage) in self.stages.iter().enumerate() {
            let table = format!("stages[{index}]");
            stage.check(self.game, &self.fitness).map_err(Invalid::inside(&table))?;
            let StageSettings { rules, player, .. } = self.stage(index + 1);
            if player.weight_count(&rules) != self.weight_count() {
                let problem = "a player with `cells` fits one height only";
                return Err(Invalid::new("height", problem).within(&table));
            }
            let of_lookahead = |invalid| Invalid::new("lookahead", format!("with this, {invalid}"));
            player.check(&rules).map_err(|invalid| of_lookahead(invalid).within(&table))?;
        }
        Ok(())
    }

    fn check_learning(&self) -> Result<(), Invalid> {
        let Some(learning) = &self.learning else { return Ok(()) };
        learning.check().map_err(Invalid::inside("learning"))?;
        if !self.stages.is_empty() {
            let problem =
                "learning has none; to go on from a lower board, name its run in `training.start`";
            return Err(Invalid::new("stages", problem));
        }
        learning.check_suits(&self.game, &self.player)
    }

    /// Refuses a player or a task that the optimizer cannot serve.
    fn check_traits(&self) -> Result<(), Invalid> {
        let (player, traits) = (&self.player, self.method.traits());
        let objectives = self.fitness.objective.quantities().len();
        let has_several = |stage: StageSettings| stage.fitness.objective.quantities().len() > 1;
        let (key, problem) = if traits.grows_graphs && !player.hidden.is_empty() {
            ("player.hidden", "starts without hidden units and grows its own, so this must be []")
        } else if traits.grows_graphs && !player.graph.is_empty() {
            ("player.graph", "grows its own")
        } else if traits.grows_graphs && player.has_shared_units() {
            let key =
                if player.column_units > 0 { "player.column_units" } else { "player.row_units" };
            (key, "grows units of its own, and shares none among columns or rows")
        } else if traits.grows_graphs && player.has_tables() {
            ("player.features", "has a link for each input, and so takes no tables")
        } else if traits.has_fixed_task && !self.stages.is_empty() {
            ("stages", "compares members of all generations, so their task cannot change")
        } else if traits.needs_behaviours && objectives == 0 {
            (
                "fitness.objective",
                "sorts members by what they did in games, so choose a formula, such as \"score\"",
            )
        } else if traits.has_front && objectives < 2 {
            ("fitness.objective", "needs a list of formulas, such as [\"score\", \"1 - deaths\"]")
        } else if traits.has_front && self.fitness.contenders > 0.0 {
            ("fitness.contenders", "has `retest_share` in place of a second round")
        } else if !traits.has_front && (objectives > 1 || self.contests().any(has_several)) {
            ("fitness.objective", "has one objective; for several, choose \"nsga2\"")
        } else if traits.needs_behaviours && self.rom.is_some() {
            ("rom", "follows games in the simulator only")
        } else {
            return Ok(());
        };
        Err(Invalid::new(key, format!("the optimizer \"{}\" {problem}", self.method.kind())))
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

    /// Checks what members play for their fitness, in each stage.
    fn check_contests(&self) -> Result<(), Invalid> {
        for StageSettings { rules, fitness, .. } in self.contests() {
            fitness.check_games(self.method.population().unwrap_or(1))?;
            if fitness.objective == ObjectiveKind::Regret {
                let problem = "the objective \"regret\" needs one, such as \"neural-8\"";
                let teacher = self.teacher.as_ref().ok_or(Invalid::new("teacher", problem))?;
                teacher.under(rules).map_err(|cause| Invalid::new("teacher", cause.to_string()))?;
            }
            if self.rom.is_none() {
                continue;
            }
            if rules != rules.on_the_nes() {
                let problem = "the emulator needs the `[game]` of the preset `nes`";
                return Err(Invalid::new("rom", problem));
            }
            if fitness.objective.quantities().iter().any(Quantity::needs_moves) {
                let problem = "the emulator reports only pieces, lines, score and deaths";
                return Err(Invalid::new("fitness.objective", problem));
            }
            Invalid::unless_in("game.level", rules.level, 0..=Emulator::TOP_START_LEVEL)?;
        }
        Ok(())
    }

    /// The limit on a generation whose size the settings do not decide.
    pub(crate) fn max_members(&self, fitness: &FitnessSettings) -> usize {
        let by_games = MAX_GAMES_PER_GENERATION / (fitness.games + fitness.second_round_games());
        let by_weights = MAX_WEIGHTS_PER_GENERATION / self.weight_count() as u64;
        MAX_POPULATION.min(by_games.min(by_weights) as usize)
    }
}

impl FitnessSettings {
    /// Whether a generation of so many members plays few enough games.
    pub(crate) fn check_games(&self, population: usize) -> Result<(), Invalid> {
        let games = self.games + self.second_round_games();
        check_product(population, "games", games, MAX_GAMES_PER_GENERATION)
    }
}

fn check_product(population: usize, what: &str, each: u64, limit: u64) -> Result<(), Invalid> {
    if population as u64 * each <= limit {
        return Ok(());
    }
    let problem = format!(
        "{population} members with {each} {what} each are past the limit of {limit} {what} a \
         generation; the nearest valid population is {}",
        limit / each
    );
    Err(Invalid::new("evolution.population", problem))
}
