//! What members play for their fitness in one stage, resolved to the settings that act.

use super::{
    Experiment, FitnessSettings, ObjectiveKind, StageSettings,
    limits::{MAX_GAMES_PER_GENERATION, MAX_POPULATION, MAX_WEIGHTS_PER_GENERATION, check_product},
    setup::{Rival, Setup},
};
use crate::{
    bridge::{Cartridge, Emulator},
    error::Invalid,
    game::{Match, Rules},
    measure::{Danger, Quantity, Splitting},
};

/// Two that are equal give members the same fitness.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Contest {
    pub setup: Setup,
    pub objective: Objective,
    /// Of each member, in the first round.
    pub games: u64,
    pub second_round: Option<SecondRound>,
    pub cap: Cap,
}

/// An [`ObjectiveKind`] with all that it needs. Each has a file in `train/objective`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Objective {
    Games { quantities: Vec<Quantity>, rom: Option<Cartridge> },
    Splitting { danger: Danger, states: u32 },
    Regret { teacher: Rival },
    Wins,
}

/// Further games for the best `share` of the members.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct SecondRound {
    pub share: f64,
    pub games: u64,
}

/// The limit on a game's pieces. A stage whose objective has none hands it on to the next.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cap {
    start: u64,
    max: u64,
    /// See [`FitnessSettings::least_cap`].
    least: u64,
    /// There if it grows: the share of the games that must reach it for that.
    growth_share: Option<f64>,
    /// No stage has games that end at it, so it is only a column of the log.
    is_nominal: bool,
}

impl Contest {
    /// That of a stage, counted from 1.
    pub fn of(run: &Experiment, stage: usize) -> Result<Self, Invalid> {
        let StageSettings { rules, player, fitness } = run.stage(stage);
        let FitnessSettings { games, contenders: share, contender_games, .. } = fitness;
        let contest = Self {
            objective: Objective::of(run, stage)?,
            games,
            second_round: (share > 0.0).then_some(SecondRound { share, games: contender_games }),
            cap: Cap::of(&fitness, &rules, run),
            setup: Setup::of(rules, player, &run.method)?,
        };
        contest.check_size(run.method.population().unwrap_or(1))?;
        Ok(contest)
    }

    /// Whether a generation of so many members plays few enough games.
    pub fn check_size(&self, population: usize) -> Result<(), Invalid> {
        check_product(population, "games", self.most_games(), MAX_GAMES_PER_GENERATION)
    }

    /// The limit on a generation whose size the settings do not decide.
    pub fn max_members(&self) -> usize {
        let by_games = MAX_GAMES_PER_GENERATION / self.most_games();
        let by_weights = MAX_WEIGHTS_PER_GENERATION / self.setup.weight_count() as u64;
        MAX_POPULATION.min(by_games.min(by_weights) as usize)
    }

    fn most_games(&self) -> u64 {
        self.games + self.second_round.map_or(0, |round| round.games)
    }
}

impl Objective {
    fn of(run: &Experiment, stage: usize) -> Result<Self, Invalid> {
        Self::check_suits(run, stage)?;
        let StageSettings { rules, fitness, .. } = run.stage(stage);
        let FitnessSettings { objective, danger, states, .. } = fitness;
        if run.rom.is_some() {
            check_emulated(&rules, objective.quantities())?;
        }
        Ok(match objective {
            ObjectiveKind::Games(quantities) => Self::Games { quantities, rom: run.rom.clone() },
            ObjectiveKind::Splitting => Self::Splitting { danger, states },
            ObjectiveKind::Wins => Self::Wins,
            ObjectiveKind::Regret => {
                let refusal = |problem: &dyn ToString| Invalid::new("teacher", problem.to_string());
                let missing = "the objective \"regret\" needs one, such as \"neural-8\"";
                let teacher = run.teacher.as_ref().ok_or_else(|| refusal(&missing))?;
                Self::Regret {
                    teacher: Rival(teacher.under(rules).map_err(|cause| refusal(&cause))?),
                }
            }
        })
    }

    /// Refuses a stage's objective if its rules or the method cannot serve it.
    pub(super) fn check_suits(run: &Experiment, stage: usize) -> Result<(), Invalid> {
        let StageSettings { rules, fitness, .. } = run.stage(stage);
        let suits = match fitness.objective {
            ObjectiveKind::Games(several) if several.len() > 1 && !run.has_front() => {
                let problem = "has one objective; for several, choose \"nsga2\"";
                return Err(run.method.refusal("fitness.objective", problem));
            }
            ObjectiveKind::Games(_) => Ok(()),
            ObjectiveKind::Splitting => Splitting::suits(&rules),
            ObjectiveKind::Wins => Match::suits(&rules).map_err(String::from),
            ObjectiveKind::Regret => rules.unsteady_key().map_or(Ok(()), |key| {
                Err(format!(
                    "a teacher's values do not hold where a board's worth changes with the time, \
                     as it does with this `{key}`"
                ))
            }),
        };
        suits.map_err(|problem| Invalid::new("objective", problem).within(&run.table_of(stage)))
    }
}

fn check_emulated(rules: &Rules, quantities: &[Quantity]) -> Result<(), Invalid> {
    if *rules != rules.on_the_nes() {
        return Err(Invalid::new("rom", "the emulator needs the `[game]` of the preset `nes`"));
    }
    if quantities.iter().any(Quantity::needs_moves) {
        let problem = "the emulator reports only pieces, lines, score and deaths";
        return Err(Invalid::new("fitness.objective", problem));
    }
    Invalid::unless_in("game.level", rules.level, 0..=Emulator::TOP_START_LEVEL)
}

impl Cap {
    fn of(fitness: &FitnessSettings, rules: &Rules, run: &Experiment) -> Self {
        let max = fitness.max_pieces;
        let start = if run.method.traits().has_archive() { max } else { fitness.start_pieces };
        let grows = fitness.objective.has_cap() && start < max;
        Self {
            start,
            max,
            least: fitness.least_cap(rules),
            growth_share: grows.then_some(fitness.growth_share),
            is_nominal: !run.contests().any(|stage| stage.fitness.objective.has_cap()),
        }
    }

    /// The pieces in force, given those that earlier generations have grown it to.
    pub fn at(&self, grown: u64) -> u64 {
        grown.max(self.start).min(self.max).max(self.least)
    }

    pub fn highest(&self) -> u64 {
        self.at(u64::MAX)
    }

    /// The pieces after a generation in which `capped_share` of the games reached `pieces`.
    pub fn after(&self, pieces: u64, capped_share: f64) -> u64 {
        let is_crowded = self.growth_share.is_some_and(|share| capped_share >= share);
        if is_crowded { self.at(2 * pieces) } else { pieces }
    }
}

impl PartialEq for Cap {
    fn eq(&self, other: &Self) -> bool {
        let effect = |cap: &Self| {
            (!cap.is_nominal).then_some(([cap.start, cap.max, cap.least], cap.growth_share))
        };
        effect(self) == effect(other)
    }
}
