//! An experiment as a flat list of dotted keys.

use erased_serde::Serialize;
use serde_json::{Value, json};

use super::Experiment;
use crate::settings::is_within;

impl Experiment {
    /// Every key with its value, such as `stages.0.games`.
    pub(super) fn keys(&self) -> Vec<(String, Value)> {
        let mut filled = self.clone();
        filled.evolution.fill_optimizer_table();
        let mut tables = json!(&filled as &dyn Serialize);
        // A learner's file leaves this table out.
        tables["evolution"] = json!(&filled.evolution as &dyn Serialize);
        flatten("", tables)
    }

    /// Whether a dotted key names a table of settings, and not a setting.
    pub(crate) fn has_table(key: &str) -> bool {
        let mut filled = Self::default();
        match key.split('.').collect::<Vec<_>>()[..] {
            ["stages", index] => return index.parse::<usize>().is_ok(),
            ["stages" | "learning"] => return true,
            ["evolution", table, ..] => {
                let kind = serde_json::from_value(table.into());
                filled.evolution.optimizer = kind.unwrap_or(filled.evolution.optimizer);
            }
            _ => {}
        }
        filled.keys().iter().any(|(known, _)| known != key && is_within(known, key))
    }
}

fn flatten(key: &str, value: Value) -> Vec<(String, Value)> {
    let inner = |(step, value): (String, Value)| {
        flatten(format!("{key}.{step}").trim_start_matches('.'), value)
    };
    match value {
        Value::Object(table) => table.into_iter().flat_map(inner).collect(),
        Value::Array(tables) if tables.first().is_some_and(Value::is_object) => {
            (0..).map(|index: usize| index.to_string()).zip(tables).flat_map(inner).collect()
        }
        value => vec![(key.into(), value)],
    }
}
