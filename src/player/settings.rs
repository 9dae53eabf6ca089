//! A player without its weights: the `[player]` table of an experiment or model.

use std::{collections::BTreeMap, fmt, num::NonZeroU16};

use serde::{Deserialize, Serialize};

use super::{
    Inputs, LookaheadValue, Output,
    meaning::Meaning,
    strategy::{Network, Preview, Strategy, Unseen},
};
use crate::{
    error::Invalid,
    features::{Feature, Measured},
    game::{MAX_PREVIEWS, Rules},
    scorer::{Activation, ScorerSettings, check_topology},
};

const MAX_LAYERS: usize = 16;
const MAX_UNITS: usize = 4096;
const MAX_SHARED_UNITS: u16 = 256;
const MAX_SEARCH: u8 = 4;
const MAX_BEAM: u8 = 64;
const MAX_SHORTLIST: u16 = 64;
/// A move is not interrupted, and this many take about a second.
const MAX_POSITIONS: u64 = 250_000;

/// What a player sees, how it scores that, and how far it looks.
///
/// ```
/// use evomino::{PlayerSettings, Rules};
///
/// // The default has five features and four hidden units.
/// let mut player = PlayerSettings::default();
/// assert_eq!(player.weight_count(&Rules::default()), 29);
/// player.hidden = vec![];
/// assert_eq!(player.weight_count(&Rules::default()), 5);
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PlayerSettings {
    /// What is measured of each placement, in the order of the scorer's inputs.
    pub features: Vec<Feature>,
    /// Whether the board is measured before or after full rows are cleared.
    pub measured: Measured,
    /// How feature values reach the scorer.
    pub inputs: Inputs,
    /// The size of each hidden layer. With none, the scorer is linear.
    pub hidden: Vec<usize>,
    /// A network of any wiring, in place of layers: each unit as the list of its sources. The inputs
    /// are numbered from 0, and the units after them. The last unit gives the score.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub graph: Vec<Vec<usize>>,
    /// Hidden units that look at one column at a time, with the same weights for all. Their outputs
    /// are added to the score.
    #[serde(skip_serializing_if = "is_zero")]
    pub column_units: u16,
    /// The same for the rows of the stack.
    #[serde(skip_serializing_if = "is_zero")]
    pub row_units: u16,
    /// How many moves of each piece may be chosen: those that the linear player `dt-10` likes best.
    /// 0 is all. A short list makes a large network much quicker.
    #[serde(skip_serializing_if = "is_zero")]
    pub shortlist: u16,
    /// What a hidden unit does to its sum.
    pub activation: Activation,
    /// Adds a linear path from the inputs to a network's output.
    pub skip: bool,
    /// Rounds the first layer of a network with tables to whole numbers of 16 bits, which makes it
    /// quicker and its file smaller. Learning updates full weights, and plays with rounded ones.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub quantised: bool,
    /// How many pieces of the queue are placed after the one in hand, up to [`Rules::previews`]. With
    /// 1 every pair of moves is tried, and with more the best `beam` positions at each depth.
    pub lookahead: u8,
    /// Whether the network has an output for each piece that may be next. It then uses the preview
    /// without placing it, and needs no lookahead.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub preview: bool,
    /// What a placement is worth with lookahead.
    pub lookahead_value: LookaheadValue,
    /// Whether a move that ends the game is played only when every move does.
    pub avoid_fatal: bool,
    /// How many unseen pieces to look past, by expectimax.
    pub search: u8,
    /// How many of the best moves that search follows at each step, and how many positions a
    /// lookahead past 1 keeps.
    pub beam: u8,
    /// What a score means.
    pub output: Output,
    /// Features of your own, each with its formula. One is used if `features` has its
    /// [name](Feature::Formula).
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub formulas: BTreeMap<String, String>,
    /// A scorer of your own, in place of a network.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scorer: Option<ScorerSettings>,
}

fn is_zero(count: &u16) -> bool {
    *count == 0
}

