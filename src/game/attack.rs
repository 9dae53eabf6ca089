//! How many rows of garbage a move sends in modern Tetris.

use serde::{Deserialize, Serialize};

use super::{Clear, MoveKind};
use crate::error::Invalid;

const MAX_COMBO_ENTRIES: usize = 24;
/// No entry of the table may be higher, so that a move's attack fits in a byte.
const MAX_ROWS: u8 = 40;

/// The rows that each kind of clear sends: the `[game.attack]` table. The default is Cold Clear's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AttackTable {
    /// For one to four lines.
    pub lines: [u8; 4],
    /// For a mini T-spin that clears one or two.
    pub minis: [u8; 2],
    /// For a full T-spin that clears one to three.
    pub spins: [u8; 3],
    /// Added to a tetris or a spin whose previous clear was one too.
    pub back_to_back: u8,
    /// Added for the first clear of a combo, the second, and so on.
    pub combo: ComboTable,
    /// For a clear that empties the board.
    pub perfect_clear: u8,
    /// Whether that is added to the rest, or takes its place.
    pub perfect_clear_adds: bool,
}

/// The rows for each clear of a combo. The last entry repeats. It is made from a `Vec` of 1 to 24.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<u8>", into = "Vec<u8>")]
pub struct ComboTable([u8; MAX_COMBO_ENTRIES]);

/// The clears that lead up to a move.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Chain {
    /// The moves in a row that have cleared lines, which is the next clear's combo.
    pub clears: u8,
    /// Whether the last clear was a tetris or a spin.
    pub back_to_back: bool,
}

impl Clear {
    /// Whether it is a tetris, or a spin that clears.
    #[inline(always)]
    fn is_difficult(self) -> bool {
        (self.lines == 4) | (self.lines > 0) & self.kind.is_spin()
    }
}

impl Chain {
    /// Whether this clear earns the bonus for back-to-back.
    #[inline(always)]
    pub fn is_continued_by(self, clear: Clear) -> bool {
        self.back_to_back && clear.is_difficult()
    }

    #[inline(always)]
    pub fn after(self, clear: Clear) -> Self {
        // Whether a move clears is too close to a coin toss to branch on.
        let clears = clear.lines > 0;
        Self {
            clears: self.clears.saturating_add(1) * u8::from(clears),
            back_to_back: clear.is_difficult() | (self.back_to_back & !clears),
        }
    }
}

impl Default for AttackTable {
    fn default() -> Self {
        Self::COLD_CLEAR
    }
}

impl AttackTable {
    pub(crate) const COLD_CLEAR: Self = Self {
        lines: [0, 1, 2, 4],
        minis: [0, 1],
        spins: [2, 4, 6],
        back_to_back: 1,
        combo: ComboTable::of(&[0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5]),
        perfect_clear: 10,
        perfect_clear_adds: false,
    };

    pub(super) fn check(&self) -> Result<(), Invalid> {
        let keys: [(_, &[u8]); _] = [
            ("lines", &self.lines),
            ("minis", &self.minis),
            ("spins", &self.spins),
            ("back_to_back", &[self.back_to_back]),
            ("combo", &self.combo.0),
            ("perfect_clear", &[self.perfect_clear]),
        ];
        let mut entries =
            keys.into_iter().flat_map(|(key, all)| all.iter().map(move |&n| (key, n)));
        entries.try_for_each(|(key, rows)| Invalid::unless_in(key, rows, 0..=MAX_ROWS))
    }

    /// A move's attack, before any cancelling.
    #[inline(always)]
    pub(crate) fn rows(&self, before: Chain, clear: Clear) -> u8 {
        let Some(size) = usize::from(clear.lines).checked_sub(1) else { return 0 };
        let for_spin = match clear.kind {
            MoveKind::Spin => self.spins.get(size),
            MoveKind::MiniSpin => self.minis.get(size),
            MoveKind::Lock | MoveKind::Skip => None,
        };
        let rows = for_spin.unwrap_or(&self.lines[size])
            + self.back_to_back * u8::from(before.is_continued_by(clear))
            + self.combo.0[usize::from(before.clears).min(MAX_COMBO_ENTRIES - 1)];
        match (clear.is_perfect, self.perfect_clear_adds) {
            (false, _) => rows,
            (true, true) => rows + self.perfect_clear,
            (true, false) => self.perfect_clear,
        }
    }
}

impl ComboTable {
    const fn of(entries: &[u8]) -> Self {
        let mut table = [entries[entries.len() - 1]; MAX_COMBO_ENTRIES];
        table.split_at_mut(entries.len()).0.copy_from_slice(entries);
        Self(table)
    }
}

impl TryFrom<Vec<u8>> for ComboTable {
    type Error = String;

    fn try_from(entries: Vec<u8>) -> Result<Self, String> {
        match entries.len() {
            1..=MAX_COMBO_ENTRIES => Ok(Self::of(&entries)),
            _ => Err(format!("there must be 1 to {MAX_COMBO_ENTRIES} entries")),
        }
    }
}

impl From<ComboTable> for Vec<u8> {
    /// The entries, without the repeats of the last.
    fn from(ComboTable(table): ComboTable) -> Self {
        let last_step = table.windows(2).rposition(|pair| pair[0] != pair[1]);
        table[..last_step.map_or(1, |step| step + 2)].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use MoveKind::{Lock, MiniSpin, Spin};

    #[test]
    fn attack_follows_the_table_through_combos_and_back_to_back() {
        let mut chain = Chain::default();
        for (kind, lines, is_perfect, expected) in [
            (Lock, 4, false, 4),
            (Spin, 0, false, 0),
            (Spin, 2, false, 5),
            (MiniSpin, 1, false, 1),
            (Spin, 3, false, 8),
            (Lock, 2, false, 2),
            (Spin, 1, false, 4),
            (Lock, 0, false, 0),
            (Lock, 4, true, 10),
            (Lock, 1, false, 0),
        ] {
            let clear = Clear { kind, lines, is_perfect, used_hold: false };
            assert_eq!(AttackTable::default().rows(chain, clear), expected, "{clear:?}");
            chain = chain.after(clear);
        }
    }

    #[test]
    fn the_last_entry_of_a_combo_table_repeats() {
        let combo = ComboTable::try_from(vec![0, 2, 3, 3]).unwrap();
        let table = AttackTable { combo, perfect_clear_adds: true, ..AttackTable::default() };
        let single = Clear { lines: 1, is_perfect: true, ..Clear::default() };
        assert_eq!(table.rows(Chain { clears: 200, back_to_back: true }, single), 13);
        assert_eq!(Vec::from(combo), [0, 2, 3]);
        assert!(ComboTable::try_from(Vec::new()).is_err());
    }
}
