//! Choosing a move. A [`Model`] is a player, its weights and its rules.
//!
//! The `kernel` scores moves in vectors, and the `move_scorer` gives it those that the rules and the
//! shortlist allow. A `search` weighs them by what may follow, as the `meaning` of a score has it,
//! and a [`Player`] holds all that for one model.

mod attack;
mod beam;
mod builtin;
mod choices;
mod cost;
mod expectimax;
mod explain;
mod file;
mod formulas;
mod inputs;
mod kernel;
mod meaning;
mod model;
mod move_inputs;
mod move_scorer;
mod node;
mod overflow;
mod own;
mod play;
mod points;
mod reasoner;
mod reasons;
mod search;
mod settings;
mod shortlist;
mod situation;
mod strategy;
#[cfg(test)]
pub(crate) mod tests;
mod transfer;
mod worth;

pub(crate) use attack::worth_of_attack;
pub use choices::{Inputs, LookaheadValue, Output};
pub(crate) use explain::Setback;
pub use explain::{ExplainedMove, Explanation};
pub(crate) use file::{pack_weights, unpack_weights};
pub(crate) use kernel::{AVOIDED, KernelSource, Request, ScoreTable};
pub use model::Model;
pub use move_inputs::{MoveInputs, SparseInputs};
pub(crate) use move_scorer::{MeasuredMove, MoveScorer};
pub use play::Player;
pub(crate) use reasoner::Reasoner;
pub(crate) use reasons::Reasons;
pub use settings::PlayerSettings;
pub use situation::Situation;