impl Default for PlayerSettings {
    fn default() -> Self {
        use Feature::{Bumpiness, Holes, LinesCleared, MaxHeight, MinHeight};
        Self {
            features: vec![Bumpiness, LinesCleared, MaxHeight, MinHeight, Holes],
            measured: Measured::AfterClear,
            inputs: Inputs::Raw,
            hidden: vec![4],
            graph: Vec::new(),
            column_units: 0,
            row_units: 0,
            shortlist: 0,
            activation: Activation::Relu,
            skip: false,
            quantised: false,
            lookahead: 1,
            preview: false,
            lookahead_value: LookaheadValue::Summed,
            avoid_fatal: true,
            search: 0,
            beam: 3,
            output: Output::Preference,
            formulas: BTreeMap::new(),
            scorer: None,
        }
    }
}

impl PlayerSettings {
    pub(super) const MAX_WEIGHTS: usize = 1_000_000;

    /// Checks the settings, and gives their [strategy](Self::strategy).
    pub(crate) fn resolve(&self, rules: &Rules) -> Result<Strategy, Invalid> {
        self.check(rules).map(|()| self.strategy())
    }

    /// What the engine plays by. A key that has no effect leaves no trace there.
    pub(crate) fn strategy(&self) -> Strategy {
        let Self { measured, inputs, avoid_fatal, search, beam, .. } = *self;
        let preview = match (self.preview, self.lookahead) {
            (true, _) => Preview::Read,
            (false, 0) => Preview::Ignored,
            (false, 1) => Preview::Placed,
            (false, pieces) => Preview::Beam { pieces, width: beam },
        };
        let unseen = (search > 0).then_some(Unseen { pieces: search, beam });
        let combines_scores = self.lookahead > 0 || unseen.is_some();
        let counted = if combines_scores { self.lookahead_value } else { LookaheadValue::Summed };
        let formulas = self.features.iter().filter_map(|&feature| self.formula_text(feature));
        Strategy {
            features: self.features.clone(),
            formulas: formulas.map(String::from).collect(),
            measured,
            inputs,
            network: self.network(),
            meaning: Meaning::of(self.output, counted),
            preview,
            unseen,
            shortlist: NonZeroU16::new(self.shortlist),
            avoid_fatal,
            quantised: self.quantised && self.has_tables() && !self.hidden.is_empty(),
        }
    }

    fn network(&self) -> Network {
        let (hidden, activation) = (self.hidden.clone(), self.activation);
        let Self { column_units, row_units, .. } = *self;
        if let Some(own) = &self.scorer {
            Network::Own(own.clone())
        } else if !self.graph.is_empty() {
            Network::Graph { units: self.graph.clone(), activation }
        } else if hidden.is_empty() && !self.has_shared_units() {
            Network::Linear
        } else if self.preview {
            Network::PerPiece { hidden, activation }
        } else {
            Network::Layers {
                skip: self.skip && !hidden.is_empty(),
                hidden,
                column_units,
                row_units,
                activation,
            }
        }
    }

    pub(crate) fn check(&self, rules: &Rules) -> Result<(), Invalid> {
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
        self.check_formulas()?;
        self.check_own_scorer()?;
        Invalid::unless_in("column_units", self.column_units, 0..=MAX_SHARED_UNITS)?;
        Invalid::unless_in("row_units", self.row_units, 0..=MAX_SHARED_UNITS)?;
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
        self.check_graph(rules).map_err(|problem| Invalid::new("graph", problem))?;
        let weights = self.weight_count(rules);
        if weights > Self::MAX_WEIGHTS {
            let problem = format!("{weights} weights are past the limit of {}", Self::MAX_WEIGHTS);
            return Err(Invalid::new(
                if self.graph.is_empty() { "hidden" } else { "graph" },
                problem,
            ));
        }
        Invalid::unless_in("shortlist", self.shortlist, 0..=MAX_SHORTLIST)?;
        self.check_sight(rules)
    }

