//! A player as the engine runs it: what its settings come to, holding only what acts.

use std::num::NonZeroU16;

use super::{Inputs, meaning::Meaning};
use crate::{
    features::{Feature, Measured, SITES, SiteInput},
    game::{MAX_PREVIEWS, Piece, Rules},
    scorer::{Activation, Architecture, Scorer, ScorerSettings, Shared, Sharing},
};

/// What [`PlayerSettings`](super::PlayerSettings) come to. With equal weights, equal strategies make
/// the same moves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Strategy {
    pub features: Vec<Feature>,
    /// The texts of those features that are formulas, in their order.
    pub formulas: Vec<String>,
    pub measured: Measured,
    pub inputs: Inputs,
    pub network: Network,
    pub meaning: Meaning,
    pub preview: Preview,
    pub unseen: Option<Unseen>,
    pub shortlist: Option<NonZeroU16>,
    pub avoid_fatal: bool,
    pub quantised: bool,
}

/// The shape of the scorer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Network {
    Linear,
    /// Hidden layers, column and row units, or both.
    Layers {
        hidden: Vec<usize>,
        skip: bool,
        column_units: u16,
        row_units: u16,
        activation: Activation,
    },
    /// Hidden layers, and an output for each piece that may be next.
    PerPiece {
        hidden: Vec<usize>,
        activation: Activation,
    },
    /// Each unit as the list of its sources.
    Graph {
        units: Vec<Vec<usize>>,
        activation: Activation,
    },
    /// The caller's, which is given the inputs of a linear one.
    Own(ScorerSettings),
}

/// What a player does with the pieces in sight.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Preview {
    Ignored,
    /// Lookahead: it tries every move of that piece too.
    Placed,
    /// It places several pieces of the queue, and keeps the best positions at each depth.
    Beam {
        pieces: u8,
        width: u8,
    },
    /// It reads that piece's output of a [`Network::PerPiece`].
    Read,
}

/// How a player searches past the pieces that it cannot see yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Unseen {
    /// At least one.
    pub pieces: u8,
    /// How many of the best moves are followed at each step.
    pub beam: u8,
}

impl Preview {
    /// How many previews it takes in.
    pub fn pieces(self) -> u8 {
        match self {
            Self::Ignored => 0,
            Self::Placed | Self::Read => 1,
            Self::Beam { pieces, .. } => pieces,
        }
    }
}

impl Strategy {
    /// Whether a move takes more than scoring the placements of the piece in hand.
    pub fn looks_further(&self) -> bool {
        self.preview != Preview::Ignored || self.unseen.is_some()
    }

    /// Whether the next piece has a say in a move.
    pub fn sees_preview(&self) -> bool {
        self.previews_seen() > 0
    }

    /// How many pieces of the queue have a say in a move, if the game shows so many.
    pub fn previews_seen(&self) -> u8 {
        let reads_queue = self.features.contains(&Feature::QueuePatterns);
        if reads_queue { MAX_PREVIEWS } else { self.preview.pieces() }
    }

    /// How many scores each move has: one, or one for each piece.
    pub fn output_count(&self) -> usize {
        if matches!(self.network, Network::PerPiece { .. }) { Piece::ALL.len() } else { 1 }
    }

    /// Whether the scorer is the caller's, and can take the moves of many games in one call.
    pub fn is_scored_in_step(&self) -> bool {
        matches!(self.network, Network::Own(_))
            && matches!(self.preview, Preview::Ignored | Preview::Placed)
            && self.unseen.is_none()
    }

    /// What takes the inputs of a scorer of the caller's, and makes nothing of them.
    pub fn blank_linear_scorer(&self, rules: &Rules) -> Scorer {
        let inputs = self.architecture(rules).inputs;
        Scorer::new(Architecture::linear(inputs), vec![0.0; inputs]).expect("the weights fit")
    }

    /// How a model keeps its weights. Those of a scorer of the caller's are one plain row.
    pub fn storage(&self, rules: &Rules) -> Architecture<'_> {
        match &self.network {
            Network::Own(own) => Architecture::linear(own.weight_count),
            _ => self.architecture(rules),
        }
    }

    /// Where the weights lie, on a board of this size.
    pub fn architecture(&self, rules: &Rules) -> Architecture<'_> {
        let inputs = self.features.iter().map(|feature| feature.input_count(rules)).sum();
        let linear = Architecture { outputs: self.output_count(), ..Architecture::linear(inputs) };
        match self.network {
            Network::Linear | Network::Own(_) => linear,
            Network::Layers { ref hidden, skip, column_units, row_units, activation } => {
                let sharing = |units: u16, inputs: &[SiteInput], sites: u8| match units {
                    0 => Sharing::default(),
                    _ => Sharing { units: units.into(), inputs: inputs.len(), sites: sites.into() },
                };
                let [(_, of_column), (_, of_row)] = SITES;
                let columns = sharing(column_units, of_column, rules.width);
                let shared = Shared([columns, sharing(row_units, of_row, rules.height)]);
                Architecture { hidden, skip, shared, activation, ..linear }
            }
            Network::PerPiece { ref hidden, activation } => {
                Architecture { hidden, activation, ..linear }
            }
            Network::Graph { ref units, activation } => {
                Architecture { graph: units, activation, ..linear }
            }
        }
    }
}
