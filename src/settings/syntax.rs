//! Turns TOML, JSON and command-line values into one kind of tree.

use std::{cell::OnceCell, collections::HashSet, fmt};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Number, Value};
use toml::de::{DeTable, DeValue};

use super::{
    canonical,
    fault::{Key, shorten},
    json_numbers::{with_doubtful_numbers_quoted, without_digit_separators},
    numbers::stays_text,
};

/// How deep tables and lists may nest. Trees are walked, and dropped, by recursion.
pub(super) const MAX_DEPTH: usize = 64;

/// Parses a TOML file. The error gives the line and column.
pub(super) fn toml(text: &str) -> Result<Value, String> {
    let located = |(offset, problem): (usize, String)| {
        let before = &text[..text.floor_char_boundary(offset)];
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let (line, column) = (before.split('\n').count(), before[start..].chars().count() + 1);
        let source = text[start..].lines().next().unwrap_or_default().replace('\t', " ");
        let hint = odd_space_in(&source);
        format!("line {line}, column {column}: {problem}, in `{}`{hint}", shorten(source.trim()))
    };
    let table = DeTable::parse(text).map_err(|error| match error.span() {
        Some(span) => located((span.start, error.message().into())),
        None => error.message().into(),
    })?;
    from_toml(&DeValue::Table(table.into_inner()), 0, 0).map_err(located)
}

/// Words for a character that makes a faulty line look right. Web pages and word processors put them in.
fn odd_space_in(line: &str) -> String {
    let name = |c: char| match c {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some("a no-break space"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            Some("an invisible character")
        }
        _ => (c.is_whitespace() && !c.is_ascii()).then_some("an unusual space"),
    };
    let hint = |(column, c): (usize, char)| {
        Some(format!("; column {column} has {} (U+{:04X}), so retype it", name(c)?, u32::from(c)))
    };
    (1..).zip(line.chars()).find_map(hint).unwrap_or_default()
}

/// Numbers that the tree cannot hold (NaN, infinities, huge integers) stay text, so that they
/// are refused later, by key. So do those that would be ambiguous as counts. An error carries its byte offset.
fn from_toml(value: &DeValue<'_>, offset: usize, depth: usize) -> Result<Value, (usize, String)> {
    if depth > MAX_DEPTH {
        return Err((offset, too_deep()));
    }
    let child = |item: &toml::Spanned<_>| from_toml(item.get_ref(), item.span().start, depth + 1);
    Ok(match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
            .ok()
            .and_then(Number::from_i128)
            .map_or_else(|| integer.to_string().into(), Value::Number),
        DeValue::Float(float) if stays_text(float.as_str()) => float.as_str().into(),
        DeValue::Float(float) => (float.as_str().parse().ok())
            .and_then(Number::from_f64)
            .map_or_else(|| float.as_str().into(), Value::Number),
        DeValue::Array(items) => items.iter().map(child).collect::<Result<_, _>>()?,
        DeValue::Table(entries) => {
            let mut table = Table::default();
            for (key, item) in entries {
                let name = key.get_ref().to_string();
                table.insert(name, child(item)?).map_err(|problem| (key.span().start, problem))?;
            }
            Value::Object(table.entries)
        }
    })
}

fn too_deep() -> String {
    format!("nested more than {MAX_DEPTH} deep")
}

/// A table that refuses a second value for a key, however it is spelt.
#[derive(Default)]
struct Table {
    entries: Map<String, Value>,
    seen: HashSet<String>,
}

impl Table {
    fn insert(&mut self, key: String, value: Value) -> Result<(), String> {
        let name = canonical(&key);
        if self.seen.contains(&name) {
            return Err(format!("the key `{}` is given twice", shorten(&name)));
        }
        self.seen.insert(name);
        self.entries.insert(key, value);
        Ok(())
    }
}

/// Parses a JSON file. The error gives the line, the column and the key being read.
pub(super) fn json(text: &str) -> Result<Value, String> {
    let text = without_digit_separators(text);
    // First as it stands, so that an error has the right column.
    let tree = json_tree(&text)?;
    let quoted = with_doubtful_numbers_quoted(&text);
    if quoted.len() == text.len() { Ok(tree) } else { json_tree(&quoted) }
}

fn json_tree(text: &str) -> Result<Value, String> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let failed_at = OnceCell::new();
    let tree = JsonTree { key: Key::Root, failed_at: &failed_at }.deserialize(&mut parser);
    tree.and_then(|tree| parser.end().map(|()| tree)).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let problem = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        let key = failed_at.get().filter(|key| !key.is_empty());
        let place = key.map(|key| format!(", in `{}`", shorten(key))).unwrap_or_default();
        let hint = odd_space_in(text.lines().nth(line.saturating_sub(1)).unwrap_or_default());
        format!("line {line}, column {}: {problem}{place}{hint}", column.max(1))
    })
}

/// Builds the tree as `Value`'s own visitor does, except that one lets a repeated key win.
/// `serde_json` limits the depth.
struct JsonTree<'a> {
    key: Key<'a>,
    failed_at: &'a OnceCell<String>,
}

impl<'de> DeserializeSeed<'de> for JsonTree<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        let Self { key, failed_at } = self;
        parser.deserialize_any(self).inspect_err(|_| {
            failed_at.get_or_init(|| key.to_string());
        })
    }
}

impl<'de> Visitor<'de> for JsonTree<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) =
            list.next_element_seed(JsonTree { key: Key::Item(&self.key, items.len()), ..self })?
        {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut table = Table::default();
        while let Some(name) = map.next_key::<String>()? {
            let value =
                map.next_value_seed(JsonTree { key: Key::Field(&self.key, &name), ..self })?;
            table.insert(name, value).map_err(de::Error::custom)?;
        }
        Ok(Value::Object(table.entries))
    }
}

/// Parses a value from the command line: TOML, but words need no quotes, since shells eat them.
pub(super) fn argument(text: &str, depth: usize) -> Result<Value, String> {
    let text = text.trim();
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    let enclosed = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    if let Ok(value) = DeValue::parse(text) {
        from_toml(value.get_ref(), 0, depth).map_err(|(_, problem)| problem)
    } else if let Some(items) = enclosed('[', ']') {
        split_at_commas(items).into_iter().map(|item| argument(item, depth + 1)).collect()
    } else if let Some(entries) = enclosed('{', '}') {
        let mut table = Table::default();
        for entry in split_at_commas(entries) {
            let (key, value) = entry.split_once('=').ok_or("expected {key=value, ...}")?;
            table.insert(key.trim().into(), argument(value, depth + 1)?)?;
        }
        Ok(Value::Object(table.entries))
    } else if text == "null" {
        Ok(Value::Null)
    } else {
        Ok(text.into())
    }
}

/// Splits at the commas that are outside all quotes and brackets. A last comma is allowed.
fn split_at_commas(text: &str) -> Vec<&str> {
    let (mut quote, mut depth) = (None, 0);
    let is_separator = |c| {
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | '{' | '(') => depth += 1,
            (None, ']' | '}' | ')') => depth -= 1,
            (None, _) => return c == ',' && depth == 0,
        }
        false
    };
    text.trim().split_terminator(is_separator).collect()
}
