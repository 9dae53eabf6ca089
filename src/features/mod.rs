//! The features layer.
