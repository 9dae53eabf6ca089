//! The defaults that follow from an experiment's other settings.

use super::{
    Experiment, Metric, ObjectiveKind, OptimizerKind,
    champion::SURVIVAL_CAP,
    limits::MAX_GENERATIONS,
    origin::{INPUTS, OPTIMIZER},
    training::GENERATIONS,
};
use crate::{
    game::{Rules, TopOut},
    measure::{Quantity, Statistic, least_cap},
    player::{Inputs, Output},
};

const HIDDEN_SPREAD: f64 = 0.5;

/// Sets one of the [`IMPLIED_KEYS`](super::origin::IMPLIED_KEYS) as the other settings imply.
pub(super) fn imply(run: &mut Experiment, key: &str) {
    let manner = run.origin.start.unwrap_or_default();
    match key {
        "game.top_out" => run.game = Rules { top_out: TopOut::Overflow, ..run.game }.as_played(),
        INPUTS => run.player.inputs = usual_inputs(run),
        "player.measured" => run.player.measured = manner.measured,
        "player.shortlist" => run.player.shortlist = manner.shortlist,
        "player.lookahead_value" => run.player.lookahead_value = manner.lookahead_value,
        "player.search" => run.player.search = manner.search,
        "player.beam" => run.player.beam = manner.beam,
        "player.avoid_fatal" => {
            run.player.avoid_fatal = run.learning.is_some() || manner.avoid_fatal;
        }
        "player.output" => {
            let learned = run.learning.as_ref().map(|learning| learning.output(&run.player));
            run.player.output = learned.unwrap_or(manner.output);
        }
        "training.hidden_spread" => run.training.hidden_spread = usual_spread(run),
        "training.generations" => {
            let has_budget = run.training.budget.or(run.training.placement_budget).is_some();
            run.training.generations = (!has_budget).then_some(GENERATIONS);
        }
        "training.stage_budget" => run.training.stage_budget = usual_stage_budget(run),
        "evolution.leader" => run.evolution.leader = run.evolution.usual_leader(),
        "champion.metric" => run.champion.metric = usual_metric(run),
        "champion.max_pieces" => run.champion.max_pieces = usual_cap(run),
        // The other tables have told it, before they were parsed.
        OPTIMIZER => {}
        _ => imply_for_learning(run, key),
    }
}

fn imply_for_learning(run: &mut Experiment, key: &str) {
    let length = learning_length(run);
    let Some(learning) = &mut run.learning else { return };
    match key {
        "learning.schedule" => learning.schedule = length,
        "learning.discount" => learning.discount = Some(learning.discount(&run.game)),
        "learning.max_value" => {
            learning.max_value = learning.is_for_survival().then(|| learning.max_value(&run.game));
        }
        "learning.death_cost" => {
            learning.death_cost = learning.is_for_points().then(|| learning.death_cost());
        }
        _ => unreachable!("`{key}` has no rule"),
    }
}

/// Keys of a preset that hold only until a user sets one of the keys beside them.
pub(super) const SUGGESTED: [(&str, &[&str]); 4] = [
    ("champion.max_pieces", &["fitness.objective"]),
    ("champion.metric", &["fitness.objective"]),
    ("training.generations", &["training.budget", "training.placement_budget"]),
    ("training.stage_budget", &["stages", "training.placement_budget"]),
];

fn usual_inputs(run: &Experiment) -> Inputs {
    let is_unknown = run.evolution.traits().grows_graphs || run.player.scorer.is_some();
    let is_network = is_unknown || run.player.strategy().architecture(&run.game).has_hidden_units();
    // Weights that are written out were made for the features as they are.
    let is_fresh = run.training.start_weights.is_none() && run.learning.is_none();
    if is_network && is_fresh { Inputs::Centred } else { Inputs::Raw }
}

/// A genetic algorithm without a start draws all its weights itself.
fn usual_spread(run: &Experiment) -> Option<f64> {
    let has_start = run.training.start.is_some() || run.training.start_weights.is_some();
    let has_centre = run.evolution.traits().has_mean || has_start && run.learning.is_none();
    let has_units = !run.player.hidden.is_empty()
        || run.player.has_shared_units()
        || run.player.scorer.is_some();
    (has_centre && has_units).then_some(HIDDEN_SPREAD)
}

fn is_lone_learner(run: &Experiment) -> bool {
    run.evolution.optimizer == OptimizerKind::Learning
}

fn usual_metric(run: &Experiment) -> Metric {
    match &run.fitness.objective {
        _ if is_lone_learner(run) && run.player.output == Output::LostPoints => Metric::Score,
        _ if is_lone_learner(run) && run.player.output == Output::Attack => {
            Quantity::from(Statistic::AttackPerPiece).into()
        }
        _ if is_lone_learner(run) => Metric::LinesPerDeath,
        ObjectiveKind::Games(quantities) => quantities[0].clone().into(),
        ObjectiveKind::Wins => Metric::Wins,
        ObjectiveKind::Splitting | ObjectiveKind::Regret => Metric::LinesPerDeath,
    }
}

/// Points are points in so many pieces, so the champion is judged on the task that it trained for.
fn usual_cap(run: &Experiment) -> u64 {
    let metric = &run.champion.metric;
    if metric.is_survival() || is_lone_learner(run) {
        return SURVIVAL_CAP;
    }
    let counts_deaths = metric.quantity().is_some_and(|sum| sum.uses(Statistic::LinesPerDeath));
    run.fitness.highest_cap(&run.game).max(if counts_deaths { least_cap(&run.game) } else { 1 })
}

/// Half of the lower budget, which leaves the other half to the main settings.
fn usual_stage_budget(run: &Experiment) -> Option<u64> {
    const PIECES: u64 = 1000;
    let stages = (1..=run.stages.len()).map(|stage| run.stage(stage));
    let dearest = stages.map(|stage| stage.player.placements_in(&stage.rules, PIECES)).max()?;
    let in_pieces = |placements: u64| placements.saturating_mul(PIECES) / dearest.max(1);
    let budgets = [run.training.budget, run.training.placement_budget.map(in_pieces)];
    Some((budgets.into_iter().flatten().min()? / 2).max(1))
}

/// The generations that learning has, by the first limit that it will reach.
pub(super) fn learning_length(run: &Experiment) -> u64 {
    let learners = if is_lone_learner(run) { 1 } else { run.evolution.population as u64 };
    let backups = run.learning.as_ref().map_or(1, |own| own.backups).saturating_mul(learners);
    let placements = backups.saturating_mul(run.player.placements_in_backups(&run.game, 1));
    let limits = [
        run.training.generations,
        run.training.budget.map(|budget| budget.div_ceil(backups.max(1))),
        run.training.placement_budget.map(|budget| budget.div_ceil(placements.max(1))),
    ];
    limits.into_iter().flatten().min().unwrap_or(GENERATIONS).clamp(1, MAX_GENERATIONS)
}
