//! A turn's kicks as seen from the place that they lead to, laid out to be tested without a branch.

use std::{array, sync::LazyLock};

use super::{
    MAX_WIDTH, Piece,
    placement_set::{PlacementSet, slot},
    rotation::{KICKS, RotationSystem, Shift},
};

/// More rows than any two kicks differ by. With it, every shift goes the same way.
const MARGIN: i8 = 16;

/// Which slot of a set to read for the first column, and how far to shift its rows so that they line
/// up with those of the place. The two share a number, since loads are what limits a flood.
#[derive(Clone, Copy)]
struct Look(u16);

impl Look {
    const SHIFT_BITS: u16 = 9;
    /// Every set is empty there.
    const NOWHERE: Self = Self(0);

    /// At the places of a rotation from which this shift leads here.
    fn back(turns: u8, (dx, dy): Shift) -> Self {
        let slot = slot(turns.into(), -dx as usize) as u16;
        Self(slot << Self::SHIFT_BITS | (MARGIN - dy) as u16)
    }

    #[inline(always)]
    fn rows(self, set: &PlacementSet, x: usize) -> u64 {
        // The remainder changes nothing, but spares a bounds check.
        let rows = set.rows[x % MAX_WIDTH..][usize::from(self.0 >> Self::SHIFT_BITS)];
        u64::from(rows).wrapping_shl(self.0.into())
    }
}

/// One of the two turns that lead into a rotation.
pub(super) struct TurnInto {
    /// For each kick: where the piece was.
    sources: [Look; KICKS],
    /// For each kick: where those before it would have put the piece.
    earlier: [[Look; KICKS - 1]; KICKS],
}

impl TurnInto {
    /// By the rotation that they lead into.
    #[inline]
    pub fn all(system: RotationSystem, piece: Piece) -> &'static [[Self; 2]; 4] {
        static ALL: LazyLock<[[[[TurnInto; 2]; 4]; 7]; 2]> = LazyLock::new(|| {
            [RotationSystem::InPlace, RotationSystem::Super].map(|system| {
                let into = |piece, to| [1, 3].map(|turns| TurnInto::new(system, piece, to, turns));
                Piece::ALL.map(|piece| array::from_fn(|to| into(piece, to as u8)))
            })
        });
        &ALL[system as usize][piece as usize]
    }

    fn new(system: RotationSystem, piece: Piece, to: u8, turns: u8) -> Self {
        let from = (to + 4 - turns) % 4;
        let kicks = system.kicks(piece, from, turns);
        let mut turn = Self { sources: [Look::NOWHERE; _], earlier: [[Look::NOWHERE; _]; _] };
        for (kick, &(dx, dy)) in kicks.iter().enumerate() {
            turn.sources[kick] = Look::back(from, (dx, dy));
            for (look, &(other_dx, other_dy)) in turn.earlier[kick].iter_mut().zip(&kicks[..kick]) {
                *look = Look::back(to, (dx - other_dx, dy - other_dy));
            }
        }
        turn
    }

    /// The rows of column `x` that a kick leads to from the `reached` places, whether the piece fits
    /// there or not. It takes only the pieces that those before it failed.
    #[inline(always)]
    pub fn rows(&self, kick: usize, x: usize, reached: &PlacementSet, free: &PlacementSet) -> u32 {
        let mut kicked = self.sources[kick].rows(reached, x);
        for earlier in &self.earlier[kick][..kick] {
            kicked &= !earlier.rows(free, x);
        }
        (kicked >> MARGIN) as u32
    }
}
