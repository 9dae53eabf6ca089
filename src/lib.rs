//! Neuroevolution research on Tetris.

pub mod cli;
mod codec;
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

pub use error::{Error, Result};
