//! Tetris itself: pieces, the board, moves, randomizers, scoring, top-out and matches.

mod attack;
mod battle;
mod board;
mod drawing;
mod exchange;
mod feats;
mod fumen;
mod keys;
mod moves;
mod nes_movement;
mod outcome;
mod piece;
mod placement;
mod placement_set;
mod position;
mod queue;
mod randomizer;
mod rotation;
mod rules;
mod ruleset;
mod saved;
mod scoring;
mod size;
mod spawn;
mod spins;
mod state;
mod top_out;
mod words;

pub(crate) use attack::Chain;
pub use attack::{AttackTable, ComboTable};
pub(crate) use battle::{Fixture, Incident, Match, MatchResult, garbage_holes};
pub use board::Board;
pub(crate) use exchange::Exchange;
pub use exchange::GarbageHabits;
pub use feats::Feats;
pub(crate) use fumen::Fumen;
pub(crate) use keys::{Falling, Key};
pub(crate) use nes_movement::{Buttons, Plan};
pub(crate) use outcome::{Clear, MoveKind, Outcome, Rows};
pub use piece::Piece;
pub use placement::{Move, Placement};
pub(crate) use position::Position;
pub(crate) use queue::{Drawn, MAX_PREVIEWS, Queue};
pub use randomizer::Randomizer;
pub(crate) use randomizer::{Chance, Memory};
pub use rules::{Input, Reach, Rules};
pub(crate) use ruleset::{
    Controller, EndRule, Garbage, Levels, Movement, Points, QueueRule, Ruleset, Shifting,
};
pub(crate) use saved::SavedStreak;
pub use scoring::Scoring;
pub(crate) use scoring::{Award, Streak};
pub(crate) use size::{MAX_HEIGHT, MAX_WIDTH};
pub use state::Game;
pub(crate) use state::MoveInProgress;
pub use top_out::TopOut;
