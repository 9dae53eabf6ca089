//! The model file.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Model, PlayerSettings};
use crate::{Result, error::Invalid, game::Rules, json, settings::Document};

/// The version of the model file. Each has only added keys and choices, so all are read alike.
const FORMAT: u32 = 3;

/// A model as it is stored, which may not be a valid one.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Model", expecting = "struct Model", deny_unknown_fields)]
struct ModelFile<'a> {
    #[serde(default = "latest_format")]
    format: u32,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    name: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    description: Cow<'a, str>,
    #[serde(default)]
    game: Rules,
    #[serde(default)]
    player: Cow<'a, PlayerSettings>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weights: Option<Cow<'a, [f32]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    packed_weights: Option<String>,
}

fn latest_format() -> u32 {
    FORMAT
}

/// Weights as little-endian 32-bit floats, in base64.
pub(crate) fn pack_weights(weights: &[f32]) -> String {
    BASE64_STANDARD.encode(weights.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<u8>>())
}

pub(crate) fn unpack_weights(text: &str) -> Option<Vec<f32>> {
    let bytes = BASE64_STANDARD.decode(text).ok().filter(|bytes| bytes.len() % 4 == 0)?;
    Some(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

impl ModelFile<'_> {
    fn into_model(self) -> Result<Model, Invalid> {
        Invalid::unless_in("format", self.format, 1..=FORMAT)?;
        let weights = match (self.weights, self.packed_weights) {
            (Some(weights), None) => weights.into_owned(),
            (None, Some(packed)) => unpack_weights(&packed).ok_or_else(|| {
                Invalid::new("packed_weights", "these are not 32-bit floats in base64")
            })?,
            (None, None) => return Err(Invalid::new("", "the key `weights` is missing")),
            (Some(_), Some(_)) => {
                return Err(Invalid::new("weights", "give either these or `packed_weights`"));
            }
        };
        let model = Model::from_parts(self.game, self.player.into_owned(), weights)?;
        Ok(model.named(&self.name, &self.description))
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let packed = self.player.has_tables();
        let file = ModelFile {
            format: FORMAT,
            name: self.name().into(),
            description: self.description().into(),
            game: self.game,
            player: Cow::Borrowed(self.player()),
            weights: (!packed).then(|| self.weights().into()),
            packed_weights: packed.then(|| pack_weights(self.weights())),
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
        json::pretty(self).expect("a model has only strings for keys")
    }
}
