//! Linear and neural scorers. Only this folder knows where a weight lies, and it knows no Tetris.

mod architecture;
mod tables;
mod transposed;
mod vector;
mod weights;

pub use architecture::Activation;
pub(crate) use architecture::Architecture;
pub(crate) use transposed::{Matrix, Row, Transposed};
pub(crate) use vector::{DenseInput, VectorScorer};
pub(crate) use weights::{Layer, Scorer};
