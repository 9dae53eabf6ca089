//! The lanes layer.
