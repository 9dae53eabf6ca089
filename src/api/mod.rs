//! The library's front door: whole jobs, from settings to results. The command line and the Python
//! package do their work through it.

mod listing;
mod measuring;
mod memory_run;
mod options;
mod owner;
#[cfg(feature = "plots")]
mod plots;
mod runs;
#[cfg(feature = "plots")]
mod shown;
mod signature;
mod speed;
mod studies;

#[cfg(feature = "cli")]
pub(crate) use self::listing::list_runs;
pub use self::{
    listing::{Listed, ListedKind, ListedState, runs},
    measuring::{cap_of_run, estimate, estimate_guided, evaluate, fitness, observe, versus, work},
    memory_run::MemoryRun,
    options::Options,
    owner::check_export,
    runs::{reproduce, resume, run},
    signature::signature,
    studies::{compare, evaluate_study, extend_study, reproduce_study},
};
#[cfg(feature = "plots")]
pub use self::{plots::plot, shown::Shown};
pub(crate) mod tools;
