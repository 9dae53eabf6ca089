//! Garbage in modern Tetris: it waits, is cancelled by attack, and rises.

use serde::{Deserialize, Serialize};

use super::{AttackTable, Chain, Clear, Rows};
use crate::{
    error::Invalid,
    random::{self, Stream},
};

/// A rate is counted in whole parts of a row, so that rows arrive alike on every platform.
const PARTS_PER_ROW: u64 = 1_000_000;

/// How waiting garbage enters the board: the `[game.garbage]` table. The default is Cold Clear's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GarbageHabits {
    /// The most rows that rise after one move. The rest go on waiting.
    pub at_once: u8,
    /// The chance that the hole is drawn anew for each row after the first.
    pub messiness: f64,
    /// Whether none rises after a move that clears lines.
    pub held_back_by_clears: bool,
}

/// The part of a [`Ruleset`](super::Ruleset) that makes a game one of attack.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Exchange {
    pub attack: AttackTable,
    pub habits: GarbageHabits,
    /// What arrives with each piece, in [`PARTS_PER_ROW`].
    pub(super) arrivals: u32,
}

impl Default for GarbageHabits {
    fn default() -> Self {
        Self { at_once: 10, messiness: 0.3, held_back_by_clears: false }
    }
}

impl GarbageHabits {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("at_once", self.at_once, 1..=u8::MAX)?;
        Invalid::unless_in("messiness", self.messiness, 0.0..=1.0)
    }

    /// The column of the hole in each row of garbage that rises at once.
    pub(crate) fn holes(self, width: u8, stream: &mut Stream) -> impl Iterator<Item = u8> {
        let mut hole = random::below(stream, width.into());
        std::iter::repeat_with(move || {
            let this = hole as u8;
            if random::unit(stream) < self.messiness {
                hole = random::below(stream, width.into());
            }
            this
        })
    }
}

impl Exchange {
    pub(super) fn new(attack: AttackTable, habits: GarbageHabits, rows_per_piece: f64) -> Self {
        Self { attack, habits, arrivals: (rows_per_piece * PARTS_PER_ROW as f64).round() as u32 }
    }

    pub fn rows_per_piece(&self) -> f64 {
        f64::from(self.arrivals) / PARTS_PER_ROW as f64
    }

    /// What a move does, given the `chain` and the `waiting` rows before it.
    #[inline(always)]
    pub fn rows(&self, chain: Chain, clear: Clear, waiting: u8) -> Rows {
        let attack = self.attack.rows(chain, clear);
        let is_held_back = self.habits.held_back_by_clears && clear.lines > 0;
        let most = if is_held_back { 0 } else { self.habits.at_once };
        Rows {
            attack,
            sent: attack.saturating_sub(waiting),
            rising: waiting.saturating_sub(attack).min(most),
        }
    }

    /// The rows that begin to wait after the move of a game that has had so many pieces.
    #[inline]
    pub(super) fn arrivals(&self, pieces: u64) -> u8 {
        let arrivals = u64::from(self.arrivals);
        let left_over = pieces % PARTS_PER_ROW * arrivals % PARTS_PER_ROW;
        ((left_over + arrivals) / PARTS_PER_ROW) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exchange(habits: GarbageHabits, rate: f64) -> Exchange {
        Exchange::new(AttackTable::default(), habits, rate)
    }

    #[test]
    fn attack_cancels_waiting_rows_before_any_is_sent_or_rises() {
        let tetris = Clear { lines: 4, ..Clear::default() };
        let rows = |habits, clear, waiting| {
            let Rows { attack, sent, rising } =
                exchange(habits, 0.0).rows(Chain::default(), clear, waiting);
            [attack, sent, rising]
        };
        let usual = GarbageHabits::default();
        assert_eq!(rows(usual, tetris, 1), [4, 3, 0]);
        assert_eq!(rows(usual, tetris, 7), [4, 0, 3]);
        assert_eq!(rows(usual, Clear::default(), 14), [0, 0, 10]);
        let blocking = GarbageHabits { held_back_by_clears: true, at_once: 8, ..usual };
        assert_eq!(rows(blocking, tetris, 7), [4, 0, 0]);
        assert_eq!(rows(blocking, Clear::default(), 14), [0, 0, 8]);
    }

    #[test]
    fn rows_arrive_at_the_rate() {
        for (rate, expected) in [(0.0, 0), (0.1, 100), (0.35, 350), (2.5, 2500)] {
            let exchange = exchange(GarbageHabits::default(), rate);
            let rows: u64 = (0..1000).map(|pieces| u64::from(exchange.arrivals(pieces))).sum();
            assert_eq!(rows, expected);
        }
    }

    #[test]
    fn a_hole_moves_as_often_as_the_messiness_says() {
        let holes: Vec<_> =
            GarbageHabits::default().holes(10, &mut random::stream(1)).take(10_001).collect();
        let moves = holes.windows(2).filter(|pair| pair[0] != pair[1]).count();
        // One new hole in ten is the old one again.
        assert!((2550..2850).contains(&moves), "{moves}");
    }
}
