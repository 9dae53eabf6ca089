//! A move as the rules count it, for the features of `counters`, `modern` and `queue`.
//!
//! Those are ordinary functions of one move. They are worked out once for each run of lanes whose
//! moves do the same.

use std::ops::Range;

use crate::{
    game::{Clear, MoveKind, Piece, Position, Ruleset},
    lanes::Plane,
};

/// A position, and what the moves that led to it have earned.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub position: &'a Position,
    pub earlier: &'a Earned,
}

/// What some moves have earned together. A line of play that is judged by its last board is shown
/// the sums over all its moves.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Earned {
    pub lines: u8,
    pub(super) attack: u16,
    /// Singles to tetrises without a spin, minis that clear, and T-spin singles to triples.
    pub(super) clear_kinds: [u8; 8],
    pub(super) perfect_clears: u8,
    /// Clears that came right after another.
    pub(super) combo_clears: u8,
    /// T pieces that made no clearing spin, and I pieces that made no tetris.
    pub(super) wasted_t: u8,
    pub(super) wasted_i: u8,
}

/// A move as the rules count it, without its place.
pub(super) struct CountedMove<'a> {
    pub rules: &'a Ruleset,
    pub before: &'a Position,
    /// By the moves before it, on a line of play that is judged by its last board.
    pub earlier: &'a Earned,
    pub clear: Clear,
}

/// Where such a feature puts its values: in the same lanes of one plane after the other.
pub(super) struct Stretch<'a> {
    pub planes: &'a mut [Plane],
    pub lanes: Range<usize>,
}

impl Stretch<'_> {
    /// Writes the next value.
    pub fn push(&mut self, value: i16) {
        let plane = self.planes.split_off_first_mut().expect("the catalogue gives each length");
        plane[self.lanes.clone()].fill(value);
    }

    /// Writes a table whose parts have these `sizes`, and one active entry each.
    pub fn push_parts<const N: usize>(
        &mut self,
        mut first: i16,
        entries: [i16; N],
        sizes: [i16; N],
    ) {
        for (entry, size) in entries.into_iter().zip(sizes) {
            self.push(first + entry);
            first += size;
        }
    }
}

impl Earned {
    pub const NOTHING: Self = Self {
        lines: 0,
        attack: 0,
        clear_kinds: [0; _],
        perfect_clears: 0,
        combo_clears: 0,
        wasted_t: 0,
        wasted_i: 0,
    };

    /// With one more move, from the position `before`.
    #[inline(always)]
    pub fn and(&self, rules: &Ruleset, before: &Position, clear: Clear) -> Self {
        let (mut sums, chain) = (*self, before.streak.chain);
        let lines = usize::from(clear.lines);
        let kind = match clear.kind {
            _ if lines == 0 => None,
            MoveKind::MiniSpin => Some(4),
            MoveKind::Spin => Some(4 + lines),
            MoveKind::Lock | MoveKind::Skip => Some(lines - 1),
        };
        let piece = match clear.kind {
            MoveKind::Skip => None,
            _ if clear.used_hold => before.swapped_piece(rules),
            _ => Some(before.piece),
        };
        sums.lines += clear.lines;
        sums.attack += u16::from(rules.attack_table().rows(chain, clear));
        kind.into_iter().for_each(|kind| sums.clear_kinds[kind] += 1);
        sums.perfect_clears += u8::from(clear.is_perfect && lines > 0);
        sums.combo_clears += u8::from(chain.clears > 0 && lines > 0);
        sums.wasted_t += u8::from(piece == Some(Piece::T) && kind.is_none_or(|kind| kind < 4));
        sums.wasted_i += u8::from(piece == Some(Piece::I) && lines < 4);
        sums
    }
}
