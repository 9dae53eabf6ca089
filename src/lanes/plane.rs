//! One value for every placement of a batch.

use std::ops::{Deref, DerefMut};

use fearless_simd::{i16x16, prelude::*};

use super::{FLOAT_LANES, Isa, MAX_LANES};

/// Enough for a dozen positions, and small enough to stay in the first-level cache.
pub(crate) const BATCH_LANES: usize = 320;

/// It has slack at the end, so that a vector of any size can start in any lane.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Plane<T = i16>([T; BATCH_LANES + MAX_LANES]);

impl Plane {
    /// The numbers for one [`Floats`](super::Floats).
    #[inline(always)]
    pub(super) fn window<S: Isa>(&self, isa: S, lane: usize) -> i16x16<S> {
        i16x16::from_slice(isa, &self[lane..][..FLOAT_LANES])
    }

    /// Whether those are all the same.
    #[inline(always)]
    pub fn is_uniform<S: Isa>(&self, isa: S, lane: usize) -> bool {
        self.window(isa, lane).simd_eq(self[lane]).all_true()
    }

    /// Whether any of those is above zero.
    #[inline(always)]
    pub fn any<S: Isa>(&self, isa: S, lane: usize) -> bool {
        self.window(isa, lane).simd_gt(0).any_true()
    }
}

impl<T: Copy + Default> Default for Plane<T> {
    fn default() -> Self {
        Self([T::default(); _])
    }
}

impl<T> Deref for Plane<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Plane<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
