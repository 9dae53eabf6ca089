//! Why a move was chosen: every placement with its features, score and value.

use serde::{Serialize, Serializer};

use super::{Model, Player};
use crate::{
    features::{Feature, Position},
    game::{Board, Piece, Placement},
};

/// Every placement of a piece, in the order that breaks ties.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Explanation {
    pub placements: Vec<Explained>,
    /// The index of the one that is played.
    pub chosen: usize,
}

/// One placement, as the player sees it.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Explained {
    #[serde(skip)]
    pub placement: Placement,
    /// As (x, y), with y = 0 the floor.
    pub cells: [(u8, u8); 4],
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
    /// Weighs every placement of `piece`. Without `next`, there is no lookahead.
    pub(crate) fn explain(&self, board: &Board, piece: Piece, next: Option<Piece>) -> Explanation {
        self.explain_with(Player::new(self), board, piece, next)
    }

    pub(super) fn explain_with(
        &self,
        mut player: Player,
        board: &Board,
        piece: Piece,
        next: Option<Piece>,
    ) -> Explanation {
        let inputs = player.kernel.inputs(&Position { board: *board, piece, earlier_lines: 0 });
        let chosen = player.weigh(board, piece, next);
        let width = self.game.width;
        let placements = player.candidates().iter().zip(inputs).map(|(candidate, inputs)| {
            let features = Feature::layout(&self.player.features, width).map(|(feature, range)| {
                let value = |&input| f64::from(input) / f64::from(feature.denominator(width));
                (feature, inputs[range].iter().map(value).collect())
            });
            Explained {
                placement: candidate.placement,
                cells: candidate.placement.cells(),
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
