//! How a shown game ended, and the words for it on every page, screen and GIF.

use super::grouped;
use crate::{game::Game, measure::Ending};

/// Why the showing of a game is over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Died(Death),
    /// It has all the lines that its rules ask for.
    Finished,
    /// It is alive at the cap on pieces, which ends the game as it is measured.
    Capped,
    /// The game goes on, and only the replay stops. Its real end may be known from a test.
    CutShort(Option<Sequel>),
    /// Its opponent in a match topped out first.
    Won,
    /// Both sides of a match topped out at once.
    Drew,
    Lost(Death),
}

/// How a game topped out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Death {
    Overflow,
    BlockedSpawn,
    /// The same as a blocked spawn, where the stack may reach above the visible rows.
    BlockOut,
    /// A piece locked wholly above the visible rows.
    LockOut,
    /// It outlived its own move, and not the rows that rose after it.
    Garbage,
}

/// How and when a game ended, after its replay had stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sequel {
    pub ending: Ending,
    pub pieces: u64,
}

impl Fate {
    /// A word or two, to put on the board.
    pub fn label(self) -> &'static str {
        match self {
            Self::Died(_) => "game over",
            Self::Finished => "finished",
            Self::Capped => "capped",
            Self::CutShort(_) => "goes on",
            Self::Won => "won",
            Self::Drew => "drew",
            Self::Lost(_) => "lost",
        }
    }

    /// The whole story of `game`, as it stands where its showing ends.
    pub fn words(self, game: &Game) -> String {
        let pieces = grouped(game.pieces());
        match self {
            Self::Died(death) => format!("topped out at piece {pieces}: {}", death.words()),
            Self::Finished => format!("finished at piece {pieces}, with all its lines"),
            Self::Capped => format!("alive when the cap ended the game at piece {pieces}"),
            Self::CutShort(sequel) => {
                let rest = sequel.map_or("the game goes on".into(), Sequel::words);
                format!("the replay stops early, at piece {pieces}; {rest}")
            }
            Self::Won => format!("won in round {pieces}"),
            Self::Drew => format!("drew in round {pieces}: both topped out"),
            Self::Lost(Death::Garbage) => {
                format!("lost in round {pieces}: its opponent's garbage buried it")
            }
            Self::Lost(death) => format!("lost in round {pieces}: {}", death.words()),
        }
    }

    /// Whether the player has failed.
    pub fn is_defeat(self) -> bool {
        matches!(self, Self::Died(_) | Self::Lost(_))
    }

    /// What a measurement records of the game, if the game itself has ended.
    pub fn ending(self) -> Option<Ending> {
        match self {
            Self::Died(_) | Self::Drew | Self::Lost(_) => Some(Ending::Died),
            Self::Finished => Some(Ending::Finished),
            Self::Capped => Some(Ending::Capped),
            Self::CutShort(_) | Self::Won => None,
        }
    }
}

impl Death {
    fn words(self) -> &'static str {
        match self {
            Self::Overflow => "its stack rose over the top",
            Self::BlockedSpawn => "its next piece could not enter",
            Self::BlockOut => "a block-out, as its next piece could not enter",
            Self::LockOut => "a lock-out, as its piece locked wholly above the visible rows",
            Self::Garbage => "rising garbage buried it",
        }
    }
}

impl Sequel {
    fn words(self) -> String {
        let end = match self.ending {
            Ending::Died => "topped out",
            Ending::Finished => "finished",
            Ending::Capped => "reached the cap alive",
        };
        format!("the game went on, and {end} at piece {}", grouped(self.pieces))
    }
}
