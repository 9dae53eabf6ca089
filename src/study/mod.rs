//! A study: several experiments, the arms, each run over the same seeds and then judged.

mod builder;
mod comparison;
mod criterion;
mod factors;
mod file;
mod folder;
mod pairs;
mod play;
mod references;
mod reproduce;
mod results;
mod reuse;
mod settings;
mod sweep;
mod tables;
#[cfg(test)]
mod tests;
mod warnings;

pub use self::{
    builder::StudyBuilder,
    comparison::{Comparison, Verdict},
    play::StudyEvent,
    reproduce::StudyReproduction,
    results::StudyFiles,
    settings::{Study, Trial},
    tables::StudyTables,
};
pub(crate) use self::{
    comparison::ArmResult,
    criterion::Criterion,
    factors::Factor,
    folder::StudyRun,
    play::{MakeOptimizer, Optimizers, play_trials},
    references::{REFERENCES, Reference},
    results::RunResult,
    settings::STUDY,
    tables::{COMPARISON, Columns, LATEX, NAMES as TABLES},
};
