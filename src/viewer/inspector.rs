//! A model at play, and the reasons for its moves.

use crate::{
    game::{Game, Key, Move},
    player::{Model, Player},
};

pub(super) struct Inspector {
    model: Model,
    player: Player,
    wiring: Wiring,
}

/// One decision.
pub(super) struct Decision {
    /// The move that is played, then the others from best to worst.
    pub moves: Vec<Choice>,
    /// The features of the move that is played, before any scaling.
    pub features: Vec<f32>,
    /// For that move: the scorer's inputs, each hidden layer's outputs, and the score.
    pub activations: Vec<Vec<f32>>,
}

pub(super) struct Choice {
    pub made: Move,
    pub keys: Vec<Key>,
    pub score: f32,
    /// The score, with lookahead taken in.
    pub value: f32,
    pub fatal: bool,
}

impl Inspector {
    pub fn new(model: &Model) -> Self {
        Self { model: model.clone(), player: Player::new(model), wiring: Wiring::of(model) }
    }

    pub fn wiring(&self) -> &Wiring {
        &self.wiring
    }

    /// The move alone, at full speed.
    pub fn choose(&mut self, game: &Game) -> Move {
        self.player.choose_unchecked(game)
    }

    /// The same move, with its reasons.
    pub fn decide(&self, game: &Game) -> Decision {
        let explanation = self.model.explain_position(game.position(), Some(game.preview()));
        let ranked = explanation.ranked();
        let chosen = ranked[0];
        let moves = ranked.iter().map(|each| Choice {
            made: each.made,
            keys: each.made.keys(game.rules(), game.position()),
            score: each.score,
            value: each.value,
            fatal: each.fatal,
        });
        let features = chosen.features.iter().flat_map(|(_, values)| values);
        Decision {
            moves: moves.collect(),
            features: features.map(|&value| value as f32).collect(),
            activations: [
                vec![chosen.inputs.clone()],
                self.model.scorer.activations(&chosen.inputs),
            ]
            .concat(),
        }
    }
}

impl Decision {
    pub fn choice(&self) -> &Choice {
        &self.moves[0]
    }

    pub fn score(&self) -> f32 {
        self.activations[self.activations.len() - 1][0]
    }
}

/// A model's scorer as the screens draw it, with a linear one as a single unit.
pub(super) struct Wiring {
    pub input_names: Vec<String>,
    /// The last layer is the one unit that gives the score. A linear scorer has no other.
    pub layers: Vec<Vec<Unit>>,
    /// A network's direct path from the inputs to the score.
    pub skip: Option<Unit>,
}

pub(super) struct Unit {
    pub weights: Vec<f32>,
    pub bias: Option<f32>,
}

/// A weight at work, between units of neighbouring layers.
pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub weight: f32,
    /// The weight times the activation that it carries.
    pub flow: f32,
}

impl Wiring {
    fn of(model: &Model) -> Self {
        let unit = |weights: &[f32], bias| Unit { weights: weights.to_vec(), bias };
        let layers =
            model.scorer.layers().into_iter().map(|layer| {
                layer.units().map(|each| unit(each.weights, Some(each.bias))).collect()
            });
        let mut layers: Vec<Vec<_>> = layers.collect();
        let linear = model.scorer.linear_path();
        let mut skip = (!linear.is_empty()).then(|| unit(linear, None));
        if layers.is_empty() {
            layers.push(skip.take().into_iter().collect());
        }
        Self { input_names: model.input_names(), layers, skip }
    }

    pub fn is_linear(&self) -> bool {
        self.layers.len() == 1
    }

    /// Such as `5-4-1`.
    pub fn shape(&self) -> String {
        let layers: String = self.layers.iter().map(|units| format!("-{}", units.len())).collect();
        let skip = if self.skip.is_some() { " + skip" } else { "" };
        format!("{}{layers}{skip}", self.input_names.len())
    }

    /// The links into layer `depth`.
    pub fn links(&self, decision: &Decision, depth: usize) -> impl Iterator<Item = Link> {
        self.layers[depth].iter().enumerate().flat_map(move |(to, unit)| {
            let inputs = unit.weights.iter().zip(&decision.activations[depth]).enumerate();
            inputs.map(move |(from, (&weight, input))| Link {
                from,
                to,
                weight,
                flow: weight * input,
            })
        })
    }
}
