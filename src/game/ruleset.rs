//! The rules as the engine plays them: a part for each concern, holding only what acts.

use std::num::NonZeroU8;

use super::{AttackTable, Exchange, Randomizer, Scoring, TopOut, rotation::RotationSystem};

/// What [`Rules`](super::Rules) come to. Games with equal rulesets are the same game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Ruleset {
    pub width: u8,
    pub height: u8,
    pub movement: Movement,
    pub queue: QueueRule,
    pub points: Points,
    /// There are none unless the gravity or the points depend on them.
    pub levels: Option<Levels>,
    pub end: EndRule,
    pub garbage: Garbage,
    /// There is one in a game of attack.
    pub exchange: Option<Exchange>,
}

/// Which pieces come, and which a player sees and may keep.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct QueueRule {
    pub randomizer: Randomizer,
    pub previews: u8,
    pub has_hold: bool,
}

/// How a piece gets to its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Movement {
    /// Straight down, from above the stack.
    Drop,
    /// By shifts, turns and soft drops, with no gravity.
    Keys,
    /// The same with the kicks of the Super Rotation System.
    Srs,
    /// By a controller, before the level's gravity locks it.
    Nes(Controller),
}

/// The hands of a player of the NES.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Controller {
    pub shifting: Shifting,
    /// The frames for which a piece is moved without regard to the preview.
    pub reaction_frames: u8,
}

/// How a piece is moved sideways on the NES.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shifting {
    AutoRepeat,
    /// With so many frames from one tap to the next.
    Tapping(u8),
}

/// How the score grows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Points {
    pub scoring: Scoring,
    /// The score stops here.
    pub limit: Option<u32>,
}

/// Levels, which rise with the lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Levels {
    pub first: u8,
    /// The lines at which the level first rises. From then on it does every ten.
    first_rise: u16,
}

/// When a game is over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct EndRule {
    pub top_out: TopOut,
    /// Reaching it is no death.
    pub max_lines: Option<u32>,
}

/// Rows that enter from below, and that no attack cancels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Garbage {
    None,
    /// One that never clears, after every so many pieces.
    SolidRows {
        every: NonZeroU8,
    },
}

impl Ruleset {
    /// The same game with its clock stopped: the level stays as it is, and no row arrives.
    pub fn timeless(self) -> Self {
        let exchange = self.exchange.map(|exchange| Exchange { arrivals: 0, ..exchange });
        Self { levels: None, garbage: Garbage::None, exchange, ..self }
    }

    /// The same board, pieces and end, with none of what classic straight drops lack.
    #[inline(always)]
    pub(super) fn plain(&self) -> Self {
        let counts_lines = self.points.scoring == Scoring::Lines;
        let scoring = if counts_lines { Scoring::Lines } else { Scoring::Classic };
        Self {
            movement: Movement::Drop,
            points: Points { scoring, limit: None },
            queue: QueueRule { previews: 1, has_hold: false, ..self.queue },
            levels: None,
            garbage: Garbage::None,
            exchange: None,
            ..*self
        }
    }

    /// Whether it is its own [`Self::plain`]. Inlined, it would keep the compiler from seeing the
    /// constants of that.
    #[inline(never)]
    pub(super) fn is_plain(&self) -> bool {
        self.plain() == *self
    }

    /// Whether the moves are the straight drops of the piece in hand, and so the same on any board.
    pub fn has_only_drops(&self) -> bool {
        self.movement == Movement::Drop && !self.queue.has_hold
    }

    /// What moves would send. Rules without attack take the usual table.
    #[inline(always)]
    pub fn attack_table(&self) -> &AttackTable {
        self.exchange.as_ref().map_or(&AttackTable::COLD_CLEAR, |exchange| &exchange.attack)
    }

    /// Whether a piece needs room to enter. One that is moved by keys always does.
    #[inline]
    pub fn needs_spawn(&self) -> bool {
        matches!(self.end.top_out, TopOut::BlockedSpawn | TopOut::LockOut)
            || self.movement != Movement::Drop
    }
}

impl Movement {
    pub(super) fn rotation_system(self) -> RotationSystem {
        if self == Self::Srs { RotationSystem::Super } else { RotationSystem::InPlace }
    }

    /// The controller, if a player must begin its move before it may use the preview.
    pub fn slow_controller(self) -> Option<Controller> {
        match self {
            Self::Nes(controller) if controller.reaction_frames > 0 => Some(controller),
            _ => None,
        }
    }
}

impl Points {
    /// The highest score that a game can have.
    #[inline]
    pub fn highest(self) -> u64 {
        self.limit.map_or(u64::MAX, u64::from)
    }
}

impl Levels {
    /// The console counts lines in decimal digits, and waits until the tens, misread as a
    /// hexadecimal number, pass the level.
    pub fn of_the_nes(first: u8) -> Self {
        let next = u16::from(first) + 1;
        Self { first, first_rise: 10 * (next / 16 * 10 + (next % 16).min(10)) }
    }

    /// The guideline has no level 0.
    pub fn of_the_guideline(first: u8) -> Self {
        Self { first: first.max(1), first_rise: 10 }
    }

    /// The level once this many lines are cleared.
    pub fn after(self, lines: u64) -> u8 {
        let rises = (lines + 10).saturating_sub(self.first_rise.into()) / 10;
        (u64::from(self.first) + rises).min(u8::MAX.into()) as u8
    }

    /// The lines at which a game comes to a level above its first.
    pub fn lines_at(self, level: u8) -> u64 {
        u64::from(self.first_rise) + 10 * u64::from(level - self.first - 1)
    }
}

impl EndRule {
    /// How many more lines end a game that has cleared so many, if any number does.
    #[inline]
    pub fn lines_left(self, lines: u64) -> Option<u64> {
        self.max_lines.map(|limit| u64::from(limit).saturating_sub(lines))
    }

    /// Whether a game that has cleared so many lines is finished.
    #[inline]
    pub fn is_finished(self, lines: u64) -> bool {
        self.lines_left(lines) == Some(0)
    }
}

impl Garbage {
    /// In a game that has had so many pieces, the moves until one brings a solid row, itself
    /// included.
    #[inline]
    pub fn moves_to_solid_row(self, pieces: u64) -> Option<u64> {
        let Self::SolidRows { every } = self else { return None };
        let every = u64::from(every.get());
        Some(every - pieces % every)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_level_lasts_as_on_the_console() {
        let usual = [(0, 10), (5, 60), (9, 100), (15, 100), (16, 110), (18, 130), (19, 140)];
        for (first, lines) in usual.into_iter().chain([(24, 190), (25, 200), (26, 200), (29, 200)])
        {
            let levels = Levels::of_the_nes(first);
            let seen = [0, lines - 1, lines, lines + 9, lines + 10].map(|n| levels.after(n));
            assert_eq!(seen, [first, first, first + 1, first + 1, first + 2]);
            assert_eq!(levels.lines_at(first + 2), lines + 10);
        }
    }
}
