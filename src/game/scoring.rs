//! What a move is worth.

use serde::{Deserialize, Serialize};

use super::Move;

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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Streak {
    /// The lines of the latest move that cleared any.
    pub last_clear: u8,
    pub combo: u8,
    pub skips: u8,
}

impl Scoring {
    /// Block Battle's points by lines, and then by lines with a T-spin.
    pub(crate) const BATTLE_POINTS: [[u8; 5]; 2] = [[0, 0, 3, 6, 10], [0, 5, 10, 6, 10]];
    /// Block Battle's points for an empty board, in place of all others.
    pub(crate) const PERFECT_CLEAR: u8 = 18;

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

    /// The points of a move at level 0.
    pub(crate) fn plain_points(
        self,
        mut streak: Streak,
        made: Move,
        lines: u8,
        emptied: bool,
    ) -> u64 {
        self.award(&mut streak, made, lines, emptied, 0)
    }

    /// The points for a move, which also goes into `streak`.
    #[inline(always)]
    pub(super) fn award(
        self,
        streak: &mut Streak,
        made: Move,
        lines: u8,
        emptied: bool,
        level: u8,
    ) -> u64 {
        let previous = streak.last_clear;
        streak.last_clear = if lines > 0 { lines } else { previous };
        match self {
            Self::Lines => lines.into(),
            Self::Classic if lines == 4 && previous == 4 => 1200,
            Self::Classic => [0, 100, 200, 300, 800][usize::from(lines)],
            Self::Nes => [0, 40, 100, 300, 1200][usize::from(lines)] * (u64::from(level) + 1),
            Self::BlockBattle => {
                let points = streak.battle(made, lines);
                if emptied { Self::PERFECT_CLEAR.into() } else { points }
            }
        }
    }
}

impl Streak {
    fn battle(&mut self, made: Move, lines: u8) -> u64 {
        if made == Move::Skip {
            self.skips = self.skips.saturating_sub(1);
            return 0;
        }
        if lines == 0 {
            self.combo = 0;
            return 0;
        }
        let spin = matches!(made, Move::Spin(_));
        let points = Scoring::BATTLE_POINTS[usize::from(spin)][usize::from(lines)];
        let bonus = self.combo;
        self.combo = self.combo.saturating_add((points > 0).into());
        self.skips = self.skips.saturating_add((lines == 4 || (spin && lines == 2)).into());
        u64::from(points) + u64::from(bonus)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Piece, Placement};

    const T: Placement = Placement { piece: Piece::T, turns: 0, x: 0, y: 0 };

    fn points(scoring: Scoring, last_clear: u8) -> [u64; 5] {
        let streak = Streak { last_clear, ..Streak::default() };
        [0, 1, 2, 3, 4].map(|lines| scoring.award(&mut { streak }, Move::Lock(T), lines, false, 0))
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
        for (made, lines, emptied, expected) in [
            (Move::Lock(T), 1, false, (0, 0, 0)),
            (Move::Lock(T), 4, false, (10, 1, 1)),
            (Move::Lock(T), 1, false, (1, 1, 1)),
            (Move::Spin(T), 2, false, (11, 2, 2)),
            (Move::Skip, 0, false, (0, 2, 1)),
            (Move::Spin(T), 1, false, (7, 3, 1)),
            (Move::Lock(T), 3, false, (9, 4, 1)),
            (Move::Lock(T), 2, true, (18, 5, 1)),
            (Move::Skip, 0, true, (18, 5, 0)),
            (Move::Spin(T), 0, false, (0, 0, 0)),
        ] {
            let points = Scoring::BlockBattle.award(&mut streak, made, lines, emptied, 0);
            assert_eq!((points, streak.combo, streak.skips), expected, "{made:?} {lines}");
        }
    }
}
