//! The library's front door: whole jobs, from settings to results. The command line and the Python
//! package do their work through it.

mod measuring;
mod options;
mod plots;
mod runs;
mod signature;
mod speed;
mod studies;

pub use self::{
    measuring::{estimate, estimate_guided, evaluate, fitness, observe, versus, work},
    options::{Options, Stopper},
    plots::plot,
    runs::{extend, reproduce, resume, run},
    signature::{full_signature, signature},
    studies::{compare, extend_study, reproduce_study},
};
pub(crate) mod tools;
