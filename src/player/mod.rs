//! The player layer.
