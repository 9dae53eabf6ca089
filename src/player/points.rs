//! Playing for points, by counting those that are missed.
//!
//! Lines are what runs out, so a move costs the lines that it clears, less its points in lines'
//! worth. A tetris is free, and on the NES a single costs 0.87.
//!
//! Block Battle is a race instead. Only death costs there, and the more so the further the player
//! has fallen behind: each move makes it dearer, and each point cheaper.

use super::worth::Worth;
use crate::game::{Clear, Position, Ruleset};

/// What comes later counts this much less for each line that is cleared before it.
const DISCOUNT: f32 = 0.95;
/// In a race, what follows counts this much for each move and for each point. A player that is not
/// hurried plays too safely to win, and one at 1.03 a move is reckless.
const PER_MOVE: f32 = 1.02;
const PER_POINT: f32 = 0.95;
/// What all that follows costs once a game has its last line. It is near the usual cost of a good
/// board, so that values need not change much as the end comes.
const END_COST: f32 = 4.0;

/// A move's worth, which is minus its cost.
pub(super) fn lost_points(rules: &Ruleset, before: &Position, clear: Clear) -> Worth {
    let (scoring, lines) = (rules.points.scoring, u64::from(clear.lines));
    let points = scoring.award(before.streak, clear, 0).points;
    // Lines past the last one are a gift.
    let last_lines = rules.end.lines_left(before.lines).filter(|left| (1..=lines).contains(left));
    let (cost, carry) = match scoring.points_per_line() {
        Some(rate) => {
            let spent = last_lines.unwrap_or(lines) as f32;
            (spent - points as f32 / rate, power(DISCOUNT, lines))
        }
        None => (0.0, PER_MOVE * power(PER_POINT, points)),
    };
    match last_lines {
        Some(_) => Worth { own: -(cost + carry * END_COST), carry: 0.0 },
        None => Worth { own: -cost, carry },
    }
}

/// Unlike `powi`, it gives the same bits on every platform.
fn power(base: f32, exponent: u64) -> f32 {
    (0..exponent).fold(1.0, |product, _| product * base)
}
