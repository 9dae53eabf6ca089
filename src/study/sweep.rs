//! The `set` and `sweep` tables of a study file, as overrides.

use std::path::Path;

use serde_json::{Map, Value};

use super::settings::{Arm, MAX_ARMS};
use crate::{
    Result,
    error::Invalid,
    experiment::{PATHS, is_table},
    player::Model,
    settings::{Override, canonical, ends_in, is_within, leaves, with_plain_numbers},
    store::present_key,
};

/// The factor of an ablation, and its level in the arm that has every feature.
pub(super) const WITHOUT: &str = "without";
pub(super) const NOTHING: &str = "nothing";

/// Settings by key, in tables nested or dotted as the writer likes.
pub(super) type Settings = Map<String, Value>;

/// A choice of one value for each swept key.
#[derive(Clone, Default)]
pub(super) struct SweepPoint {
    /// For each key: what it adds to an arm's name, the key, and its value or label.
    levels: Vec<(String, String, Value)>,
    pub overrides: Vec<Override>,
}

impl SweepPoint {
    /// Names and marks an arm whose experiment has this point's overrides.
    pub fn mark(&self, arm: Arm) -> Arm {
        self.levels.iter().fold(arm, |arm, (suffix, key, value)| {
            let key = arm.experiment.whole_key(key).unwrap_or_else(|_| key.clone());
            arm.at(suffix, &key, value.clone())
        })
    }
}

fn is_overridden(key: &str, later: &[Override]) -> bool {
    let key = &canonical(key);
    // Either may be short for the other.
    let covers =
        |other: String| is_within(key, &other) || ends_in(key, &other) || ends_in(&other, key);
    later.iter().map(Override::key).any(covers)
}

/// Refuses to change a value that a stored arm is named after.
pub(super) fn check_labels(swept: &Settings, later: &[Override]) -> Result<(), Invalid> {
    let problem = "the arms are named after their values of this key; change the study's own file";
    let changed = swept.keys().find(|key| is_overridden(&present_key(key), later));
    changed.map_or(Ok(()), |key| Err(Invalid::new(key, problem)))
}

/// The settings as overrides. A path among them is relative to `folder`.
pub(super) fn overrides_in(settings: &Settings, folder: &Path) -> Result<Vec<Override>, Invalid> {
    let leaves = leaves(settings, "", |_, _| true);
    leaves.into_iter().map(|(key, value)| override_of(&key, value, folder)).collect()
}

fn override_of(key: &str, value: &Value, folder: &Path) -> Result<Override, Invalid> {
    let path = value.as_str().map(|path| folder.join(path.trim()));
    let value = match (canonical(key).as_str(), path) {
        ("seed", _) => {
            return Err(Invalid::new(key, "a study has `seeds` and `first_seed` for this"));
        }
        (key, Some(path))
            if PATHS.iter().any(|whole| ends_in(whole, key))
                && (path.exists() || !is_name(value)) =>
        {
            &path.to_string_lossy().into()
        }
        _ => value,
    };
    Ok(Override::new(key, value.clone()))
}

/// Whether a value is "none", a model's name or its whole text, and so no path.
fn is_name(value: &Value) -> bool {
    let text = value.as_str().unwrap_or_default().trim();
    text.starts_with('{')
        || canonical(text) == "none"
        || Model::builtin_names().any(|name| canonical(name) == canonical(text))
}

/// Every combination of the swept values, with the last key changing fastest. A key that one of the
/// `later` overrides sets has only that value, and so is not swept.
pub(super) fn sweep_points(
    sweep: &Settings,
    folder: &Path,
    later: &[Override],
) -> Result<Vec<SweepPoint>, Invalid> {
    // In a sweep, a table under the key of a setting holds labelled values.
    let mut keys = leaves(sweep, "", |key, table| match &*canonical(key) {
        "stages" => table.keys().all(|key| key.starts_with(|it: char| it.is_ascii_digit())),
        key => is_table(key),
    });
    keys.retain(|(key, _)| !is_overridden(key, later));
    let mut points = vec![SweepPoint::default()];
    for (key, values) in &keys {
        let invalid = |problem: String| Invalid::new(key, problem).within("sweep");
        let levels = levels(values).filter(|levels| !levels.is_empty()).ok_or_else(|| {
            invalid("must be a list of the values to try, or a table from label to value".into())
        })?;
        if points.len() * levels.len() > MAX_ARMS {
            return Err(invalid(format!("this makes more than {MAX_ARMS} arms")));
        }
        let last_step = |key: &str| key.rsplit('.').next().map(String::from).unwrap_or_default();
        let namesakes = keys.iter().filter(|other| last_step(&other.0) == last_step(key)).count();
        let shown_key = if namesakes == 1 { last_step(key) } else { key.clone() };
        let mut longer = Vec::new();
        for (point, (label, value)) in
            points.iter().flat_map(|p| levels.iter().map(move |l| (p, l)))
        {
            let mut point = point.clone();
            let suffix = format!(" {shown_key}={}", text_of(label));
            point.levels.push((suffix, canonical(key), label.clone()));
            point.overrides.push(override_of(key, value, folder).map_err(|i| i.within("sweep"))?);
            longer.push(point);
        }
        points = longer;
    }
    Ok(points)
}

/// Each swept value after its label. Without one it stands for itself, or if long for its place.
fn levels(values: &Value) -> Option<Vec<(Value, &Value)>> {
    let unlabelled = |(place, value): (usize, &Value)| match (text_of(value), value) {
        (text, _) if text.chars().count() > 24 => format!("#{}", place + 1).into(),
        (_, Value::Number(_) | Value::Bool(_)) => with_plain_numbers(value),
        (text, _) => text.into(),
    };
    match values {
        Value::Array(values) => {
            Some(values.iter().enumerate().map(unlabelled).zip(values).collect())
        }
        Value::Object(table) => {
            Some(table.iter().map(|(label, it)| (label.trim().into(), it)).collect())
        }
        _ => None,
    }
}

/// A value or a label, as a name shows it.
pub(super) fn text_of(value: &Value) -> String {
    let other = || with_plain_numbers(value).to_string().replace('"', "");
    value.as_str().map_or_else(other, String::from)
}

/// The arm as it is, and then without each of its features in turn.
pub(super) fn ablate(arm: Arm) -> Result<Vec<Arm>> {
    let features = &arm.experiment.player.features;
    let mut arms = vec![arm.clone().at("", WITHOUT, NOTHING.into())];
    for left_out in features {
        let rest = features.iter().filter(|&it| it != left_out).map(|it| it.name());
        let change = Override::new("player.features", rest.collect::<Vec<_>>());
        let fewer = Arm { experiment: arm.experiment.with(&[change])?, ..arm.clone() };
        let name = left_out.name();
        arms.push(fewer.at(&format!(" {WITHOUT} {name}"), WITHOUT, name.into()));
    }
    Ok(arms)
}
