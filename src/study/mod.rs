//! A study: several experiments, the arms, each run over the same seeds and then judged.

mod builder;
mod comparison;
mod evaluation;
mod factors;
mod figures;
mod file;
mod folder;
mod further;
mod growing;
mod limits;
mod naming;
mod one_test;
mod pairs;
mod play;
mod references;
mod reproduce;
mod results;
mod settings;
mod sweep;
mod tables;
#[cfg(test)]
mod tests;
mod transfer;
mod warnings;

pub use self::{
    builder::StudyBuilder,
    comparison::{Comparison, Verdict},
    evaluation::StudyEvaluation,
    play::StudyEvent,
    reproduce::StudyReproduction,
    results::StudyFiles,
    settings::{Study, Trial},
    tables::StudyTables,
};
pub(crate) use self::{
    comparison::ArmResult,
    factors::Factor,
    figures::{holds_results, home_of_figures, sweep_figure},
    folder::StudyRun,
    limits::Censor,
    play::{Finish, Supplier, play_trials},
    references::{REFERENCES, Reference},
    results::FinishedRun,
    settings::STUDY,
    tables::{COMPARISON, LATEX, NAMES as TABLES},
    transfer::{TRANSFER, TRANSFER_RUNS},
};
