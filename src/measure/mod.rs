//! How good a player is: many games, their statistics, and splitting for games too long to play.

mod cluster;
pub(crate) mod compare;
mod course;
mod estimate;
mod executor;
mod games;
mod job;
mod lab;
mod levels;
mod matches;
mod monitor;
mod splitting;
mod spread;
pub(crate) mod stats;
mod summary;
#[cfg(test)]
mod tests;
mod workloads;

pub(crate) use cluster::{Cluster, work};
pub use cluster::{Remote, Reply, Ticket};
pub(crate) use estimate::{Estimate, Splitting};
pub(crate) use executor::{Executor, Threads};
pub(crate) use games::{Ending, GameRecord};
pub(crate) use job::{Job, Outcome};
pub(crate) use lab::Lab;
pub(crate) use levels::Danger;
pub(crate) use matches::{MatchRecord, Standings};
pub(crate) use monitor::Monitor;
pub(crate) use spread::Spread;
pub(crate) use summary::Summary;
pub(crate) use workloads::Workload;
