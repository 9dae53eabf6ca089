//! The scorer layer.
