//! Tetris itself: pieces, the board, placements, randomizers, scoring and top-out.

mod board;
mod keys;
mod piece;
mod placement;
mod randomizer;
mod rules;
mod state;

pub(crate) use board::{Board, MAX_WIDTH};
pub(crate) use keys::{Falling, Key};
pub(crate) use piece::Piece;
pub(crate) use placement::Placement;
pub(crate) use randomizer::Randomizer;
pub(crate) use rules::{Rules, TopOut};
pub(crate) use state::Game;
