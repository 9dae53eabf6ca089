//! What members are rewarded for. Each objective has a file, and owns its way of measuring.

mod contract;
mod emulated;
mod games;
mod kinds;
mod regret;
mod splitting;
mod wins;

pub(crate) use self::{
    contract::{ContestRound, FitnessObjective, MemberTotals},
    emulated::EmulatedJob,
};
