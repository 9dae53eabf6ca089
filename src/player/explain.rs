//! Why a move was chosen: every placement with its features, score and value.

use serde::{Serialize, Serializer};

use super::{Model, Player};
use crate::{
    features::Feature,
    game::{Move, Piece, Position},
};

/// Every placement of a piece, in the order that breaks ties.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Explanation {
    pub placements: Vec<Explained>,
    /// The index of the one that is played.
    pub chosen: usize,
}

impl Explanation {
    /// The one that is played, and then the others from best to worst.
    pub fn ranked(&self) -> Vec<&Explained> {
        let mut others: Vec<_> = self.placements.iter().collect();
        let chosen = others.remove(self.chosen);
        others.sort_by(|a, b| a.fatal.cmp(&b.fatal).then(b.value.total_cmp(&a.value)));
        others.insert(0, chosen);
        others
    }
}

/// One placement, as the player sees it.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Explained {
    #[serde(skip)]
    pub made: Move,
    /// As (x, y), with y = 0 the floor. A skip has none.
    pub cells: Vec<(u8, u8)>,
    pub fatal: bool,
    /// The player's features in order, each with its values. Only a list has more than one.
    #[serde(serialize_with = "by_name")]
    pub features: Vec<(Feature, Vec<f64>)>,
    /// The scorer's output.
    pub score: f32,
    /// The score, with lookahead taken in.
    pub value: f32,
}

fn by_name<S: Serializer>(
    features: &[(Feature, Vec<f64>)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    use serde_json::Value;
    let number =
        |&value: &f64| if value.fract() == 0.0 { Value::from(value as i64) } else { value.into() };
    serializer.collect_map(features.iter().map(|(feature, values)| match values.as_slice() {
        [value] => (feature, number(value)),
        values => (feature, values.iter().map(number).collect()),
    }))
}

impl Model {
    /// Weighs every move of a position. Without `next`, there is no lookahead.
    pub(crate) fn explain(&self, position: &Position, next: Option<Piece>) -> Explanation {
        self.explain_with(Player::new(self), position, next)
    }

    pub(super) fn explain_with(
        &self,
        mut player: Player,
        position: &Position,
        next: Option<Piece>,
    ) -> Explanation {
        let inputs = player.kernel.inputs(position);
        let chosen = player.weigh(position, next);
        let width = self.game.width;
        let placements = player.candidates().iter().zip(inputs).map(|(candidate, inputs)| {
            let features = Feature::layout(&self.player.features, width).map(|(feature, range)| {
                let value = |&input| f64::from(input) / f64::from(feature.denominator(width));
                (feature, inputs[range].iter().map(value).collect())
            });
            Explained {
                made: candidate.made,
                cells: candidate.made.placement().map_or(Vec::new(), |at| at.cells().into()),
                fatal: candidate.fatal,
                features: features.collect(),
                score: candidate.score,
                value: candidate.value,
            }
        });
        Explanation { placements: placements.collect(), chosen }
    }

    /// What the scorer holds for a placement: its inputs, each hidden layer's outputs, and the score.
    pub(crate) fn activations(&self, placement: &Explained) -> Vec<Vec<f32>> {
        let inputs = placement.features.iter().flat_map(|(feature, values)| {
            values.iter().map(|&value| value as f32 / self.player.scale(*feature))
        });
        let inputs: Vec<_> = inputs.collect();
        let layers = self.player.architecture(&self.game).activations(&self.weights, &inputs);
        [vec![inputs], layers].concat()
    }
}
