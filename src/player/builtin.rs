//! The models that are built in, from the files in `models/`.

use serde::Deserialize;

use super::Model;
use crate::settings::{Document, canonical};

macro_rules! embedded {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../models/", $name, ".json")))),+]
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
];

impl Model {
    /// A published, evolved or learned player by name, such as `dt-20`. `evomino models` lists them.
    pub fn builtin(name: &str) -> Option<Self> {
        FILES
            .iter()
            .find(|(known, _)| canonical(known) == canonical(name))
            .map(|file| parse(file).1)
    }

    /// Every built-in model, with its name.
    pub fn builtins() -> impl Iterator<Item = (&'static str, Self)> {
        FILES.iter().map(parse)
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

fn parse(&(name, text): &(&'static str, &str)) -> (&'static str, Model) {
    let model =
        Document::from_json(text, name).and_then(|document| Model::from_document(&document));
    (name, model.expect("the tests read every built-in model"))
}
