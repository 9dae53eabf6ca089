//! Choosing a move. A [`Model`] is a player, its weights and its rules.
//!
//! A `kernel` scores the moves of a position, a `search` weighs them by what may follow, and a
//! [`Player`] holds both for one model.

mod batched;
mod builtin;
mod compile;
mod cost;
mod drops;
mod expectimax;
mod explain;
mod file;
mod formulas;
mod inputs;
mod kernel;
mod largest;
mod listed;
mod model;
mod move_inputs;
mod move_table;
mod overflow;
mod paired;
mod play;
mod points;
mod reasoner;
mod reasons;
mod search;
mod settings;
mod shortlist;
#[cfg(test)]
pub(crate) mod tests;
mod transfer;

pub(crate) use compile::{compile, shares_vectors};
pub(crate) use cost::placements_in_backups;
pub(crate) use explain::Setback;
pub use explain::{ExplainedMove, Explanation};
pub(crate) use file::{pack_weights, unpack_weights};
pub(crate) use kernel::{AVOIDED, Kernel, KernelSource, MeasuredMove};
pub use model::Model;
pub use move_inputs::MoveInputs;
pub use play::Player;
pub(crate) use reasoner::Reasoner;
pub(crate) use reasons::Reasons;
pub use settings::{Inputs, LookaheadValue, Output, PlayerSettings};
