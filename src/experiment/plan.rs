//! An experiment resolved to what training runs on. A setting that cannot act has no place in it.

use std::ops::Range;

use super::{
    Contest, Experiment, Judging, Method, Objective, OptimizerKind, setup::Setup,
    training::TrainingSettings,
};
use crate::{error::Invalid, measure::Quantity};

/// Two that are equal give the same results.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TrainingPlan {
    pub seed: u64,
    pub setup: Setup,
    pub method: Method,
    pub training: TrainingSettings,
    /// The generations of each stage before the main one.
    pub stage_lengths: Vec<u64>,
    /// One for each stage, the main one last. A lone learner has none.
    pub contests: Vec<Contest>,
    pub retest: Option<Retest>,
    pub judging: Judging,
}

/// The last test of the members that an optimizer keeps side by side, in an archive or a front.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Retest {
    pub objectives: Vec<Quantity>,
    pub games: u64,
    pub cap: u64,
}

impl TrainingPlan {
    /// Refuses what does not go together. The method must be resolved, and every table in range.
    pub(super) fn of(run: &Experiment) -> Result<Self, Invalid> {
        let retest = Retest::of(run)?;
        let main = run.stages.len() + 1;
        let mut contests = Vec::new();
        if let Method::Learn(_) = run.method {
            Objective::check_suits(run, main)?;
        } else {
            // The main settings take the blame first, since the stages inherit from them.
            let last = Contest::of(run, main)?;
            contests = (1..main).map(|stage| Contest::of(run, stage)).collect::<Result<_, _>>()?;
            contests.push(last);
        }
        let mut training = run.training.clone();
        training.hidden_spread.take_if(|_| !draws_hidden_weights(run));
        training.stage_budget.take_if(|_| run.stages.is_empty());
        Ok(Self {
            seed: run.seed,
            setup: Setup::new(run.game, run.player.clone(), &run.method),
            method: run.method.clone(),
            training,
            stage_lengths: run.stages.iter().map(|stage| stage.generations).collect(),
            contests,
            retest,
            judging: Judging::of(run)?,
        })
    }
}

impl Retest {
    fn of(run: &Experiment) -> Result<Option<Self>, Invalid> {
        let (traits, objectives) = (run.method.traits(), run.fitness.objective.quantities());
        let (key, problem) = if traits.has_fixed_task && !run.stages.is_empty() {
            ("stages", "compares members of all generations, so their task cannot change")
        } else if traits.needs_behaviours && objectives.is_empty() {
            (
                "fitness.objective",
                "sorts members by what they did in games, so choose a formula, such as \"score\"",
            )
        } else if traits.has_front && objectives.len() < 2 {
            ("fitness.objective", "needs a list of formulas, such as [\"score\", \"1 - deaths\"]")
        } else if traits.has_front && run.fitness.contenders > 0.0 {
            ("fitness.contenders", "has `retest_share` in place of a second round")
        } else if traits.needs_behaviours && run.rom.is_some() {
            ("rom", "follows games in the simulator only")
        } else {
            return Ok(traits.has_archive().then(|| Self {
                objectives: objectives.into(),
                // As many as a finalist plays in all.
                games: run.champion.validation_games.saturating_add(run.champion.playoff_games),
                cap: run.fitness.highest_cap(&run.game),
            }));
        };
        Err(run.method.refusal(key, problem))
    }
}

/// Whether the search begins from one network, with a hidden unit that has no weights yet.
fn draws_hidden_weights(run: &Experiment) -> bool {
    let start = run.training.start_weights.as_deref();
    let has_centre = match run.method.kind() {
        OptimizerKind::Learning | OptimizerKind::Pbt => false,
        OptimizerKind::Ga | OptimizerKind::Custom => start.is_some(),
        _ => true,
    };
    let is_blank = |unit: Range<usize>| {
        let weights = start.and_then(|start| start.get(unit)).unwrap_or_default();
        weights.iter().all(|&weight| weight == 0.0)
    };
    let units = run.player.strategy().architecture(&run.game).hidden_units();
    has_centre && units.into_iter().any(is_blank)
}
