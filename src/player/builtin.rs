//! The models that are built in, from the files in `models/`.

use std::{borrow::Cow, sync::OnceLock};

use serde::Deserialize;

use super::Model;
use crate::settings::{Document, canonical};

/// Gives the file of a model that the program does not carry.
static FETCH: OnceLock<fn(&str) -> Option<String>> = OnceLock::new();

/// A browser's engine leaves out the large models, since it must be downloaded.
const fn carried(text: &str) -> &str {
    if cfg!(target_family = "wasm") && text.len() > 20_000 { "" } else { text }
}

macro_rules! embedded {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, carried(include_str!(concat!("../../models/", $name, ".json"))))),+]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "dellacherie",
    "bcts",
    "dt-10",
    "dt-20",
    "rv-ce",
    "lee",
    "tetro",
    "genetic-tetris",
    "neuro",
    "evomino-10",
    "evomino-20",
    "columns",
    "evolved-10",
    "neural-8",
    "neural-10",
    "neural-20",
    "neural-sz",
    "neural-nes",
    "neural-battle",
    "block-battle",
    "nes",
    "evolved-modern",
    "neural-modern",
];

impl Model {
    /// A published, evolved or learned player by name, such as `dt-20`. `evomino models` lists them.
    pub fn builtin(name: &str) -> Option<Self> {
        let &(name, text) = FILES.iter().find(|(known, _)| canonical(known) == canonical(name))?;
        let text = if text.is_empty() { Cow::Owned(FETCH.get()?(name)?) } else { text.into() };
        Self::from_document(&Document::from_json(&text, name).ok()?).ok()
    }

    pub(crate) fn fetch_large_builtins_with(fetch: fn(&str) -> Option<String>) {
        FETCH.get_or_init(|| fetch);
    }

    /// Every built-in model, with its name.
    pub fn builtins() -> impl Iterator<Item = (&'static str, Self)> {
        let read = |name| Self::builtin(name).expect("the tests read every built-in model");
        Self::builtin_names().map(move |name| (name, read(name)))
    }

    /// Each model's name and description, without unpacking any weights.
    pub(crate) fn builtin_descriptions() -> impl Iterator<Item = (&'static str, String)> {
        #[derive(Deserialize)]
        struct Heading {
            description: String,
        }
        FILES.iter().map(|&(name, text)| {
            let heading = serde_json::from_str::<Heading>(text);
            (name, heading.expect("the tests list the built-in models").description)
        })
    }

    /// Without reading the models, some of which are large.
    pub(crate) fn builtin_names() -> impl Iterator<Item = &'static str> {
        FILES.iter().map(|&(name, _)| name)
    }
}
