//! What a move is worth.

use serde::{Deserialize, Serialize};

use super::{Clear, MoveKind};

/// A way to count points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scoring {
    /// A point a line.
    Lines,
    /// 100, 200, 300 or 800, and 1,200 for a tetris whose previous clear was a tetris too.
    Classic,
    /// AI Block Battle's, with combos, T-spins, perfect clears and skips.
    BlockBattle,
    /// 40, 100, 300 or 1,200, times one more than the level.
    Nes,
}

/// What earlier moves have earned towards later ones.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Streak {
    /// The lines of the latest move that cleared any.
    pub last_clear: u8,
    pub combo: u8,
    pub skips: u8,
}

/// What a move earns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Award {
    pub points: u64,
    /// As it is after the move.
    pub streak: Streak,
}

/// Block Battle's points by lines, and then by lines with a T-spin.
const BATTLE_POINTS: [[u8; 5]; 2] = [[0, 0, 3, 6, 10], [0, 5, 10, 6, 10]];
/// Block Battle's points for an empty board, in place of all others.
const PERFECT_CLEAR: u8 = 18;

impl Scoring {
    /// The highest score that the NES can show. A game that reaches it is a maxout.
    pub(crate) const MAXOUT: u32 = 999_999;

    /// The name, to stand beside a score.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Classic => "classic",
            Self::BlockBattle => "Block Battle",
            Self::Nes => "NES",
        }
    }

    /// What a line earns at best, in a tetris. In Block Battle, lines are not what runs out.
    pub(crate) fn points_per_line(self) -> Option<f32> {
        match self {
            Self::Lines => Some(1.0),
            Self::Classic | Self::Nes => Some(300.0),
            Self::BlockBattle => None,
        }
    }

    /// What a move earns, given the `streak` before it and the `level` after it.
    #[inline(always)]
    pub(crate) fn award(self, before: Streak, clear: Clear, level: u8) -> Award {
        let lines = usize::from(clear.lines);
        let last_clear = if lines > 0 { clear.lines } else { before.last_clear };
        let streak = Streak { last_clear, ..before };
        let points = match self {
            Self::Lines => lines as u64,
            Self::Classic if lines == 4 && before.last_clear == 4 => 1200,
            Self::Classic => [0, 100, 200, 300, 800][lines],
            Self::Nes => [0, 40, 100, 300, 1200][lines] * (u64::from(level) + 1),
            Self::BlockBattle => return battle_award(streak, clear),
        };
        Award { points, streak }
    }
}

fn battle_award(mut streak: Streak, Clear { kind, lines, is_perfect }: Clear) -> Award {
    let mut points = 0;
    if kind == MoveKind::Skip {
        streak.skips = streak.skips.saturating_sub(1);
    } else if lines == 0 {
        streak.combo = 0;
    } else {
        let is_spin = kind == MoveKind::Spin;
        let for_rows = BATTLE_POINTS[usize::from(is_spin)][usize::from(lines)];
        let earns_skip = lines == 4 || (is_spin && lines == 2);
        points = u64::from(for_rows) + u64::from(streak.combo);
        streak.combo = streak.combo.saturating_add((for_rows > 0).into());
        streak.skips = streak.skips.saturating_add(earns_skip.into());
    }
    Award { points: if is_perfect { PERFECT_CLEAR.into() } else { points }, streak }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(scoring: Scoring, last_clear: u8) -> [u64; 5] {
        let streak = Streak { last_clear, ..Streak::default() };
        [0, 1, 2, 3, 4]
            .map(|lines| scoring.award(streak, Clear { lines, ..Clear::default() }, 0).points)
    }

    #[test]
    fn only_a_tetris_after_a_tetris_earns_the_bonus() {
        assert_eq!(points(Scoring::Classic, 3), [0, 100, 200, 300, 800]);
        assert_eq!(points(Scoring::Classic, 4), [0, 100, 200, 300, 1200]);
        assert_eq!(points(Scoring::Lines, 4), [0, 1, 2, 3, 4]);
    }

    #[test]
    fn block_battle_keeps_its_combo_through_singles_and_skips() {
        let mut streak = Streak::default();
        for (kind, lines, is_perfect, expected) in [
            (MoveKind::Lock, 1, false, (0, 0, 0)),
            (MoveKind::Lock, 4, false, (10, 1, 1)),
            (MoveKind::Lock, 1, false, (1, 1, 1)),
            (MoveKind::Spin, 2, false, (11, 2, 2)),
            (MoveKind::Skip, 0, false, (0, 2, 1)),
            (MoveKind::Spin, 1, false, (7, 3, 1)),
            (MoveKind::Lock, 3, false, (9, 4, 1)),
            (MoveKind::Lock, 2, true, (18, 5, 1)),
            (MoveKind::Skip, 0, true, (18, 5, 0)),
            (MoveKind::Spin, 0, false, (0, 0, 0)),
        ] {
            let award = Scoring::BlockBattle.award(streak, Clear { kind, lines, is_perfect }, 0);
            streak = award.streak;
            assert_eq!((award.points, streak.combo, streak.skips), expected, "{kind:?} {lines}");
        }
    }
}
