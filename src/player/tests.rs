//! Random boards and players, and what the cell-by-cell reference makes of them.

mod features;
mod moves;
mod paths;
mod quantised;

use super::*;
use crate::{
    features::{
        Feature, Measured,
        reference::{Grid, Move},
    },
    game::{self, Board, Game, Piece, Position, Randomizer, Rules, TopOut},
    lanes::Level,
    random::{self, Stream, below},
};

pub(crate) fn pick<T: Copy>(stream: &mut Stream, choices: &[T]) -> T {
    choices[below(stream, choices.len())]
}

pub(crate) fn random_rules(stream: &mut Stream) -> Rules {
    let any_width = 4 + below(stream, 13) as u8;
    Rules {
        width: pick(stream, &[10, any_width, any_width]),
        height: 4 + below(stream, 25) as u8,
        top_out: pick(
            stream,
            &[TopOut::Overflow, TopOut::OverflowAfterClears, TopOut::BlockedSpawn],
        ),
        pieces: pick(stream, &[Randomizer::Uniform, Randomizer::Bag]),
        ..Rules::default()
    }
}

/// A stack of any height, from ragged to nearly solid, with a shaft so that rows can be cleared.
pub(crate) fn random_board(stream: &mut Stream, rules: &Rules) -> Board {
    let (width, height) = (usize::from(rules.width), usize::from(rules.height));
    let (base, relief) = (below(stream, height + 1), pick(stream, &[1, 2, 4, height]));
    let mut tops: Vec<_> = (0..width).map(|_| base + below(stream, relief)).collect();
    tops[below(stream, width)] = base.saturating_sub(below(stream, 6));
    let density = pick(stream, &[0.5, 0.9, 1.0]);
    let row = |y| {
        let cell = |&top: &usize| if y < top && random::unit(stream) < density { '#' } else { '.' };
        let mut row: Vec<_> = tops.iter().map(cell).collect();
        if !row.contains(&'.') {
            row[below(stream, width)] = '.';
        }
        row.into_iter().chain(['\n'])
    };
    Board::parse(&(0..height).rev().flat_map(row).collect::<String>(), rules).unwrap()
}

/// Weights in quarters, so that ties are common and sums exact.
pub(super) fn random_model(stream: &mut Stream, rules: Rules) -> Model {
    use Feature::*;
    let features =
        [LinesCleared, LandingHeight, Holes, Bumpiness, MaxHeight, ErodedCells, StepCounts];
    let tables =
        [&[][..], &[], &[HeightPatterns, HolePatterns], &[Cells, SurfacePatterns, RowPatterns]];
    let tables = pick(stream, &tables);
    let ordinary = usize::from(tables.is_empty()) + below(stream, features.len());
    let player = PlayerSettings {
        features: [tables, &features[..ordinary]].concat(),
        measured: pick(stream, &[Measured::AfterClear, Measured::BeforeClear]),
        inputs: pick(stream, &[Inputs::Raw, Inputs::Scaled]),
        hidden: pick(stream, &[&[][..], &[3], &[5, 2], &[17]]).to_vec(),
        skip: pick(stream, &[false, true]),
        lookahead: pick(stream, &[0, 1, 1]),
        lookahead_value: pick(stream, &[LookaheadValue::Summed, LookaheadValue::Last]),
        avoid_fatal: pick(stream, &[false, true, true]),
        ..Default::default()
    };
    with_random_weights(stream, rules, player)
}

pub(super) fn with_random_weights(
    stream: &mut Stream,
    rules: Rules,
    player: PlayerSettings,
) -> Model {
    let weights =
        (0..player.weight_count(&rules)).map(|_| below(stream, 9) as f32 / 4.0 - 1.0).collect();
    Model::new(rules, player, weights).unwrap()
}

fn reference_values(step: &Move, feature: Feature, measured: Measured) -> Vec<f64> {
    step.values(
        feature,
        if measured == Measured::AfterClear { &step.after_clear } else { &step.before_clear },
    )
}

pub(super) fn reference_score(model: &Model, step: &Move, earlier_lines: usize) -> f32 {
    let inputs = model.player.features.iter().flat_map(|&feature| {
        let extra = if feature == Feature::LinesCleared { earlier_lines as f64 } else { 0.0 };
        let mut values = reference_values(step, feature, model.player.measured);
        if feature.is_table() {
            let entries =
                std::mem::replace(&mut values, vec![0.0; feature.input_count(&model.game)]);
            entries.iter().for_each(|&entry| values[entry as usize] += 1.0);
        }
        values.into_iter().map(move |value| (value + extra) as f32 / model.strategy.scale(feature))
    });
    let inputs: Vec<_> = inputs.collect();
    model.scorer.activations(&inputs).pop().unwrap()[0]
}

/// The standing (higher is better) and value of a move, straight from the written rules.
pub(super) fn reference_rank(model: &Model, step: &Move, next: Piece) -> (u8, f32) {
    let PlayerSettings { lookahead, avoid_fatal, .. } = *model.player;
    let (score, last) = (reference_score(model, step, 0), !model.strategy.meaning.sums_scores());
    let value = |second: f32| if last { second } else { score + second };
    if lookahead == 0 || step.fatal {
        return (
            if step.fatal && avoid_fatal { 0 } else { 2 },
            if lookahead == 0 { score } else { value(score) },
        );
    }
    let earlier_lines = if last { step.full_rows.len() } else { 0 };
    let rank = |second: &Move| {
        (!(second.fatal && avoid_fatal), reference_score(model, second, earlier_lines))
    };
    let seconds = step.after_clear.drops(next, model.game.top_out);
    let (safe, best) = seconds.iter().map(rank).max_by(|a, b| a.partial_cmp(b).unwrap()).unwrap();
    let blocked = model.game.top_out == TopOut::BlockedSpawn && step.after_clear.blocks(next);
    (if safe && !(blocked && avoid_fatal) { 2 } else { 1 }, value(best))
}
