//! Neuroevolution research on Tetris: fast, reproducible, with honest error bars.
//!
//! An [`Experiment`] says what to evolve. [`run`] evolves it in a folder, which [`resume`] continues
//! and [`reproduce`] checks. The champion is a [`Model`], and [`evaluate`] measures any model. To
//! search in your own way, implement [`Optimizer`] and pass it in the [`Options`].
//!
//! ```
//! use evomino::{Evaluation, Experiment, Model, Options};
//!
//! let mut experiment = Experiment::preset("linear")?;
//! experiment.set(&["game.height=6", "evolution.population=30", "evolution.generations=3"])?;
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

mod api;
mod bridge;
#[doc(hidden)]
pub mod cli;
mod codec;
#[doc(hidden)]
pub mod embed;
mod error;
mod evolve;
mod experiment;
mod features;
mod game;
mod lanes;
mod measure;
mod player;
mod random;
mod report;
mod scorer;
mod settings;
mod viewer;

pub use api::{Options, Stopper, evaluate, reproduce, resume, run};
pub use error::{Error, Result};
pub use evolve::Optimizer;
pub use experiment::{
    Difference, Evaluation, Event, Experiment, GenerationRow, Measurement, Reproduction, RunFiles,
};
pub use features::{Feature, Measured};
pub use game::{
    Board, Game, Input, Move, Piece, Placement, Randomizer, Reach, Rules, Scoring, TopOut,
};
pub use player::{
    ExplainedMove, Explanation, Inputs, LookaheadValue, Model, Player, PlayerSettings,
};
pub use scorer::Activation;
