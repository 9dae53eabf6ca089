//! The settings that act, whether or not they have their defaults, for a paper's appendix.

use serde_json::{Value, json};

use super::planner::Planner;
use crate::{
    experiment::Experiment,
    settings::{Document, with_plain_numbers},
};

/// Words that some key takes, two for each, so that one of them differs from its value.
const WORDS: [&str; 12] = [
    "relu",
    "tanh",
    "last",
    "summed",
    "max_height",
    "clutter",
    "dt-10",
    "dt-20",
    "genome",
    "layer",
    "weight",
    "child",
];

impl Experiment {
    /// Each setting under its whole key, in the order of a file. One is left out if the plan is the same
    /// with another value in its place.
    pub(crate) fn acting_settings(&self) -> Vec<(String, Value)> {
        let Some(planner) = Planner::of(self) else { return Vec::new() };
        let Ok(stored) = Document::of(self, &self.name) else { return Vec::new() };
        let is_idle = |key: &str, value: &Value| {
            let changed =
                others(value).into_iter().filter(|other| other != value).find_map(|other| {
                    let mut document = planner.document.clone();
                    document.set_value(key, other).ok()?;
                    planner.plan_of(&document)
                });
            !key.starts_with("evolution.custom.") && changed.as_ref() == Some(&planner.plan)
        };
        let keys = stored.keys().into_iter();
        let keys = keys.filter(|key| !["format", "name", "description", "seed"].contains(&&**key));
        let settings =
            keys.filter_map(|key| Some((key.clone(), with_plain_numbers(stored.get(&key)?))));
        settings.filter(|(key, value)| !value.is_null() && !is_idle(key, value)).collect()
    }
}

/// Some values of the same type, of which the first that is valid will do.
fn others(value: &Value) -> Vec<Value> {
    match (value, value.as_u64(), value.as_f64()) {
        (Value::Bool(flag), ..) => vec![json!(!flag)],
        (Value::String(_), ..) => WORDS.map(Value::from).into(),
        (_, Some(count), _) => vec![json!(count.saturating_add(1)), json!(count / 2)],
        (_, _, Some(number)) => vec![json!(number / 2.0)],
        _ => Vec::new(),
    }
}
