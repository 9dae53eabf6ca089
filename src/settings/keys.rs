//! The keys that a type of settings has, and the whole key that a short one stands for.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{
    deserializer::Node,
    fault::{Key, shorten},
    names::{likeness, nearest, steps},
    overrides::Override,
};
use crate::{Error, Result, error::Invalid};

/// What other programs and textbooks call some settings. They only ever lead to a hint.
const OTHER_NAMES: [(&str, &str); 13] = [
    ("lr", "rate"),
    ("learning_rate", "rate"),
    ("epochs", "generations"),
    ("iterations", "generations"),
    ("gens", "generations"),
    ("layers", "hidden"),
    ("neurons", "hidden"),
    ("depth", "lookahead"),
    ("rows", "height"),
    ("columns", "width"),
    ("algorithm", "optimizer"),
    ("method", "optimizer"),
    ("elitism", "elites"),
];

/// Whole dotted keys, each of one setting.
#[derive(Debug, Clone)]
pub(crate) struct Keys(Vec<String>);

impl Keys {
    /// Every key that `T` reads, whether or not it has a value by default.
    pub fn of<T: DeserializeOwned>() -> Self {
        Self(keys_under::<T>(&[]))
    }

    pub fn those(&self, wanted: impl Fn(&str) -> bool) -> Self {
        Self(self.0.iter().filter(|key| wanted(key)).cloned().collect())
    }

    /// The keys that end in these whole steps.
    pub fn ending_in(&self, end: &str) -> Vec<&str> {
        self.0.iter().map(String::as_str).filter(|key| ends_in(key, end)).collect()
    }

    /// The keys that a wrong one may have meant, going by its last step.
    pub fn resembling(&self, key: &str) -> Vec<&str> {
        let word = steps(key).pop().unwrap_or_default();
        if let Some((_, ours)) = OTHER_NAMES.iter().find(|(other, _)| *other == word) {
            return self.ending_in(ours);
        }
        // Among so many names, some always look a little alike.
        const LEAST_LIKENESS: f64 = 0.6;
        let near = nearest(&word, self.0.iter().map(|key| last_step(key)));
        let near = near.filter(|name| likeness(&shorten(&word), name) >= LEAST_LIKENESS);
        near.map_or(Vec::new(), |name| self.ending_in(name))
    }

    /// The whole key that `key` is the end of. Only those that `apply` can be meant.
    ///
    /// A key that begins as a whole one does is left as it is, for the parser to judge.
    pub fn whole(&self, key: &str, apply: impl Fn(&str) -> bool) -> Result<String, Invalid> {
        let steps = steps(key);
        let is_outermost = |key: &String| key.split('.').next() == Some(&steps[0]);
        if self.0.iter().any(is_outermost) || steps.iter().any(String::is_empty) {
            return Ok(steps.join("."));
        }
        let refuse = |problem: String| Err(Invalid::new(shorten(key), problem));
        let applying = self.those(apply);
        // What follows a setting's own key is a place inside its value, as in `hidden.0`.
        for length in (1..=steps.len()).rev() {
            let (end, inside) = (steps[..length].join("."), &steps[length..]);
            match (&applying.ending_in(&end)[..], &self.ending_in(&end)[..]) {
                ([], []) => {}
                ([only], _) => return Ok([&[only.to_string()], inside].concat().join(".")),
                ([], others) => {
                    let others = in_words(others);
                    return refuse(format!("this is short for {others}, which is not in use here"));
                }
                (several, _) => {
                    return refuse(format!("this may be {}; write one of them", in_words(several)));
                }
            }
        }
        let near = Some(applying.resembling(key)).filter(|near| !near.is_empty());
        refuse(match &near.unwrap_or_else(|| self.resembling(key))[..] {
            [] => {
                format!("unknown key; no setting of {} has this name", in_words(&applying.tables()))
            }
            near => format!("unknown key; did you mean {}?", in_words(near)),
        })
    }

    /// The outermost tables.
    fn tables(&self) -> Vec<&str> {
        let mut tables: Vec<&str> =
            self.0.iter().filter_map(|key| Some(key.split_once('.')?.0)).collect();
        tables.dedup();
        tables
    }

    /// The overrides with whole keys.
    pub fn spell_out(
        &self,
        overrides: &[Override],
        apply: impl Fn(&str) -> bool,
    ) -> Result<Vec<Override>> {
        let spell = |change: &Override| match self.whole(&change.key(), &apply) {
            Ok(key) => Ok(change.for_key(&key)),
            Err(invalid) if change.assignment.is_some() => {
                Err(Error::Input(format!("--set {invalid}")))
            }
            Err(invalid) => Err(invalid.into()),
        };
        overrides.iter().map(spell).collect()
    }

    /// The shortest end of `key` that no other key has.
    pub fn shortest<'a>(key: &'a str, others: &[&str]) -> &'a str {
        let ends = key.rmatch_indices('.').map(|(dot, _)| &key[dot + 1..]);
        let is_own = |end: &&str| others.iter().all(|other| *other == key || !ends_in(other, end));
        ends.into_iter().find(is_own).unwrap_or(key)
    }
}

/// Whether a dotted key is `end`, or has those as its last steps.
pub(crate) fn ends_in(key: &str, end: &str) -> bool {
    key.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

fn last_step(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

/// "`a`, `b` or `c`".
pub(super) fn in_words(keys: &[&str]) -> String {
    match keys.split_last() {
        Some((last, earlier @ [_, ..])) => format!("`{}` or `{last}`", earlier.join("`, `")),
        _ => format!("`{}`", keys.concat()),
    }
}

/// Serde names a table's keys only when it refuses one, so each table is offered one to refuse.
fn keys_under<T: DeserializeOwned>(table: &[&str]) -> Vec<String> {
    let nest = |inner: Value, step: &&str| Map::from_iter([(step.to_string(), inner)]).into();
    let value = &table.iter().chain(&["?"]).rev().fold(Value::Null, nest);
    let read = Node { value, key: Key::Root, overrides: &[] }.read(PhantomData::<T>);
    match read.err().map_or(&[][..], |fault| fault.known_keys) {
        [] => vec![table.join(".")],
        names => {
            names.iter().flat_map(|name| keys_under::<T>(&[table, &[*name]].concat())).collect()
        }
    }
}
