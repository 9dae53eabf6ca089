//! Idle keys: those that a person may well set, but that other settings leave without effect.
//!
//! A key is called idle when the experiment has the same [`TrainingPlan`] without it.

mod acting;
mod planner;
#[cfg(test)]
mod tests;

use serde_json::Value;

use self::planner::Planner;
use super::{Experiment, TrainingPlan, document::as_written};
use crate::{
    player::PlayerSettings,
    settings::{Document, is_within},
};

/// Names the idle keys among those that `is_set` picks. One that only repeats its default goes
/// unmentioned, since stored settings name every key.
pub(super) fn warning(run: &Experiment, is_set: impl Fn(&str) -> bool) -> Option<String> {
    let keys = idle_keys(run, is_set).filter(|keys| !keys.is_empty())?;
    let verb = if keys.len() == 1 { "has" } else { "have" };
    Some(format!("`{}` {verb} no effect under the other settings", keys.join("`, `")))
}

fn idle_keys(run: &Experiment, is_set: impl Fn(&str) -> bool) -> Option<Vec<String>> {
    let planner = Planner::of(run)?;
    let document = &planner.document;

    let mut defaults = Experiment { player: PlayerSettings::default(), ..Experiment::default() };
    defaults.evolution.optimizer = run.evolution.optimizer;
    defaults.evolution.fill_optimizer_table();
    defaults.learning = run.learning.as_ref().map(|learning| learning.defaults(&run.game));
    let is_idle = |key: &String| {
        let mut without = document.clone();
        without.remove(key);
        planner.plan_of(&without).as_ref() == Some(&planner.plan)
    };
    let mut keys = differing_keys(document, &as_written(&defaults).ok()?);
    // An unused formula has a warning of its own.
    keys.retain(|key| {
        is_set(key) && !run.origin.is_implied(key) && !is_within(key, "player.formulas")
    });
    keys.retain(|key| !is_within(key, "evolution.custom"));
    keys.retain(|key| document.get(key).is_some() && !repeats_main(document, key) && is_idle(key));
    Some(keys)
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
    if one.has_own_search() || TrainingPlan::of(one).ok()? != TrainingPlan::of(other).ok()? {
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
