//! The `set` and `sweep` tables of a study file, as overrides.

use std::path::Path;

use serde_json::{Map, Value};

use super::settings::MAX_ARMS;
use crate::{
    error::Invalid,
    settings::{Override, canonical},
};

/// Settings by key, in tables nested or dotted as the writer likes.
pub(super) type Settings = Map<String, Value>;

/// A choice of one value for each swept key.
#[derive(Clone, Default)]
pub(super) struct SweepPoint {
    /// What it adds to an arm's name.
    pub suffix: String,
    pub overrides: Vec<Override>,
}

/// Each value that is not a table, under its dotted key.
fn leaves(settings: &Settings) -> Vec<(String, &Value)> {
    let mut found = Vec::new();
    for (key, value) in settings {
        match value {
            Value::Object(table) => {
                found.extend(
                    leaves(table).into_iter().map(|(rest, v)| (format!("{key}.{rest}"), v)),
                );
            }
            _ => found.push((key.clone(), value)),
        }
    }
    found
}

/// The settings as overrides. A path among them is relative to `folder`.
pub(super) fn overrides_in(settings: &Settings, folder: &Path) -> Result<Vec<Override>, Invalid> {
    leaves(settings).into_iter().map(|(key, value)| override_of(&key, value, folder)).collect()
}

fn override_of(key: &str, value: &Value, folder: &Path) -> Result<Override, Invalid> {
    let value = match (canonical(key).as_str(), value.as_str().map(|path| folder.join(path))) {
        ("seed", _) => {
            return Err(Invalid::new(key, "a study has `seeds` and `first_seed` for this"));
        }
        ("evolution.start", Some(path)) if path.exists() => &path.to_string_lossy().into(),
        _ => value,
    };
    Ok(Override::new(key, value.clone()))
}

/// Every combination of the swept values, with the last key changing fastest.
pub(super) fn sweep_points(sweep: &Settings, folder: &Path) -> Result<Vec<SweepPoint>, Invalid> {
    let keys = leaves(sweep);
    let mut points = vec![SweepPoint::default()];
    for (key, values) in &keys {
        let invalid = |problem: String| Invalid::new(key, problem).within("sweep");
        let values = values.as_array().filter(|values| !values.is_empty());
        let values = values.ok_or_else(|| invalid("must be a list of the values to try".into()))?;
        if points.len() * values.len() > MAX_ARMS {
            return Err(invalid(format!("this makes more than {MAX_ARMS} arms")));
        }
        let last_step = |key: &str| key.rsplit('.').next().map(String::from).unwrap_or_default();
        let namesakes = keys.iter().filter(|other| last_step(&other.0) == last_step(key)).count();
        let shown_key = if namesakes == 1 { last_step(key) } else { key.clone() };
        let mut longer = Vec::new();
        for (point, value) in points.iter().flat_map(|p| values.iter().map(move |v| (p, v))) {
            let mut point = point.clone();
            point.suffix += &format!(" {shown_key}={}", shown(value, values));
            point.overrides.push(override_of(key, value, folder).map_err(|i| i.within("sweep"))?);
            longer.push(point);
        }
        points = longer;
    }
    Ok(points)
}

/// A swept value for an arm's name: itself if short, else its place among `values`.
fn shown(value: &Value, values: &[Value]) -> String {
    let text = crate::settings::with_plain_numbers(value).to_string().replace('"', "");
    match values.iter().position(|other| other == value) {
        Some(place) if text.chars().count() > 24 => format!("#{}", place + 1),
        _ => text,
    }
}
