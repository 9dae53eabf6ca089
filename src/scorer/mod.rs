//! Linear and neural scorers over a flat weight vector. Knows no Tetris.

mod architecture;
mod network;

pub(crate) use architecture::{Activation, Architecture};
pub(crate) use network::Scorer;
