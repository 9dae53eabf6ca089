//! What tells experiments apart: the settings in which they differ, as values and in a few words.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::Experiment;
use crate::{
    Result, json,
    settings::{Keys, leaves, with_plain_numbers},
};

/// A label names about so many settings. Experiments that differ in more are told apart by their
/// names first.
const MOST_KEYS: usize = 4;
/// A longer value is given by its size or its checksum.
const MOST_CHARACTERS: usize = 32;

/// Values under their whole keys, in the order of a file.
pub(crate) type Values = Map<String, Value>;

/// An experiment, or the part that a study's arms share, as values that can be compared.
#[derive(Debug, Clone)]
pub(crate) struct Profile {
    pub name: String,
    pub values: Values,
    /// The keys that nobody chose.
    implied: Vec<&'static str>,
}

impl Experiment {
    pub(crate) fn profile(&self) -> Result<Profile> {
        // By way of text, so that an `f32` keeps its short decimal form.
        let tree: Values = serde_json::from_str(&json::compact(self)?).unwrap_or_default();
        let values = leaves(&tree, "", |_, _| true).into_iter();
        let values = values.filter(|(key, _)| !["format", "name", "description"].contains(&&**key));
        Ok(Profile {
            name: self.name.clone(),
            values: values.map(|(key, value)| (key, comparable(value))).collect(),
            implied: [&self.origin.implied[..], &self.origin.implied_earlier].concat(),
        })
    }

    /// What tells each of these experiments from the others: its name, its settings and its seed,
    /// as far as they differ.
    pub(crate) fn labels(all: &[&Self]) -> Result<Vec<String>> {
        let profiles = all.iter().map(|experiment| experiment.profile());
        let profiles = profiles.collect::<Result<Vec<_>>>()?;
        let names_differ = all.iter().any(|other| other.name != all[0].name);
        let seeds_differ = all.iter().any(|other| other.seed != all[0].seed);
        let label = |(experiment, settings): (&&Self, String)| {
            let name = (names_differ || settings.is_empty()).then(|| experiment.name.clone());
            let seed = seeds_differ.then(|| format!("seed {}", experiment.seed));
            let parts = [name, Some(settings).filter(|text| !text.is_empty()), seed];
            parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
        };
        Ok(all.iter().zip(contrasts(&profiles.iter().collect::<Vec<_>>())).map(label).collect())
    }
}

/// A start or a teacher may have a million weights, which its checksum stands for.
fn comparable(value: &Value) -> Value {
    let is_vast = match value {
        Value::Array(items) => items.len() > 256,
        Value::String(text) => text.len() > 2000,
        _ => false,
    };
    if is_vast { checksum(value).into() } else { with_plain_numbers(value) }
}

fn checksum(value: &Value) -> String {
    format!("#{:08x}", crc32fast::hash(value.to_string().as_bytes()))
}

impl Profile {
    /// Keeps only the values that `other` has too.
    pub fn keep_shared(&mut self, other: &Self) {
        self.values.retain(|key, value| other.values.get(key) == Some(value));
    }

    /// The value of `key`, which is null if it is not set. The keys of a method that is not in use
    /// have none at all, since the choice of the method already says as much.
    fn value(&self, key: &str) -> Option<&Value> {
        let is_of_method = key.starts_with("learning.") || key.starts_with("evolution.");
        self.values.get(key).or((!is_of_method).then_some(&Value::Null))
    }

    /// Its values of these keys.
    pub fn values_of(&self, keys: &[&str]) -> Values {
        keys.iter().filter_map(|&key| Some((key.into(), self.value(key)?.clone()))).collect()
    }

    /// Its own values of the keys in which it differs from `base`, less those that only follow.
    pub fn changes_from(&self, base: &Self) -> Values {
        self.values_of(&chosen_keys(&[self, base]))
    }
}

/// The keys that do not have one value in all the profiles.
pub(crate) fn differing_keys<'a>(profiles: &[&'a Profile]) -> Vec<&'a str> {
    let mut places = HashMap::new();
    for key in profiles.iter().flat_map(|profile| profile.values.keys()) {
        let next = places.len();
        places.entry(key.as_str()).or_insert(next);
    }
    let mut keys: Vec<&str> = places.keys().copied().collect();
    keys.sort_by_key(|key| places[key]);
    keys.retain(|key| {
        let mut values = profiles.iter().filter_map(|profile| profile.value(key));
        values.next().is_some_and(|first| values.any(|other| other != first))
    });
    keys
}

/// The same without the seed, and without the keys that differ only because others do.
fn chosen_keys<'a>(profiles: &[&'a Profile]) -> Vec<&'a str> {
    let mut keys = differing_keys(profiles);
    keys.retain(|&key| key != "seed");
    let is_chosen = |key: &&str| profiles.iter().any(|profile| !profile.implied.contains(key));
    if keys.iter().any(is_chosen) {
        keys.retain(is_chosen);
    }
    keys
}

