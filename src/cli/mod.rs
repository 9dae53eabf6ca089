//! The command line: arguments, progress and printing. Each command has a file.

mod args;
mod bench;
mod bot;
mod command;
mod compare;
mod completions;
mod destination;
mod drawing;
mod eval;
mod eval_study;
mod execution;
mod explain;
mod features;
mod figures;
mod hints;
mod import;
mod inspect;
mod lab;
mod models;
mod nes;
mod output;
mod play;
mod plot;
mod presets;
mod progress;
mod reproduce;
mod resume;
mod review;
mod run;
mod runs;
mod signals;
mod study_progress;
mod tbp;
mod versus;
mod watch;

pub use self::{command::main, execution::provide_dask, review::review};
