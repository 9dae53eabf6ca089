//! Work as plain data, the places where it runs, and the jobs that play games and matches.

mod cluster;
mod control;
mod evaluator;
mod games;
mod job;
mod matches;
pub(super) mod schedule;
#[cfg(test)]
pub(super) mod tests;
mod threads;

pub(crate) use self::{
    cluster::Task,
    evaluator::Evaluator,
    games::GamesJob,
    job::Job,
    matches::{MatchRecord, MatchesJob},
};
pub use self::{
    cluster::{Remote, Reply, Ticket},
    control::JobControl,
    matches::Standings,
};