/// For each profile, the settings that tell it from the others, such as "population=50, height=8".
/// Where those are too many, it is set against its namesakes alone, and then against what most have.
pub(crate) fn contrasts(profiles: &[&Profile]) -> Vec<String> {
    let overall = chosen_keys(profiles);
    if overall.len() <= MOST_KEYS {
        return profiles.iter().map(|profile| in_words(&profile.values_of(&overall))).collect();
    }
    let mut by_name: HashMap<&str, Vec<&Profile>> = HashMap::new();
    for profile in profiles {
        by_name.entry(&profile.name).or_default().push(profile);
    }
    let norms: HashMap<&str, _> = (by_name.iter())
        .map(|(&name, namesakes)| {
            let keys = chosen_keys(namesakes);
            let usual =
                if keys.len() > MOST_KEYS { usual(namesakes, &keys) } else { Values::new() };
            (name, (keys, usual))
        })
        .collect();
    let unusual = |profile: &&Profile| {
        let (keys, usual) = &norms[profile.name.as_str()];
        let mut values = profile.values_of(keys);
        values.retain(|key, value| usual.get(key) != Some(value));
        values
    };
    telling_first(&profiles.iter().map(unusual).collect::<Vec<_>>())
}

/// Each in words, with its rarest values first. None is cut short of what tells it from the others.
fn telling_first(all: &[Values]) -> Vec<String> {
    let mut holders: HashMap<(&String, &Value), Vec<usize>> = HashMap::new();
    for (index, values) in all.iter().enumerate() {
        values.iter().for_each(|pair| holders.entry(pair).or_default().push(index));
    }
    let label = |values: &Values| {
        let mut pairs: Vec<_> = values.iter().map(|pair| (pair, &holders[&pair])).collect();
        pairs.sort_by_key(|(_, holders)| holders.len());
        let mut alike = pairs.first().map_or(Vec::new(), |&(_, holders)| holders.clone());
        let mut before = usize::MAX;
        let (telling, rest): (Vec<_>, Vec<_>) = pairs.into_iter().partition(|(_, holders)| {
            alike.retain(|other| holders.binary_search(other).is_ok());
            alike.len() < std::mem::replace(&mut before, alike.len())
        });
        let pairs = telling.iter().chain(&rest);
        let ordered = pairs.map(|&((key, value), _)| (key.clone(), value.clone())).collect();
        first_in_words(&ordered, telling.len().max(MOST_KEYS))
    };
    all.iter().map(label).collect()
}

/// The values that more than half of the profiles have.
fn usual(profiles: &[&Profile], keys: &[&str]) -> Values {
    let majority = |&key: &&str| {
        let mut counts: HashMap<&Value, usize> = HashMap::new();
        for value in profiles.iter().filter_map(|profile| profile.value(key)) {
            *counts.entry(value).or_default() += 1;
        }
        let (value, _) = counts.into_iter().find(|&(_, count)| 2 * count > profiles.len())?;
        Some((key.into(), value.clone()))
    };
    keys.iter().filter_map(majority).collect()
}

/// The first few settings, each with its shortest clear key and its value as text.
pub(crate) fn brief_pairs(values: &Values) -> impl Iterator<Item = (&str, String)> {
    all_pairs(values).take(MOST_KEYS)
}

fn all_pairs(values: &Values) -> impl Iterator<Item = (&str, String)> {
    let keys: Vec<&str> = values.keys().map(String::as_str).collect();
    values.iter().map(move |(key, value)| (Keys::shortest(key, &keys), brief(value)))
}

/// As in `population=50, hidden=[8,4]`.
pub(crate) fn in_words(values: &Values) -> String {
    first_in_words(values, MOST_KEYS)
}

/// The first `count` settings and the number of the rest. A last one is as quickly named as counted.
fn first_in_words(values: &Values, count: usize) -> String {
    let more = values.len().checked_sub(count).filter(|&more| more > 1);
    let pairs = all_pairs(values).take(values.len() - more.unwrap_or(0));
    let pairs = pairs.map(|(key, value)| format!("{key}={value}"));
    pairs.chain(more.map(|more| format!("and {more} more"))).collect::<Vec<_>>().join(", ")
}

fn brief(value: &Value) -> String {
    let text = match value {
        Value::Null => "none".into(),
        Value::String(text) => text.replace(char::is_control, " "),
        other => other.to_string().replace('"', ""),
    };
    match value {
        _ if text.chars().count() <= MOST_CHARACTERS => text,
        Value::Array(items) => format!("{} items {}", items.len(), &checksum(value)[..5]),
        _ => format!("{}… {}", text.chars().take(16).collect::<String>(), &checksum(value)[..5]),
    }
}
