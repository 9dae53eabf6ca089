//! Idle keys: those that a person may well set, but that other settings leave without effect.
//!
//! A key is called idle when the experiment is [`Resolved`] to the same without it.

#[cfg(test)]
mod tests;

use std::ops::Range;

use serde_json::Value;

use super::{
    ChampionSettings, Experiment, FitnessSettings, Method, ObjectiveKind, OptimizerKind,
    StageSettings, Teacher,
    document::{as_written, parse},
    training::TrainingSettings,
};
use crate::{
    bridge::Cartridge,
    game::Ruleset,
    player::{PlayerSettings, Strategy},
    scorer::Activation,
    settings::{Document, is_within},
};

/// All of an experiment that acts on its results.
#[derive(PartialEq)]
struct Resolved {
    seed: u64,
    rules: Ruleset,
    strategy: Strategy,
    /// That of the units that the optimizer grows.
    grown_activation: Option<Activation>,
    method: Method,
    training: TrainingSettings,
    stage_lengths: Vec<u64>,
    contests: Vec<ResolvedStage>,
    champion: ChampionSettings,
}

/// What members play for their fitness, in one stage.
#[derive(PartialEq)]
struct ResolvedStage {
    rules: Ruleset,
    strategy: Strategy,
    fitness: FitnessSettings,
    teacher: Option<Teacher>,
    rom: Option<Cartridge>,
}

impl Resolved {
    fn of(run: &Experiment, has_blank_units: bool) -> Self {
        let traits = run.method.traits();
        // A cap is handed on through the stages that have none.
        let has_cap = run.contests().any(|stage| stage.fitness.objective.has_cap());
        let contest = |StageSettings { rules, player, fitness }| ResolvedStage {
            rules: rules.parts(),
            strategy: player.strategy(),
            teacher: run.teacher.clone().filter(|_| fitness.objective == ObjectiveKind::Regret),
            rom: run.rom.clone().filter(|_| !fitness.objective.quantities().is_empty()),
            fitness: fitness.acting(has_cap, traits.has_fixed_task),
        };

        let mut training = run.training.clone();
        let has_centre = match run.method.kind() {
            OptimizerKind::Learning | OptimizerKind::Pbt => false,
            OptimizerKind::Ga | OptimizerKind::Custom => training.start_weights.is_some(),
            _ => true,
        };
        training.hidden_spread.take_if(|_| !(has_blank_units && has_centre));
        training.stage_budget.take_if(|_| run.stages.is_empty());
        Self {
            seed: run.seed,
            rules: run.game.parts(),
            strategy: run.player.strategy(),
            grown_activation: traits.grows_graphs.then_some(run.player.activation),
            method: run.method.clone(),
            training,
            stage_lengths: run.stages.iter().map(|stage| stage.generations).collect(),
            contests: run.contests().map(contest).collect(),
            champion: run.champion.acting(traits.has_archive()),
        }
    }

    /// That of the settings in `document` as they stand, if they have one.
    fn written_in(document: &Document, has_blank_units: bool) -> Option<Self> {
        let mut run = parse(document).ok()?;
        run.player.check(&run.game).ok()?;
        let has_start = run.training.start_weights.is_some();
        run.method = Method::resolve(&run.evolution, run.learning.as_ref(), has_start).ok()?;
        Some(Self::of(&run, has_blank_units))
    }
}

/// A sentence for each need that idle keys lack, of the keys that `is_set` picks. One that only
/// repeats its default goes unmentioned, since stored settings name every key.
pub(super) fn warnings(run: &Experiment, is_set: impl Fn(&str) -> bool) -> Vec<String> {
    let mut by_need: Vec<(&str, Vec<String>)> = Vec::new();
    for key in idle_keys(run, is_set).unwrap_or_default() {
        let need = need_of(&key, &run.method);
        match by_need.iter_mut().find(|(earlier, _)| *earlier == need) {
            Some((_, keys)) => keys.push(key),
            None => by_need.push((need, vec![key])),
        }
    }
    let sentence = |(need, keys): (&str, Vec<String>)| {
        let verb = if keys.len() == 1 { "has" } else { "have" };
        format!("`{}` {verb} no effect {need}", keys.join("`, `"))
    };
    by_need.into_iter().map(sentence).collect()
}

fn idle_keys(run: &Experiment, is_set: impl Fn(&str) -> bool) -> Option<Vec<String>> {
    let has_blank_units = has_blank_units(run);
    // Only the presence of a start matters here, and it may have a million weights.
    let mut light = run.clone();
    light.training.start_weights.iter_mut().for_each(Vec::clear);
    let document = as_written(&light).ok()?;
    let resolved = Resolved::written_in(&document, has_blank_units)?;

    let mut defaults = Experiment { player: PlayerSettings::default(), ..Experiment::default() };
    defaults.evolution.optimizer = run.evolution.optimizer;
    defaults.evolution.fill_optimizer_table();
    defaults.learning = run.learning.as_ref().map(|_| Default::default());
    let is_idle = |key: &String| {
        let mut without = document.clone();
        without.remove(key);
        Resolved::written_in(&without, has_blank_units).as_ref() == Some(&resolved)
    };
    let mut keys = differing_keys(&document, &as_written(&defaults).ok()?);
    // An unused formula has a warning of its own.
    keys.retain(|key| {
        is_set(key) && !run.origin.is_implied(key) && !is_within(key, "player.formulas")
    });
    keys.retain(|key| document.get(key).is_some() && !repeats_main(&document, key) && is_idle(key));
    Some(keys)
}

