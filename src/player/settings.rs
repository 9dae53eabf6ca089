//! A player without its weights: the `[player]` table of an experiment or model.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

use crate::{
    error::Invalid,
    features::{Feature, Measured},
    game::Rules,
    scorer::{Activation, Architecture},
};

const MAX_LAYERS: usize = 16;
const MAX_UNITS: usize = 4096;
const MAX_WEIGHTS: usize = 1_000_000;

/// What a player sees, how it scores that, and how far it looks.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PlayerSettings {
    pub features: Vec<Feature>,
    pub measured: Measured,
    pub inputs: Inputs,
    /// The size of each hidden layer. With none, the scorer is linear.
    pub hidden: Vec<usize>,
    pub activation: Activation,
    /// Adds a linear path from the inputs to a network's output.
    pub skip: bool,
    pub lookahead: u8,
    pub lookahead_value: LookaheadValue,
    pub avoid_fatal: bool,
}

/// How feature values reach the scorer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Inputs {
    Raw,
    /// Each over its feature's typical size.
    Scaled,
}

/// What a placement is worth, given the best placement of the next piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LookaheadValue {
    /// Both scores, each seeing its own lines.
    Summed,
    /// The second score alone, with the lines of both pieces counted.
    Last,
}

impl Default for PlayerSettings {
    fn default() -> Self {
        use Feature::{Bumpiness, Holes, LinesCleared, MaxHeight, MinHeight};
        Self {
            features: vec![Bumpiness, LinesCleared, MaxHeight, MinHeight, Holes],
            measured: Measured::AfterClear,
            inputs: Inputs::Raw,
            hidden: vec![4],
            activation: Activation::Relu,
            skip: false,
            lookahead: 1,
            lookahead_value: LookaheadValue::Summed,
            avoid_fatal: true,
        }
    }
}

impl PlayerSettings {
    pub fn check(&self, rules: &Rules) -> Result<(), Invalid> {
        if self.features.is_empty() {
            return Err(Invalid::new(
                "features",
                "name at least one; `evomino features` lists them",
            ));
        }
        for (index, feature) in self.features.iter().enumerate() {
            if self.features[..index].contains(feature) {
                return Err(Invalid::new(
                    "features",
                    format!("`{}` is listed twice", feature.name()),
                ));
            }
        }
        if self.hidden.len() > MAX_LAYERS {
            let problem =
                format!("{} layers are past the limit of {MAX_LAYERS}", self.hidden.len());
            return Err(Invalid::new("hidden", problem));
        }
        if self.hidden.contains(&0) {
            return Err(Invalid::new(
                "hidden",
                "a layer needs at least 1 unit; [] is a linear scorer",
            ));
        }
        for &units in &self.hidden {
            Invalid::unless_in("hidden", units, 1..=MAX_UNITS)?;
        }
        let weights = self.weight_count(rules);
        if weights > MAX_WEIGHTS {
            let problem = format!("{weights} weights are past the limit of {MAX_WEIGHTS}");
            return Err(Invalid::new("hidden", problem));
        }
        Invalid::unless_in("lookahead", self.lookahead, 0..=1)
    }

    pub fn architecture(&self, rules: &Rules) -> Architecture<'_> {
        let inputs = self.features.iter().map(|feature| feature.len(rules.width)).sum();
        Architecture { inputs, hidden: &self.hidden, activation: self.activation, skip: self.skip }
    }

    pub fn input_names(&self, rules: &Rules) -> Vec<String> {
        self.features.iter().flat_map(|feature| feature.input_names(rules.width)).collect()
    }

    pub fn weight_count(&self, rules: &Rules) -> usize {
        self.architecture(rules).weight_count()
    }

    /// The weights of each layer, and last those of the linear path.
    pub fn layers(&self, rules: &Rules) -> Vec<Range<usize>> {
        let architecture = self.architecture(rules);
        let layers = architecture.layers().into_iter().map(|layer| layer.weights);
        layers.chain([architecture.linear_path()]).filter(|weights| !weights.is_empty()).collect()
    }

    /// The weights of each unit, and then those of each feature on the linear path.
    pub fn groups(&self, rules: &Rules) -> Vec<Range<usize>> {
        let architecture = self.architecture(rules);
        let mut groups = Vec::new();
        for layer in architecture.layers() {
            let size = layer.inputs + 1;
            groups.extend(layer.weights.step_by(size).map(|start| start..start + size));
        }
        let path = architecture.linear_path();
        if !path.is_empty() {
            let features = Feature::layout(&self.features, rules.width);
            groups.extend(
                features.map(|(_, inputs)| path.start + inputs.start..path.start + inputs.end),
            );
        }
        groups
    }

    /// What a feature's values are divided by on their way to the scorer.
    pub fn scale(&self, feature: Feature) -> f32 {
        match self.inputs {
            Inputs::Raw => 1.0,
            Inputs::Scaled => feature.typical_size().into(),
        }
    }
}

/// The player in a few words, to stand beside a figure.
impl fmt::Display for PlayerSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: Vec<_> = self.hidden.iter().map(usize::to_string).collect();
        let scorer = match sizes.as_slice() {
            [] => "linear".to_owned(),
            sizes => format!("network with {} hidden units", sizes.join("+")),
        };
        let lookahead = if self.lookahead == 0 { "no lookahead" } else { "one-piece lookahead" };
        let plural = if self.features.len() == 1 { "" } else { "s" };
        write!(f, "{scorer}, {} feature{plural}, {lookahead}", self.features.len())
    }
}
