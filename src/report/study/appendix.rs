//! A study's settings as tables, for the appendix of a paper.

use serde_json::Value;

use crate::{report::TextTable, study::Study};

/// A `tabular` does not break across pages, and this many rows fit on one.
const ROWS_A_PAGE: usize = 36;
/// A longer list, such as the weights of a start, is only counted.
const MOST_ITEMS: usize = 40;
const MOST_CHARACTERS: usize = 700;

/// Every setting that acts: first those that all arms share, and then those in which they differ.
pub(super) fn settings_tables(study: &Study) -> Vec<TextTable> {
    let arms: Vec<_> = study.arms.iter().map(|arm| arm.experiment.acting_settings()).collect();
    let last_seed = study.first_seed + study.seeds as u64 - 1;
    let mut shared = vec![
        vec!["training seeds".into(), format!("{} to {last_seed}", study.first_seed)],
        vec!["metric".into(), study.metric.label()],
    ];
    shared.extend(
        study.tests.iter().map(|test| vec![format!("tests.{}", test.name), test.in_words()]),
    );

    let (mut differing, mut seen) = (Vec::new(), Vec::new());
    for (key, _) in arms.iter().flatten() {
        if seen.contains(&key) {
            continue;
        }
        seen.push(key);
        let value_in = |arm: &'_ Vec<(String, Value)>| {
            arm.iter().find(|(own, _)| own == key).map(|(_, it)| it.clone())
        };
        let values: Vec<_> = arms.iter().map(value_in).collect();
        if values.iter().all(|value| *value == values[0]) {
            shared.extend(values[0].as_ref().map(|value| vec![key.clone(), text_of(value)]));
        } else {
            differing.extend(rows_of(study, key, &values));
        }
    }
    let tables = |headings: &[&str], rows: Vec<Vec<String>>| -> Vec<TextTable> {
        let headings: Vec<String> = headings.iter().map(|&heading| heading.into()).collect();
        let page = rows.len().div_ceil(rows.len().div_ceil(ROWS_A_PAGE).max(1)).max(1);
        rows.chunks(page)
            .map(|rows| TextTable { headings: headings.clone(), rows: rows.into() })
            .collect()
    };
    let mut all = tables(&["Setting", "In every arm"], shared);
    all.extend(tables(&["Setting", "Value", "Arms"], differing));
    all
}

/// A row for each value that a key has, with the arms that have it.
fn rows_of(study: &Study, key: &str, values: &[Option<Value>]) -> Vec<Vec<String>> {
    let mut groups: Vec<(&Value, Vec<&str>)> = Vec::new();
    for (arm, value) in study.arms.iter().zip(values) {
        let Some(value) = value else { continue };
        match groups.iter_mut().find(|(known, _)| *known == value) {
            Some((_, names)) => names.push(&arm.name),
            None => groups.push((value, vec![&arm.name])),
        }
    }
    let row = |(index, (value, names)): (usize, (&Value, Vec<&str>))| {
        vec![if index == 0 { key.into() } else { String::new() }, text_of(value), names.join("; ")]
    };
    groups.into_iter().enumerate().map(row).collect()
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) if text.len() > MOST_CHARACTERS => "see study.toml".into(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) if items.len() > MOST_ITEMS => format!("{} values", items.len()),
        Value::Array(items) => {
            let item =
                |item: &Value| if item.is_array() { item.to_string() } else { text_of(item) };
            items.iter().map(item).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}
