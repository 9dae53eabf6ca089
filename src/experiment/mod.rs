//! The experiment layer.
