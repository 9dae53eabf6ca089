//! Neuroevolution research on Tetris: fast, reproducible, with honest error bars.
//!
//! | To | Use |
//! | --- | --- |
//! | Play a game move by move | [`Rules`], [`Game`] |
//! | Build a player, and ask it for a move | [`PlayerSettings`], [`Model`], [`Player`] |
//! | Measure a player | [`evaluate`], [`estimate`], [`versus`] |
//! | Train a player in a folder | [`Experiment`], [`run`], [`resume`], [`reproduce`] |
//! | Train in memory, a generation at a time | [`MemoryRun`] |
//! | Search in your own way | [`Optimizer`] in the [`Options`], or [`fitness`] |
//! | Evolve your own network, or change one operator | [`OwnScorer`], [`Operators`] |
//! | Judge methods over many seeds | [`StudyBuilder`], [`compare`] |
//! | List what has been run | [`runs`] |
//!
//! ```
//! use evomino::{Evaluation, Experiment, Model, Options};
//!
//! let mut experiment = Experiment::preset("linear")?;
//! experiment.set(&["game.height=6", "evolution.population=30", "training.generations=3"])?;
//!
//! let folder = tempfile::tempdir()?;
//! let run = evomino::run(&experiment, &folder, Options::default())?;
//! assert_eq!(run.generations.len(), 3);
//!
//! let champion = Model::load(&folder)?;
//! let result = evomino::evaluate(&champion, &Evaluation::games(50), Options::default())?;
//! println!("{:.0} lines a game, 95% interval {:.0?}", result.mean_lines(), result.mean_lines_ci());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default Cargo feature `cli` is the command with its terminal viewer. It includes `plots`, which
//! is figures, reports and LaTeX tables. With neither, only the engine is built.

// Some parts of the engine serve only the command. The default build finds what nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod bridge;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod codec;
mod error;
mod evolve;
mod experiment;
mod features;
mod formula;
mod game;
mod import;
mod inspect;
mod json;
#[cfg(feature = "lab")]
mod lab;
mod lanes;
mod learn;
mod measure;
mod player;
mod random;
#[cfg(feature = "lab")]
mod replay;
#[cfg(feature = "plots")]
mod report;
/// A browser draws for itself, and needs only the words of a report.
#[cfg(all(feature = "lab", not(feature = "plots")))]
mod report {
    mod table;
    pub(crate) mod wording;
    mod study {
        pub(super) mod words;
    }
    pub(crate) use self::{
        study::words::{arms_table, verdicts},
        table::TextTable,
    };
}
mod scorer;
mod settings;
mod store;
mod study;
mod train;
#[cfg(feature = "cli")]
mod viewer;

#[cfg(feature = "plots")]
pub use api::plot;
pub use api::{
    Listed, ListedKind, ListedState, MemoryRun, Options, compare, estimate, estimate_guided,
    evaluate, evaluate_study, extend_study, fitness, observe, reproduce, reproduce_study, resume,
    run, runs, signature, versus,
};
pub use error::{Error, Result};
pub use evolve::{Elite, Fitness, Generation, Optimizer, Progress, ga::Operators};
pub use experiment::{Experiment, Extension};
pub use features::{Feature, Measured};
pub use game::{
    AttackTable, Board, ComboTable, Feats, Game, GarbageHabits, Input, Move, Piece, Placement,
    Randomizer, Reach, Rules, Scoring, TopOut,
};
pub use measure::{
    Danger, Ending, Estimate, Evaluation, GameRecord, JobControl, Matches, Measurement, Splitting,
    Standings, Statistics,
};
pub use player::{
    ExplainedMove, Explanation, Inputs, LookaheadValue, Model, MoveInputs, Output, Player,
    PlayerSettings, Situation,
};
pub use scorer::{Activation, OwnScorer, ScorerBatch, ScorerSettings};
pub use store::{Cell, Difference, Reproduction, RunFiles, Table, changed_files};
pub use study::{
    Comparison, Study, StudyBuilder, StudyEvaluation, StudyEvent, StudyFiles, StudyReproduction,
    StudyTables, Trial, Verdict,
};
pub use train::{Event, FrontMember, GenerationRow, RunResult};

// What only the Python package and the browser's engine need. They are built with this crate, so these
// may change.
#[doc(hidden)]
#[cfg(feature = "plots")]
pub use api::Shown;
#[doc(hidden)]
#[cfg(feature = "lab")]
pub use lab::BrowserLab;
#[doc(hidden)]
pub use scorer::DenseLayers;
#[doc(hidden)]
pub use {
    api::{cap_of_run, check_export, work},
    measure::{Remote, Reply, Ticket},
    player::SparseInputs,
};
