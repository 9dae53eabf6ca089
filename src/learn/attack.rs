//! What is special to training games that learn to attack: they see a queue, and are attacked.

use crate::{
    game::{Position, Ruleset},
    player::{MeasuredMove, MoveScorer, Request},
    random::{self, Stream},
};

/// The rows that arrive with each piece in the games that are attacked hardest.
const HIGHEST_RATE: f64 = 0.6;
/// The rows of one attack are any of these, which is about what strong players send.
const ATTACKS: [u8; 8] = [1, 1, 2, 2, 3, 4, 5, 6];
const MEAN_ATTACK: f64 = 3.0;
/// Few games would otherwise be in their opening.
const MOVES_PER_RESTART: usize = 500;
/// Deep in a search, few pieces are left in sight. So in this share of the samples some are hidden.
const HIDDEN_SHARE: f64 = 0.6;

/// How hard the game with this index is attacked. One in four is left in peace.
pub(super) fn pressure(game: u32) -> f64 {
    f64::from(game % 4) / 3.0
}

/// The garbage that begins to wait before a move.
pub(super) fn incoming_rows(pressure: f64, stream: &mut Stream) -> u8 {
    let is_attacked = random::unit(stream) < pressure * HIGHEST_RATE / MEAN_ATTACK;
    if is_attacked { ATTACKS[random::below(stream, ATTACKS.len())] } else { 0 }
}

pub(super) fn is_restarted(stream: &mut Stream) -> bool {
    random::below(stream, MOVES_PER_RESTART) == 0
}

/// The position with a piece in hand and a full queue.
pub(super) fn next_turn(mut position: Position, rules: &Ruleset, stream: &mut Stream) -> Position {
    if position.pieces == 0 {
        position.hold = None;
        position.fill_queue(rules.queue, stream);
        position.take_next();
    }
    position.fill_queue(rules.queue, stream);
    position
}

/// At times measures the `moves` of a position again, with fewer previews. Their targets still come
/// from the whole queue, so a value learns the mean over what it cannot see.
pub(super) fn hide_previews(
    moves: &mut [MeasuredMove],
    position: &Position,
    scorer: &mut MoveScorer,
    stream: &mut Stream,
) {
    if moves.is_empty() || random::unit(stream) >= HIDDEN_SHARE {
        return;
    }
    let left = random::below(stream, position.queue.len().into()) as u8;
    let seen = Position { queue: position.queue.truncated(left), ..*position };
    let made: Vec<_> = moves.iter().map(|each| each.made).collect();
    for (each, inputs) in moves.iter_mut().zip(scorer.inputs(Request::of(&seen), &made)) {
        each.inputs = inputs;
    }
}
