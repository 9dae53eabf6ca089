//! Tetris itself: pieces, the board, moves, randomizers, scoring, top-out and matches.

mod battle;
mod board;
mod drawing;
mod keys;
mod moves;
mod nes_movement;
mod outcome;
mod piece;
mod placement;
mod placement_set;
mod position;
mod randomizer;
mod rules;
mod ruleset;
mod saved;
mod scoring;
mod size;
mod spawn;
mod state;
mod top_out;

pub(crate) use battle::{Match, MatchResult, garbage_holes};
pub use board::Board;
pub(crate) use board::Lock;
pub(crate) use keys::{Falling, Key};
pub(crate) use nes_movement::{Buttons, Plan};
pub(crate) use outcome::{Clear, MoveKind, Outcome};
pub use piece::Piece;
pub use placement::{Move, Placement};
pub(crate) use position::Position;
pub use randomizer::Randomizer;
pub(crate) use randomizer::{Chance, Memory};
pub use rules::{Input, Reach, Rules};
pub(crate) use ruleset::{
    Controller, EndRule, Garbage, Levels, Movement, Points, Ruleset, Shifting,
};
pub(crate) use saved::SavedStreak;
pub use scoring::Scoring;
pub(crate) use scoring::{Award, Streak};
pub(crate) use size::MAX_WIDTH;
pub use state::Game;
pub use top_out::TopOut;
