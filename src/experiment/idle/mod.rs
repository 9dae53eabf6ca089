//! Idle settings: keys whose values cannot affect the run. `rules` says when each is idle, and
//! `find` holds an experiment's keys against those rules.

mod find;
mod rules;
#[cfg(test)]
mod tests;

pub(super) use find::{Idle, Setting};
