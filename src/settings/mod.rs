//! Reads settings as people write them, and says exactly what is wrong when it cannot.
//!
//! A file becomes a [`Document`], `--set` edits the document, and [`Document::parse`] turns it
//! into any type that derives `Deserialize`. Spelling is forgiven; meaning is never guessed.

mod deserializer;
mod document;
mod fault;
mod json_numbers;
mod keys;
mod names;
mod numbers;
mod overrides;
mod printed;
mod syntax;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use document::{Document, Syntax};
pub(crate) use keys::{Keys, ends_in};
pub(crate) use names::{canonical, is_within, nearest, slug};
pub(crate) use numbers::{doubt_about_count, with_plain_numbers};
pub(crate) use overrides::{Override, leaves};
pub(crate) use printed::{Cell, Printed};
pub(crate) use text::{read_standard_input, read_text};

use crate::{Error, Result};

/// Writes `settings` as TOML that reads back bit for bit.
pub(crate) fn to_toml(settings: &impl serde::Serialize) -> Result<String> {
    toml::to_string(settings)
        .map_err(|cause| Error::Failed(format!("cannot write the settings as TOML: {cause}")))
}
