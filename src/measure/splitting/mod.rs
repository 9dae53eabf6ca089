//! Lines per game of players that almost never die, from copies of the games that come near death.

mod danger;
mod ensemble;
mod estimate;
mod guard;
mod pilot;
mod repeat;
mod rough;
#[cfg(test)]
mod tests;

pub use self::{
    danger::Danger,
    estimate::{Estimate, Splitting},
};
pub(crate) use self::{ensemble::EnsembleJob, pilot::PilotJob, repeat::RepeatJob};
