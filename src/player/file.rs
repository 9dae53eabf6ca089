//! The model file.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Model, PlayerSettings};
use crate::{Result, error::Invalid, game::Rules, settings::Document};

/// The version of the model file that this release writes.
const FORMAT: u32 = 1;

/// A model as it is stored, which may not be a valid one.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Model", expecting = "struct Model", deny_unknown_fields)]
struct ModelFile<'a> {
    #[serde(default = "first_format")]
    format: u32,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    name: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    description: Cow<'a, str>,
    #[serde(default)]
    game: Rules,
    #[serde(default)]
    player: Cow<'a, PlayerSettings>,
    weights: Cow<'a, [f32]>,
}

fn first_format() -> u32 {
    1
}

impl ModelFile<'_> {
    fn into_model(self) -> Result<Model, Invalid> {
        Invalid::unless_in("format", self.format, 1..=FORMAT)?;
        let model =
            Model::from_parts(self.game, self.player.into_owned(), self.weights.into_owned())?;
        Ok(model.named(&self.name, &self.description))
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let file = ModelFile {
            format: FORMAT,
            name: self.name().into(),
            description: self.description().into(),
            game: self.game,
            player: Cow::Borrowed(self.player()),
            weights: self.weights().into(),
        };
        file.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ModelFile::deserialize(deserializer)?.into_model().map_err(de::Error::custom)
    }
}

impl Model {
    /// Reads the text of a model file.
    pub fn from_json(text: &str) -> Result<Self> {
        Self::from_document(&Document::from_json(text, "model")?)
    }

    pub(crate) fn from_document(document: &Document) -> Result<Self> {
        // First, since a later format may have keys that this one would call misspelt.
        let format = document.get("format").and_then(serde_json::Value::as_u64);
        if let Some(format) = format.filter(|&format| format > FORMAT.into()) {
            let problem = format!("{format} needs a newer evomino; this one reads up to {FORMAT}");
            return Err(document.blame(Invalid::new("format", problem)));
        }
        document.parse::<ModelFile>()?.into_model().map_err(|invalid| document.blame(invalid))
    }

    /// The model file. Its weights read back bit for bit.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a model has only strings for keys") + "\n"
    }
}
