//! A model at play, and the reasons for its moves.

use super::wiring::{Link, Wiring};
use crate::{
    game::{Game, Key, Move},
    player::{Model, Player, Reasoner, Reasons, Setback},
};

/// No screen lists more moves, and the keys of each take a search.
const MOST_CHOICES: usize = 6;

pub(crate) struct Inspector {
    model: Model,
    player: Player,
    /// Made when it is first needed.
    reasoner: Option<Reasoner>,
}

/// One decision.
pub(crate) struct Decision {
    /// The move that is played, then the best few others.
    pub moves: Vec<Choice>,
    /// The features of the move that is played, before any scaling.
    pub features: Vec<f32>,
    /// For that move: the scorer's inputs, each hidden layer's outputs, and the score.
    pub activations: Vec<Vec<f32>>,
    /// The weights that this move met.
    pub wiring: Wiring,
}

pub(crate) struct Choice {
    pub made: Move,
    pub keys: Vec<Key>,
    pub score: f32,
    /// The score, with lookahead taken in.
    pub value: f32,
    pub setback: Option<Setback>,
}

impl Inspector {
    pub fn new(model: &Model) -> Self {
        Self { model: model.clone(), player: Player::new(model), reasoner: None }
    }

    /// The move alone, at full speed.
    pub fn choose(&mut self, game: &Game) -> Move {
        self.player.choose_unchecked(game)
    }

    /// Why the same move beats the runners-up, for so many `moves` in all.
    pub fn reasons(&mut self, game: &Game, moves: usize) -> Reasons {
        let explanation = self.player.explain_position(game.position());
        let mut best = explanation.ranked();
        best.truncate(moves);
        self.reasoner.get_or_insert_with(|| Reasoner::new(&self.model)).compare(&explanation, &best)
    }

    /// The same move, with all that goes on in the scorer.
    pub fn decide(&mut self, game: &Game) -> Decision {
        let explanation = self.player.explain_position(game.position());
        let ranked = explanation.ranked();
        let moves = ranked.iter().take(MOST_CHOICES).map(|each| Choice {
            made: each.made,
            keys: each.made.keys(game.ruleset(), game.position()),
            score: each.score,
            value: each.value,
            setback: each.setback(ranked[0]),
        });

        // A table is drawn as one input: the count of its active entries, with their mean weights.
        let (mut mixes, mut names, mut features, mut inputs) = (vec![], vec![], vec![], vec![]);
        let layout = self.model.strategy.layout(&self.model.game);
        for (place, (feature, values)) in layout.places.iter().zip(&ranked[0].features) {
            if feature.is_table() {
                let count = values.len() as f32;
                let share = |&entry: &f64| (place.inputs.start + entry as usize, 1.0 / count);
                mixes.push(values.iter().map(share).collect());
                names.push(feature.name().into());
                features.push(count);
                inputs.push(count);
            } else {
                mixes.extend(place.inputs.clone().map(|input| vec![(input, 1.0)]));
                names.extend(feature.input_names(&self.model.game));
                features.extend(values.iter().map(|&value| value as f32));
                inputs.extend(&ranked[0].inputs[place.inputs.clone()]);
            }
        }
        // So is a unit of a column network: its outputs at all its sites, summed.
        let drawn = self.model.drawn_scorer();
        let pooled = drawn.pooled(&ranked[0].inputs);
        names.extend(self.model.strategy.shared_unit_names(&self.model.game));
        features.extend(&pooled);
        inputs.extend(pooled);
        let scorer = drawn.with_inputs(&mixes);
        Decision {
            moves: moves.collect(),
            features,
            activations: [vec![inputs.clone()], scorer.activations(&inputs)].concat(),
            wiring: Wiring::of(&scorer, names, ranked[0].inputs.len()),
        }
    }
}

impl Decision {
    pub fn choice(&self) -> &Choice {
        &self.moves[0]
    }

    /// The links into layer `depth`.
    pub fn links(&self, depth: usize) -> impl Iterator<Item = Link> {
        self.wiring.links(&self.activations, depth)
    }

    pub fn score(&self) -> f32 {
        self.activations[self.activations.len() - 1][0]
    }
}
