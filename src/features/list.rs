//! Where a feature with several values puts them.

use crate::lanes::{BATCH_LANES, Ints, Isa, Plane};

/// The lanes of one vector, in a plane for each value.
pub(super) struct List<'a> {
    planes: &'a mut [Plane],
    lane: usize,
}

impl<'a> List<'a> {
    #[inline(always)]
    pub fn new(planes: &'a mut [Plane], lane: usize) -> Self {
        // The limit changes nothing, but spares every store a bounds check.
        Self { planes, lane: lane.min(BATCH_LANES) }
    }

    /// How many values are still to come.
    #[inline(always)]
    pub fn left(&self) -> usize {
        self.planes.len()
    }

    /// Writes the next value.
    #[inline(always)]
    pub fn push<S: Isa>(&mut self, value: Ints<S>) {
        let plane = self.planes.split_off_first_mut().expect("the catalogue gives each length");
        value.store(&mut plane[self.lane..]);
    }

    #[inline(always)]
    pub fn extend<S: Isa, const N: usize>(&mut self, values: [Ints<S>; N]) {
        for value in values {
            self.push(value);
        }
    }

    /// Writes `value` in all that are left.
    #[inline(always)]
    pub fn fill<S: Isa>(&mut self, value: Ints<S>) {
        while self.left() > 0 {
            self.push(value);
        }
    }
}