    /// Checks how far the player looks.
    pub(super) fn check_sight(&self, rules: &Rules) -> Result<(), Invalid> {
        Invalid::unless_in("lookahead", self.lookahead, 0..=MAX_PREVIEWS)?;
        if self.lookahead > rules.previews {
            let (lookahead, previews) = (self.lookahead, rules.previews);
            let problem = format!(
                "{lookahead} pieces cannot be placed while `game.previews` is {previews}; raise that, or lower this"
            );
            return Err(Invalid::new("lookahead", problem));
        }
        let is_layered = !self.hidden.is_empty() && !self.skip && !self.has_shared_units();
        if self.preview && (!is_layered || self.lookahead > 0) {
            let problem = "it needs `hidden` layers and `lookahead` = 0, and has no skip path and no \
                           column or row units";
            return Err(Invalid::new("preview", problem));
        }
        if self.preview && rules.hold {
            let problem = "it has an output for each next piece, which `game.hold` can change";
            return Err(Invalid::new("preview", problem));
        }
        if self.lookahead > 1 {
            if self.search > 0 || rules.parts().movement.slow_controller().is_some() {
                let problem = "past 1 it is a beam search, which takes no `search` and no `game.reaction_frames`";
                return Err(Invalid::new("lookahead", problem));
            }
            return Invalid::unless_in("beam", self.beam, 1..=u8::MAX);
        }
        Invalid::unless_in("search", self.search, 0..=MAX_SEARCH)?;
        Invalid::unless_in("beam", self.beam, 1..=MAX_BEAM)?;
        let beam = u64::from(self.beam);
        let positions = (7 * beam).pow(self.search.into()) * beam.pow(self.lookahead.into());
        if positions > MAX_POSITIONS {
            let problem = format!(
                "a move would search {positions} positions, past the limit of {MAX_POSITIONS}; \
                 lower this or `search`"
            );
            return Err(Invalid::new("beam", problem));
        }
        Ok(())
    }

    fn check_graph(&self, rules: &Rules) -> Result<(), String> {
        match self.graph.len() {
            0 => Ok(()),
            _ if !self.hidden.is_empty() => {
                Err("it takes the place of layers, so `hidden` must be []".into())
            }
            _ if self.has_tables() => {
                Err("a graph has a link for each input, and so takes no tables".into())
            }
            _ if self.has_shared_units() => Err("a graph has no column or row units".into()),
            1..=MAX_UNITS => {
                check_topology(&self.graph, self.strategy().architecture(rules).inputs)
            }
            units => Err(format!("{units} units are past the limit of {MAX_UNITS}")),
        }
    }

    /// "linear", or the kind and size of the network.
    pub(crate) fn shape(&self) -> String {
        if let Some(ScorerSettings { name, weight_count, .. }) = &self.scorer {
            return format!("scorer {name} with {weight_count} weights");
        }
        let sizes: Vec<_> = self.hidden.iter().map(usize::to_string).collect();
        let shared = format!("{} column and {} row units", self.column_units, self.row_units);
        match (self.graph.len(), sizes.as_slice()) {
            (0, []) if self.has_shared_units() => format!("network with {shared}"),
            (0, sizes) if self.has_shared_units() => {
                format!("network with {} hidden, {shared}", sizes.join("+"))
            }
            (0, []) => "linear".to_owned(),
            (0, sizes) => format!("network with {} hidden units", sizes.join("+")),
            (units, _) => {
                let links: usize = self.graph.iter().map(Vec::len).sum();
                let plural = |count| if count == 1 { "" } else { "s" };
                format!(
                    "graph with {} hidden unit{} and {links} link{}",
                    units - 1,
                    plural(units - 1),
                    plural(links)
                )
            }
        }
    }

    /// Whether this is a column network.
    pub(crate) fn has_shared_units(&self) -> bool {
        self.column_units > 0 || self.row_units > 0
    }

    /// How many weights a model of this player needs under `rules`. An absurd size gives `usize::MAX`.
    pub fn weight_count(&self, rules: &Rules) -> usize {
        self.strategy().storage(rules).weight_count()
    }

    pub(crate) fn has_tables(&self) -> bool {
        self.features.iter().any(|feature| feature.is_table())
    }
}

/// The player in a few words, to stand beside a figure.
impl fmt::Display for PlayerSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scorer = self.shape();
        let lookahead = match (self.lookahead, self.preview) {
            (0, false) => "no lookahead".into(),
            (0, true) => "an output for each next piece".into(),
            (1, _) => "one-piece lookahead".into(),
            (pieces, _) => format!("{pieces}-piece lookahead with a beam of {}", self.beam),
        };
        let plural = if self.features.len() == 1 { "" } else { "s" };
        write!(f, "{scorer}, {} feature{plural}, {lookahead}", self.features.len())?;
        if self.shortlist > 0 {
            write!(f, ", a shortlist of {}", self.shortlist)?;
        }
        match self.search {
            0 => Ok(()),
            1 => write!(f, ", search past 1 unseen piece with a beam of {}", self.beam),
            pieces => {
                write!(f, ", search past {pieces} unseen pieces with a beam of {}", self.beam)
            }
        }
    }
}
