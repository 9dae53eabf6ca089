//! Linear, layered and graph scorers, and shared units. Only this folder knows where a weight lies,
//! and it knows no Tetris.

mod activation;
mod architecture;
mod dense;
mod graph;
mod held;
mod inputs;
mod layer;
mod matrix;
mod own;
mod quantised;
mod reshape;
mod shared;
mod tables;
mod transposed;
mod vector;
mod vector_block;
mod vector_graph;
mod vector_shared;
mod weights;

pub use activation::Activation;
pub(crate) use architecture::Architecture;
pub use dense::DenseLayers;
pub(crate) use graph::{Graph, Topology, check_topology};
pub(crate) use inputs::{DenseInput, Feed, float_of};
pub(crate) use layer::Layer;
pub(crate) use matrix::{Matrix, ROW_UNITS, Row};
pub(crate) use own::Scorers;
pub use own::{OwnScorer, ScorerBatch, ScorerSettings};
pub(crate) use quantised::{Quantised, WholeUnit};
pub(crate) use reshape::Destination;
pub(crate) use shared::{Shared, SharedUnit, Sharing};
pub(crate) use transposed::Transposed;
pub(crate) use vector::VectorScorer;
pub(crate) use weights::{Scorer, not_zero};
