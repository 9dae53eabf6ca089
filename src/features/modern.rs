//! Features of modern Tetris: attack, spins, chains, the hold and waiting garbage.

use super::counted::{CountedMove, Earned, Stretch};
use crate::game::{Chain, Piece};

/// Longer combos look alike in the table, and so does more garbage.
const LONGEST_COMBO: u8 = 15;
const MOST_GARBAGE: u8 = 20;
/// The entries in each part of `modern_context`. The first is an empty hold or each piece, without
/// and with back-to-back.
const PARTS: [i16; 3] = [16, LONGEST_COMBO as i16 + 1, MOST_GARBAGE as i16 + 1];
pub(super) const CONTEXT_ENTRIES: usize = (PARTS[0] + PARTS[1] + PARTS[2]) as usize;

impl CountedMove<'_> {
    #[inline(always)]
    fn earned(&self) -> Earned {
        self.earlier.and(self.rules, self.before, self.clear)
    }

    fn chain(&self) -> Chain {
        self.before.streak.chain.after(self.clear)
    }

    pub fn hold(&self) -> Option<Piece> {
        if self.clear.used_hold { Some(self.before.piece) } else { self.before.hold }
    }

    /// What cancelling leaves, whether it rises now or later.
    fn garbage_left(&self) -> u8 {
        let attack = Earned::NOTHING.and(self.rules, self.before, self.clear).attack;
        self.before.waiting.saturating_sub(attack as u8)
    }
}

pub(super) fn attack(made: &CountedMove) -> i16 {
    made.earned().attack as i16
}

pub(super) fn clear_kinds(made: &CountedMove, out: &mut Stretch) {
    made.earned().clear_kinds.into_iter().for_each(|count| out.push(count.into()));
}

pub(super) fn t_spins(made: &CountedMove) -> i16 {
    made.earned().clear_kinds[4..].iter().map(|&count| i16::from(count)).sum()
}

pub(super) fn perfect_clears(made: &CountedMove) -> i16 {
    made.earned().perfect_clears.into()
}

pub(super) fn combo_clears(made: &CountedMove) -> i16 {
    made.earned().combo_clears.into()
}

pub(super) fn wasted_t(made: &CountedMove) -> i16 {
    made.earned().wasted_t.into()
}

pub(super) fn wasted_i(made: &CountedMove) -> i16 {
    made.earned().wasted_i.into()
}

pub(super) fn back_to_back(made: &CountedMove) -> i16 {
    made.chain().back_to_back.into()
}

pub(super) fn clears_in_a_row(made: &CountedMove) -> i16 {
    made.chain().clears.into()
}

pub(super) fn holds_t(made: &CountedMove) -> i16 {
    (made.hold() == Some(Piece::T)).into()
}

pub(super) fn holds_i(made: &CountedMove) -> i16 {
    (made.hold() == Some(Piece::I)).into()
}

pub(super) fn waiting_garbage(made: &CountedMove) -> i16 {
    made.garbage_left().into()
}

pub(super) fn modern_context(made: &CountedMove, first: i16, slots: &mut Stretch) {
    let (chain, hold) = (made.chain(), made.hold().map_or(0, |piece| piece as u8 + 1));
    let entries = [
        2 * hold + u8::from(chain.back_to_back),
        chain.clears.min(LONGEST_COMBO),
        made.garbage_left().min(MOST_GARBAGE),
    ];
    slots.push_parts(first, entries.map(i16::from), PARTS);
}
