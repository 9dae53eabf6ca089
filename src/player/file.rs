//! The model file.

use std::{borrow::Cow, sync::LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Model, Output, PlayerSettings};
use crate::{
    Result,
    error::Invalid,
    features::Feature,
    game::{Reach, Rules, Scoring},
    json,
    scorer::WholeUnit,
    settings::{Document, Keys, Override},
};

/// The version of the model file. Up to 3, each only added keys and choices. Since 4, a shortlist acts
/// under any rules.
const FORMAT: u32 = 4;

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
    /// The first layer of a quantised network. The other weights follow it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    whole_units: Vec<PackedUnit>,
}

/// A [`WholeUnit`], with its steps as little-endian 16-bit numbers in base64.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PackedUnit {
    exponent: i8,
    steps: String,
}

impl PackedUnit {
    fn of(WholeUnit { exponent, steps }: WholeUnit) -> Self {
        Self { exponent, steps: pack(&steps, i16::to_le_bytes) }
    }

    fn unpacked(&self) -> Result<WholeUnit, Invalid> {
        let damaged = || Invalid::new("whole_units", "`steps` must be 16-bit numbers in base64");
        let steps = unpack(&self.steps, i16::from_le_bytes).ok_or_else(damaged)?;
        Ok(WholeUnit { exponent: self.exponent, steps })
    }
}

/// The weights of some `units`, which must be the player's first layer or else none.
fn first_layer(
    units: &[PackedUnit],
    rules: &Rules,
    player: &PlayerSettings,
) -> Result<Vec<f32>, Invalid> {
    if units.is_empty() {
        return Ok(Vec::new());
    }
    rules.check().map_err(|invalid| invalid.within("game"))?;
    let strategy = player.resolve(rules).map_err(|invalid| invalid.within("player"))?;
    let count = player.hidden.first().copied().unwrap_or(0);
    let length = strategy.architecture(rules).inputs + 1;
    let units = units.iter().map(PackedUnit::unpacked).collect::<Result<Vec<_>, _>>()?;
    if units.len() != count || units.iter().any(|unit| unit.steps.len() != length) {
        let problem = format!("this player needs {count} units of {length} steps each");
        return Err(Invalid::new("whole_units", problem));
    }
    Ok(units.iter().flat_map(WholeUnit::weights).collect())
}

fn pack<T: Copy, const N: usize>(numbers: &[T], bytes: fn(T) -> [u8; N]) -> String {
    BASE64_STANDARD.encode(numbers.iter().copied().flat_map(bytes).collect::<Vec<u8>>())
}

fn unpack<T, const N: usize>(text: &str, number: fn([u8; N]) -> T) -> Option<Vec<T>> {
    let bytes = BASE64_STANDARD.decode(text).ok().filter(|bytes| bytes.len() % N == 0)?;
    Some(bytes.as_chunks().0.iter().copied().map(number).collect())
}

fn latest_format() -> u32 {
    FORMAT
}

/// Weights as little-endian 32-bit floats, in base64.
pub(crate) fn pack_weights(weights: &[f32]) -> String {
    pack(weights, f32::to_le_bytes)
}

pub(crate) fn unpack_weights(text: &str) -> Option<Vec<f32>> {
    unpack(text, f32::from_le_bytes)
}

impl PlayerSettings {
    /// The settings with which a player stored before version 0.4.0 keeps its moves. A shortlist
    /// then acted only in plain games of straight drops.
    pub(crate) fn without_idle_shortlist(self, rules: &Rules) -> Self {
        let had_shortlist = rules.placements == Reach::Drop
            && rules.scoring != Scoring::BlockBattle
            && rules.solid_rows_every == 0
            && self.output != Output::LostPoints
            && !self.features.contains(&Feature::Context)
            && !self.preview;
        Self { shortlist: if had_shortlist { self.shortlist } else { 0 }, ..self }
    }
}

impl ModelFile<'_> {
    fn into_model(self) -> Result<Model, Invalid> {
        Invalid::unless_in("format", self.format, 1..=FORMAT)?;
        let rest = match (self.weights, self.packed_weights) {
            (Some(weights), None) => weights.into_owned(),
            (None, Some(packed)) => unpack_weights(&packed).ok_or_else(|| {
                Invalid::new("packed_weights", "these are not 32-bit floats in base64")
            })?,
            (None, None) => return Err(Invalid::new("", "the key `weights` is missing")),
            (Some(_), Some(_)) => {
                return Err(Invalid::new("weights", "give either these or `packed_weights`"));
            }
        };
        let player = match self.format {
            ..4 => self.player.into_owned().without_idle_shortlist(&self.game),
            _ => self.player.into_owned(),
        };
        let mut weights = first_layer(&self.whole_units, &self.game, &player)?;
        weights.extend(rest);
        let model = Model::from_parts(self.game, player, weights)?;
        Ok(model.named(&self.name, &self.description))
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let packed = self.player.has_tables();
        let whole = self.transposed.as_ref().and_then(|weights| weights.quantised.as_ref());
        let units: Vec<_> = whole.iter().flat_map(|layer| layer.units()).collect();
        let rest = &self.weights()[units.iter().map(|unit| unit.steps.len()).sum()..];
        let file = ModelFile {
            format: FORMAT,
            name: self.name().into(),
            description: self.description().into(),
            game: self.game,
            player: Cow::Borrowed(self.player()),
            weights: (!packed).then(|| self.weights().into()),
            packed_weights: packed.then(|| pack_weights(rest)),
            whole_units: units.into_iter().map(PackedUnit::of).collect(),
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

    /// Every key that a model file may have.
    pub(crate) fn keys() -> &'static Keys {
        static KEYS: LazyLock<Keys> = LazyLock::new(Keys::of::<ModelFile>);
        &KEYS
    }

    /// Reads a model, and then changes it. The overrides are today's, whatever the format of the
    /// `document`, and they may mend one that is not valid.
    pub(crate) fn with_overrides(mut document: Document, overrides: &[Override]) -> Result<Self> {
        let stored = Self::from_document(&document);
        if overrides.is_empty() {
            return stored;
        }
        if let Ok(stored) = &stored {
            document.set_value("format", FORMAT.into())?;
            document.set_value("player.shortlist", stored.player.shortlist.into())?;
        }
        document.apply(&Self::keys().spell_out(overrides, |_| true)?)?;
        let model = Self::from_document(&document)?;
        match stored {
            Ok(stored) if !stored.player.output.has_scale_of(model.player.output) => {
                let trained = serde_json::json!(stored.player.output);
                let problem = format!(
                    "these weights give {trained}, and read as anything else they play nonsense; \
                     only training can change what a score means"
                );
                Err(document.blame(Invalid::new("player.output", problem)))
            }
            _ => Ok(model),
        }
    }

    /// The model file. Its weights read back bit for bit.
    pub fn to_json(&self) -> String {
        json::pretty(self).expect("a model has only strings for keys")
    }
}
