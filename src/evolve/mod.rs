//! Optimizers behind one ask/tell trait. Nothing here knows Tetris.

mod cma_es;
mod cross_entropy;
mod ga;
mod genome;
mod optimizer;
mod population;
#[cfg(test)]
mod tests;

pub(crate) use cma_es::CmaEsSettings;
pub(crate) use cross_entropy::CrossEntropySettings;
pub(crate) use ga::{Crossover, GaSettings, Mutation, Segment, Selection};
pub(crate) use genome::Genome;
pub use optimizer::Optimizer;
pub(crate) use population::{diversity, members_in};
