//! A complete player, and its file.

use serde::{Deserialize, Serialize};

use super::PlayerSettings;
use crate::{Error, Result, error::Invalid, features::Feature, game::Rules, settings::Document};

/// The version of the model file that this release writes.
const FORMAT: u32 = 1;

/// A player, its weights, and the rules that it plays by.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    #[serde(default = "first_format")]
    format: u32,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) description: String,
    #[serde(default)]
    pub(crate) game: Rules,
    #[serde(default)]
    pub(crate) player: PlayerSettings,
    pub(crate) weights: Vec<f32>,
}

fn first_format() -> u32 {
    1
}

impl Model {
    pub(crate) fn new(game: Rules, player: PlayerSettings, weights: Vec<f32>) -> Result<Self> {
        let (name, description) = Default::default();
        let model = Self { format: FORMAT, name, description, game, player, weights };
        model.check()?;
        Ok(model)
    }

    /// The same player in another game.
    pub(crate) fn under(&self, game: Rules) -> Result<Self> {
        if self.player.weight_count(&game) != self.weights.len() {
            let (own, other) = (self.game.width, game.width);
            return Err(Error::Input(format!(
                "the model's features are for a board {own} wide, not {other}"
            )));
        }
        Ok(Self { game, ..self.clone() })
    }

    pub(crate) fn from_document(document: &Document) -> Result<Self> {
        // First, since a later format may have keys that this one would call misspelt.
        let format = document.get("format").and_then(serde_json::Value::as_u64);
        if let Some(format) = format.filter(|&format| format > FORMAT.into()) {
            let problem = format!("{format} needs a newer evomino; this one reads up to {FORMAT}");
            return Err(document.blame(Invalid::new("format", problem)));
        }
        let model: Self = document.parse()?;
        model.check().map_err(|invalid| document.blame(invalid))?;
        Ok(model)
    }

    /// The model file. Its weights read back bit for bit.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a model has only strings for keys") + "\n"
    }

    /// The flat weights. A linear scorer has one per input. A network lists its units layer by
    /// layer, each unit's input weights and then its bias, and ends with its skip path, if any.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("format", self.format, 1..=FORMAT)?;
        self.game.check().map_err(|invalid| invalid.within("game"))?;
        self.player.check(&self.game).map_err(|invalid| invalid.within("player"))?;
        let shape = self.player.architecture(&self.game);
        let (given, needed) = (self.weights.len(), shape.weight_count());
        if given != needed {
            let (inputs, hidden) = (shape.inputs, shape.hidden);
            let problem = format!(
                "{given} given, but {inputs} inputs with `hidden` = {hidden:?} need {needed}"
            );
            return Err(Invalid::new("weights", problem));
        }
        match self.weights.iter().position(|weight| !weight.is_finite()) {
            Some(index) => {
                Err(Invalid::new("weights", format!("number {} is not finite", index + 1)))
            }
            None => Ok(()),
        }
    }

    /// Weights with which `player` scores as this model does. It may have more features, scale them
    /// differently, or add a network beside this model's linear path; new weights are zero.
    pub(crate) fn weights_for(
        &self,
        rules: &Rules,
        player: &PlayerSettings,
    ) -> Result<Vec<f32>, String> {
        let (from, to) = (self.player.architecture(&self.game), player.architecture(rules));
        if !from.hidden.is_empty() && (from.hidden, from.activation) != (to.hidden, to.activation) {
            let (hidden, activation) =
                (from.hidden, format!("{:?}", from.activation).to_lowercase());
            return Err(format!(
                "its network needs `player.hidden` = {hidden:?} with {activation}"
            ));
        }
        if !from.linear_path().is_empty() && to.linear_path().is_empty() {
            return Err(
                "its linear weights need `player.hidden` = [] or `player.skip` = true".into()
            );
        }

        // For each of this model's inputs: where it goes, and what its weights are multiplied by.
        let mut moves = Vec::new();
        for &feature in &self.player.features {
            let name = feature.name();
            let (_, inputs) = Feature::layout(&player.features, rules.width)
                .find(|&(other, _)| other == feature)
                .ok_or_else(|| format!("it uses `{name}`, which `player.features` lacks"))?;
            if inputs.len() != feature.len(self.game.width) {
                return Err(format!("its `{name}` is for a board {} wide", self.game.width));
            }
            moves.extend(
                inputs.map(|input| (input, player.scale(feature) / self.player.scale(feature))),
            );
        }
        let carry = |old: &[f32], new: &mut [f32]| {
            old.iter()
                .zip(&moves)
                .for_each(|(weight, &(input, factor))| new[input] = weight * factor);
        };

        let mut weights = vec![0.0; to.weight_count()];
        carry(&self.weights[from.linear_path()], &mut weights[to.linear_path()]);
        for (depth, (old, new)) in from.layers().into_iter().zip(to.layers()).enumerate() {
            let (old, new) = (&self.weights[old.weights], &mut weights[new.weights]);
            if depth > 0 {
                new.copy_from_slice(old);
                continue;
            }
            for (old, new) in old.chunks(from.inputs + 1).zip(new.chunks_mut(to.inputs + 1)) {
                carry(old, new);
                new[to.inputs] = old[from.inputs];
            }
        }
        Ok(weights)
    }
}
