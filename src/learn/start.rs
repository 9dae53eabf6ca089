//! The weights that learning starts from, and that a dead unit starts again from.

use crate::{
    game::{Board, Piece, Position},
    player::{ExplainedMove, Model, Output, Player, worth_of_attack},
    random::{self, Stream},
    scorer::{Matrix, Transposed},
};

/// The value that every board starts at, and that of a player's favourite first move.
const FIRST_VALUE: f32 = 1.0;
/// The same for a cost, which is then about 20 lines.
const FIRST_LOG_COST: f32 = -3.0;
/// About how many entries of the pattern tables are active at once.
const ACTIVE_ENTRIES: usize = 32;
/// A table's weights start at this share of the others' size. A rare entry keeps its first weights
/// for long, and they are noise.
const ENTRY_SHARE: f64 = 0.1;

/// A mean squared gradient starts at this, about the size that it will have.
pub(super) const FIRST_SQUARE: f32 = 1e-4;
/// That of a unit's bias falls to this once the unit has been off for some 7,000 samples.
const DEAD_SQUARE: f32 = 1e-10;

/// About half of all random ReLU units are off on every board. A hidden layer narrower than this
/// has none to spare, so a bias turns its units on.
const NARROW: usize = 8;

/// The weights to start from, and whether they are values already.
///
/// Any other player keeps its moves, but its scores are brought to the size of values. Units
/// without weights get random ones, since no gradient would ever reach them.
pub(super) fn first_weights(start: &Model, cap: f64, stream: &mut Stream) -> (Transposed, bool) {
    let mut weights = Transposed::of(&start.scorer);
    let position = Position::new(
        &start.game.parts(),
        Board::empty(start.game.width, start.game.height),
        Piece::S,
    );
    let is_priced = start.strategy.meaning.is_priced();
    let output = |each: &ExplainedMove| {
        if is_priced { start.scorer.scores(&each.inputs)[0] } else { each.score }
    };
    let scores: Vec<f32> =
        Player::new(start).explain_position(&position).placements.iter().map(output).collect();
    let [worst, best] =
        [f32::min, f32::max].map(|pick| scores.iter().copied().reduce(pick).unwrap_or(0.0));
    let is_in_range = worst > 0.0 && f64::from(best) <= cap;
    let (are_values, first) = match start.player.output {
        Output::LostPoints => (best < 0.0 && f64::from(worst) >= -cap, FIRST_LOG_COST),
        Output::Attack => (is_in_range, worth_of_attack(0).forever()),
        _ => (is_in_range, FIRST_VALUE),
    };
    if !are_values {
        let factor = 1.0 / (best - worst).max(1.0);
        rescale(&mut weights, factor, first - factor * best);
    }

    let is_blank = start.weights().iter().all(|&weight| weight == 0.0);
    // The output unit of a player that has weights must stay as it is, or its moves would change.
    for depth in 0..weights.layers.len().saturating_sub(usize::from(!is_blank)) {
        let layer = &mut weights.layers[depth];
        for unit in 0..layer.units {
            if (1..layer.bias()).all(|place| layer.weight(place, unit) == 0.0) {
                draw_unit(start, layer, depth, unit, stream);
            }
        }
    }
    let (shared, own) = &mut weights.shared;
    for unit in shared.units() {
        let own = &mut own[unit.weights];
        if own.iter().all(|&weight| weight == 0.0) {
            own.fill_with(|| (random::unit(stream) - 0.5) as f32);
        }
    }
    (weights, are_values)
}

/// Gives each hidden unit that no gradient reaches any more a fresh start, as in ReDo (Sokar et al.,
/// 2023). Its outgoing weights start from zero, so no score changes.
pub(super) fn recycle_dead_units(
    model: &Model,
    weights: &mut Transposed,
    squares: &mut Transposed,
    stream: &mut Stream,
) {
    for depth in 0..model.player.hidden.len() {
        let bias = weights.layers[depth].bias();
        for unit in 0..weights.layers[depth].units {
            if squares.layers[depth].weight(bias, unit) < DEAD_SQUARE {
                draw_unit(model, &mut weights.layers[depth], depth, unit, stream);
                for place in 1..=bias {
                    *squares.layers[depth].weight_mut(place, unit) = FIRST_SQUARE;
                }
                for next in 0..weights.layers[depth + 1].units {
                    *weights.layers[depth + 1].weight_mut(unit + 1, next) = 0.0;
                    *squares.layers[depth + 1].weight_mut(unit + 1, next) = FIRST_SQUARE;
                }
            }
        }
    }
}

/// Gives a unit random weights. The output unit keeps its bias.
fn draw_unit(model: &Model, layer: &mut Matrix, depth: usize, unit: usize, stream: &mut Stream) {
    let mut sizes = vec![1.0 / ((layer.bias() - 1) as f64).sqrt(); layer.bias()];
    if depth == 0 {
        let tables = if model.player.has_tables() { ACTIVE_ENTRIES } else { 0 };
        let dense = model.strategy.feed(&model.game).dense;
        let size = 1.0 / ((dense.len() + tables) as f64).sqrt();
        sizes.fill(ENTRY_SHARE * size);
        dense.iter().for_each(|input| sizes[input.place] = size);
    }
    for (place, size) in sizes.iter().enumerate().skip(1) {
        *layer.weight_mut(place, unit) = (size * (2.0 * random::unit(stream) - 1.0)) as f32;
    }
    if depth < model.player.hidden.len() {
        *layer.weight_mut(layer.bias(), unit) = f32::from(layer.units < NARROW);
    }
}

/// Multiplies every score by `factor`, and then adds `shift`.
fn rescale(weights: &mut Transposed, factor: f32, shift: f32) {
    weights.linear.iter_mut().for_each(|weight| *weight *= factor);
    let (shared, own) = &mut weights.shared;
    own[..shared.unit_count()].iter_mut().for_each(|output| *output *= factor);
    if let Some(output) = weights.layers.last_mut() {
        for unit in 0..output.units {
            (1..=output.bias()).for_each(|place| *output.weight_mut(place, unit) *= factor);
            *output.weight_mut(output.bias(), unit) += shift;
        }
    } else if let Some(bias) = weights.linear.last_mut() {
        *bias += shift;
    }
}
