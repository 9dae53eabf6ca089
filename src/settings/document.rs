//! A tree of settings that remembers where each of them came from.

use std::{marker::PhantomData, path::Path};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{
    canonical,
    deserializer::Node,
    fault::{Key, shorten},
    keys::{Keys, in_words},
    names::steps,
    overrides::{Override, refusal},
    read_text, syntax,
};
use crate::{Error, Result, error::Invalid, json};

/// Room for a model of a million weights, one to a line.
const MAX_FILE_BYTES: u64 = 32 << 20;

/// Parsed settings that have no type yet.
#[derive(Debug, Clone)]
pub(crate) struct Document {
    tree: Value,
    /// What errors call the source: a path, or words such as "preset neuro".
    origin: String,
    overrides: Vec<Override>,
}

/// The language of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Toml,
    Json,
}

impl Syntax {
    /// That of a `.toml` or `.json` file. One of any other name has the `usual` syntax of its kind.
    pub fn of(path: &Path, usual: Self) -> Self {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "toml" => Self::Toml,
            Some(extension) if extension == "json" => Self::Json,
            _ => usual,
        }
    }
}

impl Document {
    pub fn from_toml(text: &str, origin: &str) -> Result<Self> {
        Self::new(syntax::toml(text), origin)
    }

    pub fn from_json(text: &str, origin: &str) -> Result<Self> {
        Self::new(syntax::json(text), origin)
    }

    /// Reads a file in the syntax that [`Syntax::of`] gives it.
    pub fn read(path: impl AsRef<Path>, usual: Syntax) -> Result<Self> {
        let path = path.as_ref();
        let (text, origin) = (read_text(path, MAX_FILE_BYTES)?, path.display().to_string());
        match Syntax::of(path, usual) {
            Syntax::Toml => Self::from_toml(&text, &origin),
            Syntax::Json => Self::from_json(&text, &origin),
        }
    }

    /// The document that parses back to `settings`.
    pub fn of(settings: &impl Serialize, origin: &str) -> Result<Self> {
        // By way of text, so that an `f32` keeps its short decimal form.
        Self::new(syntax::json(&json::compact(settings)?), origin)
    }

    fn new(tree: Result<Value, String>, origin: &str) -> Result<Self> {
        let tree = tree.map_err(|problem| Error::Input(format!("{origin}: {problem}")))?;
        Ok(Self { tree, origin: origin.into(), overrides: Vec::new() })
    }

    /// Applies a `--set dotted.key=value`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        self.apply(&Override::parse(assignment)?)
    }

    /// Applies overrides in order, so that the last one of a key wins.
    pub fn apply(&mut self, overrides: &[Override]) -> Result<()> {
        for change in overrides {
            self.put(&change.steps, change.value.clone()).map_err(|problem| {
                match &change.assignment {
                    Some(assignment) => refusal(assignment, &problem),
                    None => self.blame(Invalid::new(change.key(), problem)),
                }
            })?;
            self.overrides.push(change.clone());
        }
        Ok(())
    }

    /// Puts `value` at a dotted key, making the tables on the way.
    pub fn set_value(&mut self, key: &str, value: Value) -> Result<()> {
        self.put(&steps(key), value).map_err(|problem| self.blame(Invalid::new(key, problem)))
    }

    fn put(&mut self, key: &[String], value: Value) -> Result<(), String> {
        if key.len() > syntax::MAX_DEPTH || key.iter().any(String::is_empty) {
            return Err("expected a dotted key, such as game.height".into());
        }
        let mut node = &mut self.tree;
        for (depth, step) in key.iter().enumerate() {
            node = child_or_new(node, step)
                .map_err(|problem| format!("`{}` {problem}", shorten(&key[..depth].join("."))))?;
        }
        *node = value;
        self.overrides.retain(|earlier| !earlier.steps.starts_with(key));
        Ok(())
    }

    /// The value at a dotted key, however the source spelt it.
    pub fn get(&self, key: &str) -> Option<&Value> {
        steps(key).iter().try_fold(&self.tree, |node, step| match node {
            Value::Object(table) => table.get(&spelling(table, step)?),
            _ => node.get(step.parse::<usize>().ok()?),
        })
    }

    /// The dotted key of every value, such as `stages.0.games`. A list of plain values is one.
    pub fn keys(&self) -> Vec<String> {
        keys_in("", &self.tree)
    }

    pub fn has_values_of(&self, other: &Self) -> bool {
        self.tree == other.tree
    }

    /// Of its values, in whatever order and syntax they were written.
    pub fn checksum(&self) -> u32 {
        let mut tree = self.tree.clone();
        tree.sort_all_objects();
        crc32fast::hash(tree.to_string().as_bytes())
    }

    /// Whether it has no keys.
    pub fn is_empty(&self) -> bool {
        self.tree.as_object().is_some_and(Map::is_empty)
    }

    /// Takes the value at a dotted key out of its table.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let key = steps(key);
        let (last, way) = key.split_last()?;
        let parent = way.iter().try_fold(&mut self.tree, |node, step| match node {
            Value::Object(table) => table.get_mut(&spelling(table, step)?),
            _ => node.get_mut(step.parse::<usize>().ok()?),
        })?;
        let table = parent.as_object_mut()?;
        table.shift_remove(&spelling(table, last)?)
    }

    /// Gives the settings their type. An error names the source, the key and what would be valid.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.typed().map_err(|invalid| self.blame(invalid))
    }

    /// The word "none" stands for no value, unless its key takes it as a name or a choice.
    fn typed<T: DeserializeOwned>(&self) -> Result<T, Invalid> {
        let root = Node { value: &self.tree, key: Key::Root, overrides: &self.overrides };
        let refusal = match root.read(PhantomData) {
            Ok(settings) => return Ok(settings),
            Err(fault) if fault.known_keys.is_empty() => Invalid::from(fault),
            Err(fault) => return Err(misplaced::<T>(fault.into())),
        };
        if !self.says(&refusal.key, "none") {
            return Err(with_rate::<T>(self.get(&refusal.key), refusal));
        }
        let mut without = self.clone();
        without.put(&steps(&refusal.key), Value::Null).map_err(|_| refusal.clone())?;
        without.typed().map_err(|next| if next.key == refusal.key { refusal } else { next })
    }

    /// Whether the value at a dotted key is this word, however it is spelt.
    pub fn says(&self, key: &str, word: &str) -> bool {
        self.get(key).and_then(Value::as_str).is_some_and(|found| canonical(found) == word)
    }

    /// The error for a bad setting, which names the file or the `--set` that gave it.
    pub fn blame(&self, invalid: Invalid) -> Error {
        let Self { origin, overrides, .. } = self;
        let key = steps(&invalid.key);
        let flags = || overrides.iter().filter(|change| change.assignment.is_some());
        Error::Input(if invalid.key.is_empty() {
            format!("{origin}: {}", invalid.problem)
        } else if flags().any(|set| key.starts_with(&set.steps)) {
            format!("--set {invalid}")
        } else if flags().any(|set| set.steps.starts_with(&key)) {
            format!("{origin} with --set: {invalid}")
        } else {
            format!("{origin}: {invalid}")
        })
    }
}

