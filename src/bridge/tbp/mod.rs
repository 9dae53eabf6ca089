//! The Tetris Bot Protocol, from both ends: our models as bots, and other programs as opponents.

mod bot;
mod matrix;
mod messages;
mod moves;
mod opponent;
mod process;
mod rules;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    bot::serve,
    opponent::{Conduct, Opponent, Program},
    process::Stoppage,
    rules::{fixed_rules, rules_for},
};
