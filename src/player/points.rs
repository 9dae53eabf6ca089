//! Playing for points, by counting those that are missed.
//!
//! Lines are what runs out, so a move costs the lines that it clears, less its points in lines'
//! worth. A tetris is free, and on the NES a single costs 0.87.
//!
//! Block Battle is a race instead. Only death costs there, and the more so the further the player
//! has fallen behind: each move makes it dearer, and each point cheaper.

use crate::game::{Move, Position, Rules};

/// What comes later counts this much less for each line that is cleared before it.
const DISCOUNT: f32 = 0.95;
/// In a race, what follows counts this much for each move and for each point. A player that is not
/// hurried plays too safely to win, and one at 1.03 a move is reckless.
const PER_MOVE: f32 = 1.02;
const PER_POINT: f32 = 0.95;
/// What all that follows costs once a game has its last line. It is near the usual cost of a good
/// board, so that values need not change much as the end comes.
const END_COST: f32 = 4.0;

/// A move costs `own`, plus `carry` times the cost of all that follows it.
#[derive(Debug, Clone, Copy)]
pub(super) struct MoveCost {
    pub own: f32,
    pub carry: f32,
}

impl MoveCost {
    #[inline(always)]
    pub fn of(rules: &Rules, before: &Position, made: Move, (lines, emptied): (u8, bool)) -> Self {
        let points = rules.scoring.plain_points(before.streak, made, lines, emptied);
        // Lines past the last one are a gift.
        let last = rules.lines_left(before.lines).filter(|left| (1..=lines.into()).contains(left));
        let (own, carry) = match rules.scoring.points_per_line() {
            Some(rate) => {
                let spent = last.unwrap_or(lines.into()) as f32;
                (spent - points as f32 / rate, power(DISCOUNT, lines.into()))
            }
            None => (0.0, PER_MOVE * power(PER_POINT, points)),
        };
        match last {
            Some(_) => Self { own: own + carry * END_COST, carry: 0.0 },
            None => Self { own, carry },
        }
    }

    /// Of the move between two positions.
    pub fn between(rules: &Rules, before: &Position, made: Move, after: &Position) -> Self {
        let clear = ((after.lines - before.lines) as u8, after.board.filled_cells() == 0);
        Self::of(rules, before, made, clear)
    }
}

/// Unlike `powi`, it gives the same bits on every platform.
fn power(base: f32, exponent: u64) -> f32 {
    (0..exponent).fold(1.0, |product, _| product * base)
}
