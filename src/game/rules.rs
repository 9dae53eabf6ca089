//! The rules as people write them: the `[game]` table of an experiment or model.

use std::{
    hash::{Hash, Hasher},
    num::NonZeroU8,
};

use serde::{Deserialize, Serialize};

use super::{
    AttackTable, Controller, EndRule, Exchange, Garbage, GarbageHabits, Levels, MAX_PREVIEWS,
    MAX_WIDTH, Movement, Points, QueueRule, Randomizer, Ruleset, Scoring, Shifting, TopOut,
    size::MAX_HEIGHT,
};
use crate::error::Invalid;

/// No player clears more than 0.4 rows a piece on a board 10 wide, or cancels many more.
const MAX_GARBAGE_RATE: f64 = 4.0;

/// Everything about a game that does not depend on who plays it.
///
/// Start from the default, which is a board of 10 by 20 with uniform pieces and straight drops.
/// Whatever takes rules checks them, and names a value that is out of range.
///
/// ```
/// use evomino::{Game, Randomizer, Rules};
///
/// let mut rules = Rules::default();
/// rules.pieces = Randomizer::Bag;
/// assert!(Game::new(&rules, 0).is_ok());
/// rules.width = 200;
/// assert!(Game::new(&rules, 0).is_err());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// The number of columns, from 4 to 16.
    pub width: u8,
    /// The number of rows, from 4 to 28.
    pub height: u8,
    /// How pieces are drawn.
    pub pieces: Randomizer,
    /// How the game ends. Under [`Reach::Srs`] it is always [`TopOut::LockOut`].
    pub top_out: TopOut,
    /// Which placements a player may choose from.
    pub placements: Reach,
    /// How points are counted.
    pub scoring: Scoring,
    /// A row that never clears enters after every this many pieces. Zero is never.
    pub solid_rows_every: u8,
    /// The level that a game with levels starts at, from 0 to 29.
    pub level: u8,
    /// How a piece is shifted under [`Reach::Nes`].
    pub input: Input,
    /// Frames from one tap to the next, from 2 to 60.
    pub tap_frames: u8,
    /// The score stops here, as the NES's display does at 999,999. By default it never stops.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_score: Option<u32>,
    /// The game ends once so many lines are cleared, which is no death. By default it goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_lines: Option<u32>,
    /// Under [`Reach::Nes`], the frames for which a piece is moved without regard to the preview.
    #[serde(skip_serializing_if = "is_default")]
    pub reaction_frames: u8,
    /// Whether a player may swap its piece with one that it has put aside, once a move.
    #[serde(skip_serializing_if = "is_default")]
    pub hold: bool,
    /// How many of the next pieces are shown, from 1 to 7.
    #[serde(skip_serializing_if = "is_one")]
    pub previews: u8,
    /// The rows of garbage that arrive with each piece in a game alone, from 0 to 4.
    #[serde(skip_serializing_if = "is_default")]
    pub garbage_rate: f64,
    /// The rows that clears send.
    #[serde(skip_serializing_if = "is_default")]
    pub attack: AttackTable,
    /// How garbage enters the board.
    #[serde(skip_serializing_if = "is_default")]
    pub garbage: GarbageHabits,
}

/// Rules with a NaN are refused wherever they are taken.
impl Eq for Rules {}

impl Hash for Rules {
    /// Equal rules need only have equal hashes, so the rarer keys are left out.
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.width, self.height, self.pieces, self.placements, self.scoring).hash(state);
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_one(count: &u8) -> bool {
    *count == 1
}

/// Which placements a player may choose from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reach {
    /// A straight drop in each rotation and column.
    Drop,
    /// Wherever shifts, turns and soft drops lead, with no gravity, as in AI Block Battle.
    Keys,
    /// Wherever the `input` gets a piece before the NES's gravity locks it.
    Nes,
    /// Wherever keys lead under the Super Rotation System, with its kicks and its T-spins.
    Srs,
}

/// How a player of the NES shifts a piece.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Input {
    /// Holds the button: a shift every six frames.
    #[default]
    AutoRepeat,
    /// Presses it every `tap_frames`.
    Tapping,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            width: 10,
            height: 20,
            pieces: Randomizer::Uniform,
            top_out: TopOut::Overflow,
            placements: Reach::Drop,
            scoring: Scoring::Classic,
            solid_rows_every: 0,
            level: 0,
            input: Input::AutoRepeat,
            tap_frames: 6,
            max_score: None,
            max_lines: None,
            reaction_frames: 0,
            hold: false,
            previews: 1,
            garbage_rate: 0.0,
            attack: AttackTable::default(),
            garbage: GarbageHabits::default(),
        }
    }
}

