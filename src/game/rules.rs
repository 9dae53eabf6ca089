//! The rules as people write them: the `[game]` table of an experiment or model.

use std::{fmt, num::NonZeroU8};

use serde::{Deserialize, Serialize};

use super::{
    Controller, EndRule, Garbage, Levels, MAX_WIDTH, Movement, Points, Randomizer, Ruleset,
    Scoring, Shifting, TopOut, size::MAX_HEIGHT,
};
use crate::error::Invalid;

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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// The number of columns, from 4 to 16.
    pub width: u8,
    /// The number of rows, from 4 to 28.
    pub height: u8,
    /// How pieces are drawn.
    pub pieces: Randomizer,
    /// How the game ends.
    pub top_out: TopOut,
    /// Which placements a player may choose from.
    pub placements: Reach,
    /// How points are counted.
    pub scoring: Scoring,
    /// A row that never clears enters after every this many pieces. Zero is never.
    pub solid_rows_every: u8,
    /// The level that an NES game starts at, from 0 to 29.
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
    #[serde(skip_serializing_if = "is_zero")]
    pub reaction_frames: u8,
}

fn is_zero(frames: &u8) -> bool {
    *frames == 0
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
        Invalid::unless_in("tap_frames", self.tap_frames, 2..=60)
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
            Reach::Nes => {
                Movement::Nes(Controller { shifting, reaction_frames: self.reaction_frames })
            }
        };
        Ruleset {
            width: self.width,
            height: self.height,
            movement,
            queue: self.pieces,
            points: Points { scoring: self.scoring, limit: self.max_score },
            levels: self.has_levels().then_some(Levels { first: self.level }),
            end: EndRule { top_out: self.top_out, max_lines: self.max_lines },
            garbage: NonZeroU8::new(self.solid_rows_every)
                .map_or(Garbage::None, |every| Garbage::SolidRows { every }),
        }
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

    /// These rules as the NES would have them. The level, the input and the limits stay.
    pub(crate) fn on_the_nes(self) -> Self {
        let (pieces, placements, scoring) = (Randomizer::Nes, Reach::Nes, Scoring::Nes);
        let top_out = TopOut::BlockedSpawn;
        let Self { width, height, solid_rows_every, .. } = Self::default();
        Self { width, height, solid_rows_every, pieces, placements, scoring, top_out, ..self }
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
        ];
        keys.into_iter().find_map(|(key, changes_with_time)| changes_with_time.then_some(key))
    }

    /// Whether the level rises with the lines.
    #[inline]
    pub(crate) fn has_levels(&self) -> bool {
        self.scoring == Scoring::Nes || self.placements == Reach::Nes
    }
}

/// The rules in words, to stand beside a figure.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Every part is named, so that a new one cannot be forgotten here.
        let parts @ Ruleset { width, height, movement, queue, points, levels, end, garbage } =
            self.parts();
        let pieces = match queue {
            Randomizer::Uniform => "uniform pieces",
            Randomizer::Bag => "7-bag",
            Randomizer::Sz => "S and Z only",
            Randomizer::Nes => "NES pieces",
        };
        write!(f, "{width}x{height}, {pieces}, {movement}")?;
        if let Some(Levels { first }) = levels {
            write!(f, " from level {first}")?;
        }
        if let Some(lines) = end.max_lines {
            write!(f, ", ending at {lines} lines")?;
        }
        if let Some(limit) = points.limit {
            write!(f, ", a score of at most {limit}")?;
        }
        match garbage {
            Garbage::None => {}
            Garbage::SolidRows { every } => write!(f, ", a solid row every {every} pieces")?,
        }
        let top_out = match (end.top_out.clears_first(), parts.needs_spawn()) {
            (false, false) => "overflow",
            (true, false) => "overflow after clears",
            (false, true) => "blocked spawn",
            (true, true) => "blocked spawn or overflow after clears",
        };
        write!(f, ", top-out by {top_out}")
    }
}

impl fmt::Display for Movement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Controller { shifting, reaction_frames } = match *self {
            Self::Drop => return write!(f, "straight drops"),
            Self::Keys => return write!(f, "tucks and spins"),
            Self::Nes(controller) => controller,
        };
        match shifting {
            Shifting::AutoRepeat => write!(f, "auto-repeat")?,
            Shifting::Tapping(frames) => {
                let rate = 60.0 / f64::from(frames);
                write!(f, "tapping at {} Hz", (rate * 10.0).round() / 10.0)?;
            }
        }
        match reaction_frames {
            0 => Ok(()),
            frames => write!(f, " and a reaction time of {frames} frames"),
        }
    }
}
