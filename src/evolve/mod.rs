//! The evolve layer.
