//! The weights that learning starts from.

use crate::{
    game::{Board, Piece, Position},
    player::Model,
    random::{self, Stream},
    scorer::Transposed,
};

/// The value that every board starts at, and that of a player's favourite first move.
const FIRST_VALUE: f32 = 1.0;
/// About how many entries of the pattern tables are active at once.
const ACTIVE_ENTRIES: usize = 32;

/// The weights to start from, and whether they are values already.
///
/// Any other player keeps its moves, but its scores are brought to the size of values. Units
/// without weights get random ones, since no gradient would ever reach them.
pub(super) fn first_weights(start: &Model, cap: f64, stream: &mut Stream) -> (Transposed, bool) {
    let mut weights = Transposed::of(&start.scorer);
    let position = Position::new(&start.game, Board::empty(&start.game), Piece::S);
    let scores: Vec<f32> =
        start.explain_position(&position, None).placements.iter().map(|it| it.score).collect();
    let [worst, best] =
        [f32::min, f32::max].map(|pick| scores.iter().copied().reduce(pick).unwrap_or(0.0));
    let are_values = worst > 0.0 && f64::from(best) <= cap;
    if !are_values {
        let factor = 1.0 / (best - worst).max(1.0);
        rescale(&mut weights, factor, FIRST_VALUE - factor * best);
    }

    let tables = if start.player.has_tables() { ACTIVE_ENTRIES } else { 0 };
    let dense: Vec<_> = start.player.dense_inputs(&start.game).iter().map(|it| it.place).collect();
    let ti = super::knob("TI", 1.0) as f64;
    let is_blank = start.weights().iter().all(|&weight| weight == 0.0);
    // The output unit of a player that has weights must stay as it is, or its moves would change.
    let layers = weights.layers.len().saturating_sub(usize::from(!is_blank));
    for (index, layer) in weights.layers[..layers].iter_mut().enumerate() {
        let active = if index == 0 {
            start.player.layout(&start.game).dense + tables
        } else {
            layer.bias() - 1
        };
        let size = 1.0 / (active as f64).sqrt();
        for unit in 0..layer.units {
            if (1..layer.bias()).all(|place| layer.weight(place, unit) == 0.0) {
                for place in 1..layer.bias() {
                    *layer.weight_mut(place, unit) =
                        (size * (if index == 0 && !dense.contains(&place) { ti } else { 1.0 }) * (2.0 * random::unit(stream) - 1.0)) as f32;
                }
            }
        }
    }
    (weights, are_values)
}

/// Multiplies every score by `factor`, and then adds `shift`.
fn rescale(weights: &mut Transposed, factor: f32, shift: f32) {
    weights.linear.iter_mut().for_each(|weight| *weight *= factor);
    if let Some(output) = weights.layers.last_mut() {
        (1..=output.bias()).for_each(|place| *output.weight_mut(place, 0) *= factor);
        *output.weight_mut(output.bias(), 0) += shift;
    } else if let Some(bias) = weights.linear.last_mut() {
        *bias += shift;
    }
}
