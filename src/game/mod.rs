//! The game layer.
