//! Tetris itself: pieces, the board, moves, randomizers, scoring, top-out and matches.

mod battle;
mod board;
mod flight;
mod keys;
mod moves;
mod piece;
mod placement;
mod position;
mod randomizer;
mod rules;
mod scoring;
mod spots;
mod state;

pub(crate) use battle::{Match, Verdict};
pub(crate) use board::{Board, MAX_WIDTH};
pub(crate) use flight::{Buttons, Plan};
pub(crate) use keys::{Falling, Key};
pub(crate) use moves::Move;
pub(crate) use piece::Piece;
pub(crate) use placement::Placement;
pub(crate) use position::Position;
pub(crate) use randomizer::Randomizer;
pub(crate) use rules::{Input, Reach, Rules, TopOut};
pub(crate) use scoring::{Scoring, Streak};
pub(crate) use state::Game;
