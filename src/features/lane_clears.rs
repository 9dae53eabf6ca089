//! What the move in each lane of a batch does, for the rules to count.

use std::ops::Range;

use crate::{
    game::{Clear, MoveKind},
    lanes::Plane,
};

/// The [`Clear`] of every lane.
#[derive(Default)]
pub(crate) struct LaneClears {
    kinds: Plane<MoveKind>,
    used_hold: Plane<bool>,
    /// Whether any of those two has been set. Straight drops never do.
    is_set: bool,
    pub(super) lines: Plane,
    pub(super) cells_left: Plane,
}

impl LaneClears {
    /// Makes every lane a plain lock of the piece in hand.
    #[inline]
    pub(super) fn reset(&mut self) {
        if std::mem::take(&mut self.is_set) {
            self.kinds.fill(MoveKind::Lock);
            self.used_hold.fill(false);
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, kind: MoveKind, used_hold: bool) {
        (self.kinds[lane], self.used_hold[lane], self.is_set) = (kind, used_hold, true);
    }

    /// Visits the runs of `lanes` that have one clear. Most moves just lock, so there are few.
    pub fn for_each(&self, lanes: Range<usize>, mut visit: impl FnMut(Range<usize>, Clear)) {
        let mut start = lanes.start;
        for run in self.used_hold[lanes].chunk_by(bool::eq) {
            let quiet = Clear { used_hold: run[0], ..Clear::default() };
            self.for_each_like(start..start + run.len(), quiet, &mut visit);
            start += run.len();
        }
    }

    /// The same for lanes whose moves that just lock have the `quiet` clear.
    fn for_each_like(
        &self,
        lanes: Range<usize>,
        quiet: Clear,
        visit: &mut impl FnMut(Range<usize>, Clear),
    ) {
        let moves = self.kinds[lanes.clone()].iter().zip(&self.lines[lanes.clone()]);
        let mut quiet_from = lanes.start;
        for (lane, (&kind, &lines)) in lanes.clone().zip(moves) {
            if kind == MoveKind::Lock && lines == 0 {
                continue;
            }
            if quiet_from < lane {
                visit(quiet_from..lane, quiet);
            }
            let is_perfect = self.cells_left[lane] == 0;
            visit(lane..lane + 1, Clear { kind, lines: lines as u8, is_perfect, ..quiet });
            quiet_from = lane + 1;
        }
        if quiet_from < lanes.end {
            visit(quiet_from..lanes.end, quiet);
        }
    }
}
