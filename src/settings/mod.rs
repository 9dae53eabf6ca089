//! The settings layer.
