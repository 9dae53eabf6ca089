//! How good a player is: jobs and where they run, statistics, and splitting for games too long to
//! play.

mod evaluation;
mod hosting;
mod jobs;
mod splitting;
mod statistics;
mod workloads;

pub use self::{
    evaluation::{Evaluation, Matches},
    jobs::{JobControl, Remote, Reply, Standings, Ticket},
    splitting::{Danger, Estimate, Splitting},
    statistics::{Ending, GameRecord, Measurement, Statistics},
};
pub(crate) use self::{
    evaluation::{MAX_CAP, MAX_GAMES},
    jobs::{Evaluator, GamesJob, Job, MatchesJob, Task},
    splitting::{EnsembleJob, PilotJob, RepeatJob},
    statistics::{Quantity, Statistic, Summary, compare, knows_lines_per_death, least_cap, stats},
    workloads::Workload,
};