impl Rules {
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("width", self.width, 4..=MAX_WIDTH as u8)?;
        Invalid::unless_in("height", self.height, 4..=MAX_HEIGHT)?;
        Invalid::unless_in("level", self.level, 0..=29)?;
        Invalid::unless_in("max_score", self.max_score.unwrap_or(1), 1..=u32::MAX)?;
        Invalid::unless_in("max_lines", self.max_lines.unwrap_or(1), 1..=u32::MAX)?;
        Invalid::unless_in("tap_frames", self.tap_frames, 2..=60)?;
        Invalid::unless_in("previews", self.previews, 1..=MAX_PREVIEWS)?;
        Invalid::unless_in("garbage_rate", self.garbage_rate, 0.0..=MAX_GARBAGE_RATE)?;
        self.attack.check().map_err(Invalid::inside("attack"))?;
        self.garbage.check().map_err(Invalid::inside("garbage"))?;
        if self.hold && self.parts().movement.slow_controller().is_some() {
            return Err(Invalid::new("hold", "a move through the hold has no `reaction_frames`"));
        }
        Ok(())
    }

    /// Whether the game has any part of modern Tetris: a hold, several previews, or attack.
    pub fn is_modern(&self) -> bool {
        self.hold || self.previews > 1 || self.has_attack()
    }

    /// The most rows that a stack may have. Under [`TopOut::LockOut`] that is more than are visible.
    pub fn highest_stack(&self) -> u8 {
        self.parts().end.top_out.ceiling(self.height)
    }

    /// Checks the rules, and gives their [parts](Self::parts).
    pub(crate) fn resolve(&self) -> Result<Ruleset, Invalid> {
        self.check().map(|()| self.parts())
    }

    /// What the engine plays by. A key that has no effect leaves no trace there.
    pub(crate) fn parts(&self) -> Ruleset {
        let shifting = match self.input {
            Input::AutoRepeat => Shifting::AutoRepeat,
            Input::Tapping => Shifting::Tapping(self.tap_frames),
        };
        let movement = match self.placements {
            Reach::Drop => Movement::Drop,
            Reach::Keys => Movement::Keys,
            Reach::Srs => Movement::Srs,
            Reach::Nes => {
                Movement::Nes(Controller { shifting, reaction_frames: self.reaction_frames })
            }
        };
        let levels = match self.scoring {
            _ if self.placements == Reach::Nes => Some(Levels::of_the_nes(self.level)),
            Scoring::Nes => Some(Levels::of_the_nes(self.level)),
            Scoring::Guideline => Some(Levels::of_the_guideline(self.level)),
            _ => None,
        };
        let top_out = if movement == Movement::Srs { TopOut::LockOut } else { self.top_out };
        Ruleset {
            width: self.width,
            height: self.height,
            movement,
            queue: QueueRule {
                randomizer: self.pieces,
                previews: self.previews,
                has_hold: self.hold,
            },
            points: Points { scoring: self.scoring, limit: self.max_score },
            levels,
            end: EndRule { top_out, max_lines: self.max_lines },
            garbage: NonZeroU8::new(self.solid_rows_every)
                .map_or(Garbage::None, |every| Garbage::SolidRows { every }),
            exchange: self
                .has_attack()
                .then(|| Exchange::new(self.attack, self.garbage, self.garbage_rate)),
        }
    }

    /// The same, with the top-out that the movement really has.
    pub(crate) fn as_played(self) -> Self {
        Self { top_out: self.parts().end.top_out, ..self }
    }

    /// The rules of AI Block Battle.
    pub(crate) fn block_battle() -> Self {
        Self {
            top_out: TopOut::BlockedSpawn,
            placements: Reach::Keys,
            scoring: Scoring::BlockBattle,
            solid_rows_every: 15,
            ..Self::default()
        }
    }

    /// The common rules of modern Tetris.
    pub(crate) fn modern() -> Self {
        Self {
            pieces: Randomizer::Bag,
            top_out: TopOut::LockOut,
            placements: Reach::Srs,
            scoring: Scoring::Guideline,
            hold: true,
            previews: 5,
            ..Self::default()
        }
    }

    /// Whether clears attack, and garbage waits. Any of the modern game's own rules makes it so.
    pub fn has_attack(&self) -> bool {
        self.placements == Reach::Srs
            || self.scoring == Scoring::Guideline
            || self.garbage_rate > 0.0
            || !is_default(&self.attack)
            || !is_default(&self.garbage)
    }

    /// These rules as the NES would have them. The level, the input and the limits stay.
    pub(crate) fn on_the_nes(self) -> Self {
        let Self { level, input, tap_frames, reaction_frames, max_score, max_lines, .. } = self;
        Self {
            pieces: Randomizer::Nes,
            top_out: TopOut::BlockedSpawn,
            placements: Reach::Nes,
            scoring: Scoring::Nes,
            level,
            input,
            tap_frames,
            reaction_frames,
            max_score,
            max_lines,
            ..Self::default()
        }
    }

    /// Whether the same position always has the same future, however long the game has gone on.
    pub(crate) fn is_steady(&self) -> bool {
        self.unsteady_key().is_none()
    }

    /// The first key that keeps the rules from being [steady](Self::is_steady).
    pub(crate) fn unsteady_key(&self) -> Option<&'static str> {
        let keys = [
            ("game.solid_rows_every", self.solid_rows_every > 0),
            ("game.placements", self.placements == Reach::Nes),
            ("game.max_lines", self.max_lines.is_some()),
            ("game.garbage_rate", self.garbage_rate > 0.0),
        ];
        keys.into_iter().find_map(|(key, changes_with_time)| changes_with_time.then_some(key))
    }

    /// Whether the level rises with the lines.
    #[inline]
    pub(crate) fn has_levels(&self) -> bool {
        self.parts().levels.is_some()
    }
}
