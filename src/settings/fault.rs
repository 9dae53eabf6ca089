//! What went wrong in a tree of settings, and at which key.

use std::fmt;

use serde::de;
use serde_json::Value;

use super::nearest;
use crate::error::Invalid;

/// The way from the root of a tree to one value. It is only spelt out when needed.
#[derive(Clone, Copy)]
pub(super) enum Key<'a> {
    Root,
    Field(&'a Key<'a>, &'a str),
    Item(&'a Key<'a>, usize),
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Field(Self::Root, name) => write!(f, "{}", shorten(name)),
            Self::Field(table, name) => write!(f, "{table}.{}", shorten(name)),
            Self::Item(Self::Root, index) => write!(f, "{index}"),
            Self::Item(list, index) => write!(f, "{list}.{index}"),
        }
    }
}

/// A problem on its way up from serde, which does not know the key.
#[derive(Debug, thiserror::Error)]
#[error("{problem}")]
pub(super) struct Fault {
    key: Option<String>,
    problem: String,
    /// If the key is unknown, those that its table has.
    pub known_keys: &'static [&'static str],
}

impl Fault {
    pub fn new(problem: impl Into<String>) -> Self {
        Self { key: None, problem: problem.into(), known_keys: &[] }
    }

    pub fn expected(wanted: impl fmt::Display, found: &Value) -> Self {
        let found = match found {
            Value::Null => "null".into(),
            Value::Array(_) => "a list".into(),
            Value::Object(_) => "a table".into(),
            Value::String(text) => format!("{:?}", shorten(text)),
            Value::Bool(_) | Value::Number(_) => found.to_string(),
        };
        Self::new(format!("expected {wanted}, found {found}"))
    }

    /// Places the fault at `key`, unless it already has a place deeper down.
    pub fn at(mut self, key: Key<'_>) -> Self {
        self.key.get_or_insert_with(|| key.to_string());
        self
    }
}

impl From<Fault> for Invalid {
    fn from(fault: Fault) -> Self {
        Self::new(fault.key.unwrap_or_default(), fault.problem)
    }
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(problem: T) -> Self {
        Self::new(problem.to_string())
    }

    fn unknown_field(key: &str, keys: &'static [&'static str]) -> Self {
        Self { known_keys: keys, ..Self::new(format!("unknown key; {}", advice(key, keys))) }
    }

    fn unknown_variant(name: &str, names: &'static [&'static str]) -> Self {
        Self::new(format!("unknown choice `{}`; {}", shorten(name), advice(name, names)))
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("the key `{key}` is missing"))
    }
}

fn advice(word: &str, choices: &[&str]) -> String {
    let all = choices.join(", ");
    match nearest(word, choices.iter().copied()) {
        Some(choice) => format!("did you mean `{choice}`? The choices are: {all}"),
        None => format!("the choices are: {all}"),
    }
}

/// Keeps what is quoted from the input to one short line that cannot steer a terminal.
pub(super) fn shorten(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { '\u{fffd}' } else { c });
    let mut short: String = chars.by_ref().take(80).collect();
    short.extend(chars.next().map(|_| '…'));
    short
}
