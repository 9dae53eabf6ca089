//! A change to one key, made on top of a file.

use serde_json::{Map, Value};

use super::{fault::shorten, names::steps, syntax};
use crate::{Error, Result};

/// A new value for a dotted key.
#[derive(Debug, Clone)]
pub(crate) struct Override {
    pub(super) steps: Vec<String>,
    pub(super) value: Value,
    /// The value as it was written. Only the wanted type says whether `123` is a name or a count.
    pub(super) text: String,
    /// The whole `key=value`, if a person gave it with `--set`.
    pub(super) assignment: Option<String>,
}

impl Override {
    /// An override that a file or a program asks for.
    pub fn new(key: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        Self { steps: steps(key), text: value.to_string(), value, assignment: None }
    }

    /// Reads `dotted.key=value`. The value is TOML, in which words need no quotes. A table
    /// gives an override for each key in it, so that the keys that it omits keep their values.
    pub fn parse(assignment: &str) -> Result<Vec<Self>> {
        let refuse = |problem: String| refusal(assignment, &problem);
        let (key, text) = assignment.split_once('=').ok_or_else(|| {
            refuse("expected key=value, with no space, such as game.height=10".into())
        })?;
        let value = syntax::argument(text, 0).map_err(refuse)?;
        let assignment = Some(assignment.into());
        let Some(table) = value.as_object().filter(|table| !table.is_empty()) else {
            let text = text.trim().into();
            return Ok(vec![Self { steps: steps(key), value, text, assignment }]);
        };
        let typed = |(key, value): (String, &Value)| Self {
            assignment: assignment.clone(),
            ..Self::new(&key, value.clone())
        };
        let leaves = leaves(table, &format!("{key}."), |_, table| !table.is_empty());
        Ok(leaves.into_iter().map(typed).collect())
    }

    pub fn parse_all(assignments: &[impl AsRef<str>]) -> Result<Vec<Self>> {
        let parsed = assignments.iter().map(|assignment| Self::parse(assignment.as_ref()));
        Ok(parsed.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The key in its one spelling.
    pub fn key(&self) -> String {
        self.steps.join(".")
    }

    /// The same value for another key.
    pub fn for_key(&self, key: &str) -> Self {
        Self { steps: steps(key), ..self.clone() }
    }
}

/// Each value under its dotted key. A table counts as a value unless `is_nested` says so of its key.
pub(crate) fn leaves<'a>(
    settings: &'a Map<String, Value>,
    prefix: &str,
    is_nested: fn(&str, &Map<String, Value>) -> bool,
) -> Vec<(String, &'a Value)> {
    let mut found = Vec::new();
    for (key, value) in settings {
        let key = format!("{prefix}{key}");
        match value {
            Value::Object(table) if is_nested(&key, table) => {
                found.extend(leaves(table, &format!("{key}."), is_nested));
            }
            _ => found.push((key, value)),
        }
    }
    found
}

pub(super) fn refusal(assignment: &str, problem: &str) -> Error {
    Error::Input(format!("--set {}: {problem}", shorten(assignment)))
}
