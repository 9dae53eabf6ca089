//! Playing to attack. A game is worth the rows that it will send, and a little for each move that it
//! lasts. Death is worth nothing, and so costs all that.

use super::worth::Worth;
use crate::game::{Clear, Position, Ruleset};

/// How much of its worth a row keeps by being sent a piece later. Stored models depend on both these.
const DISCOUNT: f32 = 0.98;
/// In rows. It keeps a board that sends nothing worth more than death.
const PER_MOVE: f32 = 0.2;

/// What a move that sends so many `rows` is worth.
pub(crate) fn worth_of_attack(rows: u8) -> Worth {
    Worth { own: f32::from(rows) + PER_MOVE, carry: DISCOUNT }
}

pub(super) fn worth(rules: &Ruleset, before: &Position, clear: Clear) -> Worth {
    worth_of_attack(rules.attack_table().rows(before.streak.chain, clear))
}
