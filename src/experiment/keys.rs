//! The shape of an experiment file.

use super::{Experiment, document::as_written};

/// Whether a dotted key names a table of settings, and not a setting.
pub(crate) fn is_table(key: &str) -> bool {
    let mut filled = Experiment::default();
    match key.split('.').collect::<Vec<_>>()[..] {
        ["stages", index] => return index.parse::<usize>().is_ok(),
        ["stages" | "learning"] | ["evolution", "custom"] => return true,
        ["player", "scorer"] | ["player", "scorer", "settings"] => return true,
        ["evolution", table, ..] => {
            let kind = serde_json::from_value(table.into());
            filled.evolution.optimizer = kind.unwrap_or(filled.evolution.optimizer);
        }
        _ => {}
    }
    filled.evolution.fill_optimizer_table();
    as_written(&filled)
        .is_ok_and(|document| document.get(key).is_some_and(|value| value.is_object()))
}
