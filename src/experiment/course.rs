//! How a plan trains. Each method has only the parts that it can use.

use super::{Contest, Experiment, Method, Objective, Pbt, method::Evolve};
use crate::{
    error::Invalid,
    learn::{LearningPlan, LearningSettings, PbtSettings},
    measure::Quantity,
};

/// A [`Method`] with all that it needs.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Course {
    Evolve(EvolutionPlan),
    Learn(LearningPlan),
    Pbt(PbtPlan),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct EvolutionPlan {
    pub method: Evolve,
    pub task: Task,
    pub main: Contest,
}

/// Whether what members play may change in the course of a run.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Task {
    /// These come before the main contest.
    Staged(Vec<Stage>),
    /// The optimizer keeps members of all generations side by side, in an archive or a front.
    Fixed(Retest),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Stage {
    generations: u64,
    contest: Contest,
}

/// The last test of the members that an optimizer has kept.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Retest {
    pub objectives: Vec<Quantity>,
    pub games: u64,
    pub cap: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PbtPlan {
    pub settings: PbtSettings,
    pub population: usize,
    pub learning: LearningPlan,
    pub contest: Contest,
}

impl Course {
    pub(super) fn of(run: &Experiment) -> Result<Self, Invalid> {
        Ok(match &run.method {
            Method::Evolve(method) => Self::Evolve(EvolutionPlan::of(run, method)?),
            Method::Learn(settings) => {
                let learning = learning_of(run, settings)?;
                Objective::check_suits(run, 1)?;
                Self::Learn(learning)
            }
            Method::Pbt(Pbt { settings, population, learning }) => Self::Pbt(PbtPlan {
                settings: settings.clone(),
                population: *population,
                learning: learning_of(run, learning)?,
                contest: Contest::of(run, 1)?,
            }),
        })
    }

    /// Those before the main one.
    pub fn stages(&self) -> &[Stage] {
        if let Self::Evolve(evolution) = self { evolution.stages() } else { &[] }
    }

    pub fn retest(&self) -> Option<&Retest> {
        match self {
            Self::Evolve(EvolutionPlan { task: Task::Fixed(retest), .. }) => Some(retest),
            _ => None,
        }
    }
}

fn learning_of(run: &Experiment, settings: &LearningSettings) -> Result<LearningPlan, Invalid> {
    if run.stages.is_empty() {
        return LearningPlan::of(settings, &run.game, &run.player);
    }
    let problem =
        "learning has none; to go on from a lower board, name its run in `training.start`";
    Err(Invalid::new("stages", problem))
}

impl EvolutionPlan {
    fn of(run: &Experiment, method: &Evolve) -> Result<Self, Invalid> {
        let retest = method.traits().has_archive().then(|| Retest::of(run)).transpose()?;
        // The main settings take the blame first, since the stages inherit from them.
        let main = Contest::of(run, run.stages.len() + 1)?;
        let stages = run.stages.iter().zip(1..).map(|(stage, number)| {
            Ok(Stage { generations: stage.generations, contest: Contest::of(run, number)? })
        });
        let task = match retest {
            Some(retest) => Task::Fixed(retest),
            None => Task::Staged(stages.collect::<Result<_, Invalid>>()?),
        };
        Ok(Self { method: method.clone(), task, main })
    }

    /// That of a stage, counted from 1. The main one comes after the last.
    pub fn contest(&self, stage: usize) -> &Contest {
        self.stages().get(stage - 1).map_or(&self.main, |stage| &stage.contest)
    }

    fn stages(&self) -> &[Stage] {
        if let Task::Staged(stages) = &self.task { stages } else { &[] }
    }
}

impl Retest {
    fn of(run: &Experiment) -> Result<Self, Invalid> {
        let (key, problem) = match (run.has_front(), run.fitness.objective.quantities()) {
            _ if !run.stages.is_empty() => {
                ("stages", "compares members of all generations, so their task cannot change")
            }
            (false, []) => (
                "fitness.objective",
                "sorts members by what they did in games, so choose a formula, such as \"score\"",
            ),
            (false, _) if run.rom.is_some() => ("rom", "follows games in the simulator only"),
            (true, [] | [_]) => (
                "fitness.objective",
                "needs a list of formulas, such as [\"score\", \"1 - deaths\"]",
            ),
            (true, _) if run.fitness.contenders > 0.0 => {
                ("fitness.contenders", "has `retest_share` in place of a second round")
            }
            (_, objectives) => {
                return Ok(Self {
                    objectives: objectives.into(),
                    // As many as a finalist plays in all.
                    games: run.champion.validation_games.saturating_add(run.champion.playoff_games),
                    cap: run.fitness.highest_cap(&run.game),
                });
            }
        };
        Err(run.method.refusal(key, problem))
    }
}