/// Gives the right place of an unknown key, if another table has one of that name.
fn misplaced<T: DeserializeOwned>(unknown: Invalid) -> Invalid {
    let name = steps(&unknown.key).pop().unwrap_or_default();
    match &Keys::of::<T>().ending_in(&name)[..] {
        [] => unknown,
        keys => Invalid::new(unknown.key, format!("unknown key; did you mean {}?", in_words(keys))),
    }
}

/// Names the rate that was likely meant, where a choice such as `mutation` was given a number.
fn with_rate<T: DeserializeOwned>(given: Option<&Value>, refusal: Invalid) -> Invalid {
    let is_number =
        |it: &Value| it.is_number() || it.as_str().is_some_and(|it| it.parse::<f64>().is_ok());
    let rate = format!("{}_rate", refusal.key);
    if !given.is_some_and(is_number) || Keys::of::<T>().ending_in(&rate).is_empty() {
        return refusal;
    }
    Invalid::new(refusal.key, format!("{}; for how often, set `{rate}`", refusal.problem))
}

fn keys_in(key: &str, value: &Value) -> Vec<String> {
    let inner = |step: &str, value| keys_in(format!("{key}.{step}").trim_start_matches('.'), value);
    match value {
        Value::Object(table) => table.iter().flat_map(|(name, value)| inner(name, value)).collect(),
        Value::Array(tables) if tables.first().is_some_and(Value::is_object) => {
            (0..).zip(tables).flat_map(|(index, table)| inner(&format!("{index}"), table)).collect()
        }
        _ => vec![key.into()],
    }
}

/// How `table` spells the key whose canonical name is `name`.
fn spelling(table: &Map<String, Value>, name: &str) -> Option<String> {
    let exact = table.get_key_value(name).map(|(key, _)| key);
    exact.or_else(|| table.keys().find(|key| canonical(key) == name)).cloned()
}

/// The entry or item `step` of `node`. A table gains any key, and a list may grow by one item.
fn child_or_new<'a>(node: &'a mut Value, step: &str) -> Result<&'a mut Value, String> {
    let index = step.parse::<usize>().ok();
    if node.is_null() {
        *node = if index.is_some() { Value::Array(Vec::new()) } else { Map::new().into() };
    }
    match node {
        Value::Object(table) => {
            let key = spelling(table, step).unwrap_or_else(|| step.into());
            Ok(table.entry(key).or_insert(Value::Null))
        }
        Value::Array(items) => {
            let count = items.len();
            let index = index.filter(|&index| index <= count).ok_or_else(|| {
                format!("is a list of {count}, so expected a position from 0 to {count}")
            })?;
            items.resize(count.max(index + 1), Value::Null);
            Ok(&mut items[index])
        }
        _ => Err("is a single value, with no keys inside".into()),
    }
}
