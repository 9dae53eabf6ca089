//! The totals of a game of attack.

use serde::{Deserialize, Serialize};

use super::{Chain, Outcome};

/// What a player has achieved in a game of attack. In any other, all stay 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Feats {
    /// The rows of attack, before cancelling.
    pub attack: u64,
    /// The T-spins that cleared lines, full or mini.
    pub t_spins: u64,
    /// The clears that emptied the board.
    pub perfect_clears: u64,
    /// The most clears in a row, not counting the first.
    pub longest_combo: u8,
}

impl Feats {
    /// Takes in a move, which has left this `chain`.
    #[inline(always)]
    pub(super) fn count(&mut self, Outcome { clear, rows, .. }: Outcome, chain: Chain) {
        let Some(combo) = chain.clears.checked_sub(1) else { return };
        self.attack += u64::from(rows.attack);
        self.t_spins += u64::from(clear.kind.is_spin());
        self.perfect_clears += u64::from(clear.is_perfect);
        self.longest_combo = self.longest_combo.max(combo);
    }
}
