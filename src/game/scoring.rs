//! What a move is worth.

use serde::{Deserialize, Serialize};

use super::{Chain, Clear, MoveKind};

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
    /// Modern Tetris's, with T-spins, back-to-back, combos and perfect clears, times the level.
    Guideline,
}

/// What earlier moves have earned towards later ones.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Streak {
    /// The lines of the latest move that cleared any.
    pub last_clear: u8,
    /// These two are Block Battle's.
    pub combo: u8,
    pub skips: u8,
    /// It is the same under any scoring, so [`Scoring::award`] leaves it alone.
    pub chain: Chain,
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
            Self::Guideline => "guideline",
        }
    }

    /// What a line earns at best: in a tetris, or in a back-to-back T-spin double.
    /// In Block Battle, lines are not what runs out.
    pub(crate) fn points_per_line(self) -> Option<f32> {
        match self {
            Self::Lines => Some(1.0),
            Self::Classic | Self::Nes => Some(300.0),
            Self::Guideline => Some(900.0),
            Self::BlockBattle => None,
        }
    }

    /// Whether a move that brings a new level is paid at that one already.
    #[inline(always)]
    pub(super) fn pays_new_level(self) -> bool {
        self != Self::Guideline
    }

    /// What a move earns at a `level`, given the streak before it.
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
            Self::Guideline => guideline_points(before.chain, clear) * u64::from(level.max(1)),
            Self::BlockBattle => return battle_award(streak, clear),
        };
        Award { points, streak }
    }
}

/// Those of level 1. Drops earn nothing, since a move does not say how its piece fell.
#[inline(always)]
fn guideline_points(chain: Chain, clear: Clear) -> u64 {
    let (lines, is_back_to_back) = (usize::from(clear.lines), chain.is_continued_by(clear));
    let for_clear = match clear.kind {
        MoveKind::Spin => [400, 800, 1200, 1600, 1600],
        MoveKind::MiniSpin => [100, 200, 400, 400, 400],
        MoveKind::Lock | MoveKind::Skip => [0, 100, 300, 500, 800],
    }[lines];
    let for_combo = if lines > 0 { 50 * u64::from(chain.clears) } else { 0 };
    let for_empty_board = match clear.is_perfect {
        true if is_back_to_back && lines == 4 => 3200,
        true => [0, 800, 1200, 1800, 2000][lines],
        false => 0,
    };
    (if is_back_to_back { for_clear * 3 / 2 } else { for_clear }) + for_combo + for_empty_board
}

#[inline(always)]
fn battle_award(mut streak: Streak, Clear { kind, lines, is_perfect, .. }: Clear) -> Award {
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
            let award = Scoring::BlockBattle.award(
                streak,
                Clear { kind, lines, is_perfect, used_hold: false },
                0,
            );
            streak = award.streak;
            assert_eq!((award.points, streak.combo, streak.skips), expected, "{kind:?} {lines}");
        }
    }

    #[test]
    fn the_guideline_pays_spins_chains_and_perfect_clears_by_the_level() {
        use MoveKind::{Lock, MiniSpin, Spin};
        let mut chain = Chain::default();
        for (kind, lines, is_perfect, expected) in [
            (Spin, 0, false, 400),
            (Lock, 4, false, 800),
            (Spin, 2, false, 1800 + 50),
            (MiniSpin, 1, false, 300 + 100),
            (MiniSpin, 0, false, 100),
            (Lock, 4, true, 1200 + 3200),
            (Lock, 3, false, 500 + 50),
            (Spin, 3, false, 1600 + 100),
            (Lock, 2, true, 300 + 150 + 1200),
        ] {
            let clear = Clear { kind, lines, is_perfect, used_hold: false };
            let award = Scoring::Guideline.award(Streak { chain, ..Streak::default() }, clear, 3);
            assert_eq!(award.points, 3 * expected, "{clear:?}");
            chain = chain.after(clear);
        }
    }
}
