//! The limits on the size of a board.

pub(crate) const MAX_WIDTH: usize = 16;
/// Leaves four of a column's 32 bits for a piece that overflows.
pub(crate) const MAX_HEIGHT: u8 = 28;
