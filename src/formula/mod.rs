//! The small language in which people write fitness and features. It knows nothing of Tetris.
//!
//! [`parse`] reads numbers, operators, `min`, `max` and `abs`, and leaves every other name as a
//! [`Word`], to which a dialect gives its meaning. [`Formula`] is the dialect of fitness. There are
//! no loops and no definitions, so a formula takes as many steps as it has parts.

mod fitness;
mod mistake;
mod parser;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;

pub(crate) use fitness::{Formula, NEAR_ZERO};
pub(crate) use mistake::Mistake;
pub(crate) use parser::{Word, parse};
pub(crate) use tree::{Binary, LARGEST, Tree, Unary};
