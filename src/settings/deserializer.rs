//! A serde deserializer that forgives spelling and knows which key it is reading.

use serde::de::{
    self, DeserializeSeed, IntoDeserializer, Visitor,
    value::{MapAccessDeserializer, StrDeserializer},
};
use serde_json::{Map, Value};

use super::{
    canonical,
    fault::{Fault, Key},
    names::{spelt_by, steps},
    numbers,
    overrides::Override,
    syntax,
};

/// One value of a tree, ready to become whatever type asks for it.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub value: &'a Value,
    pub key: Key<'a>,
    pub overrides: &'a [Override],
}

impl Node<'_> {
    /// Deserializes the value, and places any fault at its key.
    pub fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self).map_err(|fault| fault.at(self.key))
    }

    /// What was typed, if `--set` gave this value. Only the wanted type says what `123` means.
    fn as_typed(&self) -> Option<&str> {
        let key = steps(&self.key.to_string());
        self.overrides.iter().rfind(|set| set.steps == key).map(|set| set.text.as_str())
    }

    fn whole<T: TryFrom<i128>>(self, low: i128, high: i128) -> Result<T, Fault> {
        let doubt = numbers::digits(self.value).and_then(|text| numbers::doubt_about_count(&text));
        doubt.map_or(Ok(()), |doubt| Err(Fault::new(doubt)))?;
        numbers::whole(self.value).and_then(|number| number.try_into().ok()).ok_or_else(|| {
            Fault::expected(format_args!("a whole number from {low} to {high}"), self.value)
        })
    }

    fn visit_items<'de, V: Visitor<'de>>(
        self,
        items: &[Value],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let mut access = Items { list: self, items: items.iter().enumerate() };
        let list = visitor.visit_seq(&mut access)?;
        match access.items.next() {
            None => Ok(list),
            Some((room, _)) => {
                Err(Fault::new(format!("expected a list of {room}, found {}", items.len())))
            }
        }
    }
}

macro_rules! whole_numbers {
    ($($method:ident => $visit:ident($type:ty),)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            visitor.$visit(self.whole(<$type>::MIN.into(), <$type>::MAX.into())?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Node<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(number), _) => visitor.visit_u64(number),
                (_, Some(number)) => visitor.visit_i64(number),
                _ => self.deserialize_f64(visitor),
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Array(items) => self.visit_items(items, visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    whole_numbers! {
        deserialize_u8 => visit_u8(u8),
        deserialize_u16 => visit_u16(u16),
        deserialize_u32 => visit_u32(u32),
        deserialize_u64 => visit_u64(u64),
        deserialize_i8 => visit_i8(i8),
        deserialize_i16 => visit_i16(i16),
        deserialize_i32 => visit_i32(i32),
        deserialize_i64 => visit_i64(i64),
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match numbers::float::<f32>(self.value) {
            Some(number) if number.is_finite() => visitor.visit_f32(number),
            Some(_) => Err(Fault::expected("a finite number within ±3.4e38", self.value)),
            None => Err(Fault::expected("a number", self.value)),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match numbers::float::<f64>(self.value) {
            Some(number) if number.is_finite() => visitor.visit_f64(number),
            Some(_) => Err(Fault::expected("a finite number", self.value)),
            None => Err(Fault::expected("a number", self.value)),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let spelt = || canonical(self.value.as_str()?).parse().ok();
        let flag = self.value.as_bool().or_else(spelt);
        visitor.visit_bool(flag.ok_or_else(|| Fault::expected("true or false", self.value))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let text = self.value.as_str().or_else(|| self.as_typed());
        visitor.visit_str(text.ok_or_else(|| Fault::expected("text in quotes", self.value))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if let Value::Array(items) = self.value {
            return self.visit_items(items, visitor);
        }
        // On the command line the brackets are optional: `player.hidden=8,4`.
        let typed = self.as_typed().filter(|text| !text.is_empty() && !text.starts_with('['));
        match typed.map(|text| syntax::argument(&format!("[{text}]"), 0)) {
            Some(Ok(Value::Array(items))) => self.visit_items(&items, visitor),
            _ => Err(Fault::expected("a list in [brackets]", self.value)),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.value {
            Value::Object(table) => visitor.visit_map(Entries::new(self, table, fields)),
            other => Err(Fault::expected("a table of keys", other)),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.value {
            Value::String(name) => {
                visitor.visit_enum(spelt_by(name, variants).unwrap_or(name).into_deserializer())
            }
            Value::Object(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::new(self, table, variants)))
            }
            other => Err(Fault::expected(format_args!("one of {}", variants.join(", ")), other)),
        }
    }

    serde::forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct tuple_struct identifier ignored_any
    }
}

struct Items<'a> {
    list: Node<'a>,
    items: std::iter::Enumerate<std::slice::Iter<'a, Value>>,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some((index, value)) = self.items.next() else { return Ok(None) };
        Node { value, key: Key::Item(&self.list.key, index), ..self.list }.read(seed).map(Some)
    }
}

struct Entries<'a> {
    table: Node<'a>,
    entries: serde_json::map::Iter<'a>,
    /// The names that the type knows, to which other spellings are corrected.
    known: &'static [&'static str],
    current: Option<(&'a str, &'a Value)>,
}

impl<'a> Entries<'a> {
    fn new(table: Node<'a>, map: &'a Map<String, Value>, known: &'static [&'static str]) -> Self {
        Self { table, entries: map.iter(), known, current: None }
    }

    fn next_name(&mut self) -> Option<&'a str> {
        let (name, value) = self.entries.next()?;
        let name = spelt_by(name, self.known).unwrap_or(name);
        self.current = Some((name, value));
        Some(name)
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some(name) = self.next_name() else { return Ok(None) };
        let key = seed.deserialize(StrDeserializer::<Fault>::new(name));
        key.map(Some).map_err(|fault| fault.at(Key::Field(&self.table.key, name)))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (name, value) = self.current.take().expect("serde reads a key before its value");
        Node { value, key: Key::Field(&self.table.key, name), ..self.table }.read(seed)
    }
}
