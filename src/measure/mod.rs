//! The measure layer.