/// Whether a hidden unit has no weights yet.
fn has_blank_units(run: &Experiment) -> bool {
    let start = run.training.start_weights.as_deref();
    let is_blank = |unit: Range<usize>| {
        start.is_none_or(|weights| weights[unit].iter().all(|&weight| weight == 0.0))
    };
    run.player.strategy().architecture(&run.game).hidden_units().into_iter().any(is_blank)
}

/// Whether it is the key of a stage that has the value of the main settings.
fn repeats_main(document: &Document, key: &str) -> bool {
    let ["stages", _, name] = key.split('.').collect::<Vec<_>>()[..] else { return false };
    let in_main = |table| document.get(&format!("{table}.{name}")) == document.get(key);
    ["game", "player", "fitness"].into_iter().any(in_main)
}

/// Whether the two give the same results because they differ only in labels and idle keys. If so,
/// these are the idle keys in which they differ.
pub(crate) fn idle_differences(one: &Experiment, other: &Experiment) -> Option<Vec<String>> {
    // The settings do not say which optimizer a program supplies.
    let is_known = one.method.kind() != OptimizerKind::Custom;
    if !is_known
        || Resolved::of(one, has_blank_units(one)) != Resolved::of(other, has_blank_units(other))
    {
        return None;
    }
    Some(differing_keys(&as_written(one).ok()?, &as_written(other).ok()?))
}

fn differing_keys(one: &Document, other: &Document) -> Vec<String> {
    let mut keys = one.keys();
    keys.extend(other.keys().into_iter().filter(|key| one.get(key).is_none()));
    let differs = |key: &String| {
        one.get(key).unwrap_or(&Value::Null) != other.get(key).unwrap_or(&Value::Null)
    };
    keys.into_iter().filter(|key| key != "name" && key != "description" && differs(key)).collect()
}

/// Words for what a key needs in order to act. They only explain, and decide nothing.
fn need_of(key: &str, method: &Method) -> &'static str {
    let is_of_members =
        ["fitness", "evolution", "teacher", "rom"].iter().any(|table| is_within(key, table));
    if is_of_members && matches!(method, Method::Learn(_)) {
        return "on a lone learner, since it has no members to measure";
    }
    match key.rsplit('.').next().unwrap_or(key) {
        "input" | "reaction_frames" => "unless `game.placements` is \"nes\"",
        "tap_frames" => "unless `game.placements` is \"nes\" and `game.input` is \"tapping\"",
        "level" => "unless `game.placements` or `game.scoring` is \"nes\"",
        "activation" | "skip" => "on a player that has no hidden layer",
        "hidden_spread" => {
            "unless a search begins from one network, with hidden units that have no weights yet"
        }
        "lookahead_value" => "unless lookahead or search combines scores that are preferences",
        "beam" => "while `player.search` is 0",
        "stage_budget" => "without `stages`",
        "teacher" => "unless the objective is \"regret\"",
        "rom" => "unless the objective is a formula",
        "danger" | "precision" | "splitting_pieces" if is_within(key, "champion") => {
            "while `champion.splitting` is \"never\""
        }
        "danger" | "states" => "unless the objective is \"splitting\"",
        "max_pieces" => "on an objective that has no cap",
        "start_pieces" | "growth_share" => "where there is no cap, or it cannot grow",
        "contender_games" => "while `fitness.contenders` is 0",
        "population" => "on a custom optimizer, which decides that itself",
        "leader" | "keep_members" => "on this method, which decides that itself",
        "tournament_size" => "on roulette and truncation selection",
        "distinct_parents" => "on \"tournament_pair\", whose parents always differ",
        "crossover_within" => "on a crossover that makes no cuts",
        "mutation_scale" => "on \"redraw\", which uses `init_scale`",
        "start_spread" => "without a `training.start`",
        "keep_signs" => "without `signs`",
        "reward" => "unless `learning.objective` is \"reward\"",
        "max_value" => "unless `learning.objective` is \"survival\"",
        "death_cost" => "unless `learning.objective` is \"points\"",
        "trace" => "while `learning.steps` is 1, or on learning for points",
        "opponent" => "unless `champion.metric` is \"wins\"",
        "playoff_games" => "while `champion.finalists` is 1",
        "validation_precision" => "unless `champion.splitting` is \"always\"",
        _ => "under the other settings",
    }
}
