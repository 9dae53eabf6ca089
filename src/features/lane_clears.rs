//! What the move in each lane of a batch does, for the rules to count.

use std::ops::Range;

use crate::{
    game::{Clear, MoveKind},
    lanes::Plane,
};

/// The [`Clear`] of every lane.
#[derive(Default)]
pub(crate) struct LaneClears {
    pub(super) kinds: Plane<MoveKind>,
    pub(super) lines: Plane,
    pub(super) cells_left: Plane,
}

impl LaneClears {
    /// Visits the runs of `lanes` that have one clear. Most moves just lock, so there are few.
    pub fn for_each(&self, lanes: Range<usize>, mut visit: impl FnMut(Range<usize>, Clear)) {
        let moves = self.kinds[lanes.clone()].iter().zip(&self.lines[lanes.clone()]);
        let mut quiet_from = lanes.start;
        for (lane, (&kind, &lines)) in lanes.clone().zip(moves) {
            if kind == MoveKind::Lock && lines == 0 {
                continue;
            }
            if quiet_from < lane {
                visit(quiet_from..lane, Clear::default());
            }
            let is_perfect = self.cells_left[lane] == 0;
            visit(lane..lane + 1, Clear { kind, lines: lines as u8, is_perfect });
            quiet_from = lane + 1;
        }
        if quiet_from < lanes.end {
            visit(quiet_from..lanes.end, Clear::default());
        }
    }
}
