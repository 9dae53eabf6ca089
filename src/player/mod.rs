//! Choosing a move. A [`Model`] is a player, its weights and its rules.

mod builtin;
mod choice;
mod drops;
mod explain;
mod kernel;
mod listed;
mod model;
mod settings;
#[cfg(test)]
mod tests;

pub(crate) use choice::Player;
pub(crate) use explain::Explanation;
pub use model::Model;
pub(crate) use settings::{LookaheadValue, PlayerSettings};
