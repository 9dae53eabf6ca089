//! Experiments: their settings, the generation loop, and the folder that a run leaves.
//!
//! `run` drives it. `training` plays one generation, by way of `scoring` and `validation`, and
//! `champion` ends the run. `journal` keeps finished generations safe in the `folder`, and `files`
//! reads a folder back. A `study` is many runs, and their comparison.

mod atomic;
mod batch;
mod champion;
mod checkpoint;
mod config;
mod criterion;
mod evaluation;
mod event;
mod files;
mod folder;
mod import;
mod journal;
mod log;
mod manifest;
mod reproduce;
mod run;
mod scoring;
mod source;
mod study;
mod tables;
mod training;
mod validation;

pub(crate) use self::{
    atomic::write_atomic,
    config::{MAX_GAMES, Metric, Objective, PRESETS, UseSplitting, preset_text},
    criterion::Criterion,
    event::Context,
    folder::{EXPERIMENT, REPORT},
    import::{Choices, Product, import},
    reproduce::reproduce,
    run::Run,
    source::{find_model, model_hint},
    study::{
        ArmResult, Cell, CellEvent, Comparison, PairResult, STUDY, Study, StudyFiles, StudyRun,
        play_cells,
    },
    tables::to_csv,
    validation::seeds,
};
pub use self::{
    config::Experiment,
    evaluation::{Evaluation, Measurement},
    event::Event,
    files::RunFiles,
    reproduce::{Difference, Reproduction},
    tables::GenerationRow,
};
