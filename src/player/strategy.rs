//! A player as the engine runs it: what its settings come to, holding only what acts.

use std::num::NonZeroU16;

use super::{Inputs, meaning::Meaning};
use crate::{
    features::{Feature, Measured, SITES},
    game::{Piece, Rules},
    scorer::{Activation, Architecture, Shared, Sharing},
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
}

/// The shape of the scorer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Network {
    Linear,
    /// Hidden layers, column and row units, or both.
    Layers {
        hidden: Vec<usize>,
        skip: bool,
        shared_units: [u16; 2],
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
}

/// What a player does with the next piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Preview {
    Ignored,
    /// Lookahead: it tries every move of that piece too.
    Placed,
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

impl Strategy {
    /// Whether a move takes more than scoring the placements of the piece in hand.
    pub fn looks_further(&self) -> bool {
        self.sees_preview() || self.unseen.is_some()
    }

    /// Whether the next piece has a say in a move.
    pub fn sees_preview(&self) -> bool {
        self.preview != Preview::Ignored
    }

    /// How many scores each move has: one, or one for each piece.
    pub fn output_count(&self) -> usize {
        if matches!(self.network, Network::PerPiece { .. }) { Piece::ALL.len() } else { 1 }
    }

    /// Where the weights lie, on a board of this size.
    pub fn architecture(&self, rules: &Rules) -> Architecture<'_> {
        let inputs = self.features.iter().map(|feature| feature.input_count(rules)).sum();
        let linear = Architecture { outputs: self.output_count(), ..Architecture::linear(inputs) };
        match self.network {
            Network::Linear => linear,
            Network::Layers { ref hidden, skip, shared_units, activation } => {
                let sites = [rules.width, rules.height];
                let shared = Shared([0, 1].map(|kind| match shared_units[kind] {
                    0 => Sharing::default(),
                    units => Sharing {
                        units: units.into(),
                        inputs: SITES[kind].1.len(),
                        sites: sites[kind].into(),
                    },
                }));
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
