//! Thirty-two whole numbers at every level, for the sums of a quantised layer.

use fearless_simd::{i16x32, prelude::*};

use super::{Floats, Isa, operators::operators};

pub(crate) const SHORT_LANES: usize = 32;

/// Sums wrap around, so they are the same in any order.
#[derive(Clone, Copy)]
pub(crate) struct Shorts<S: Isa>(i16x32<S>);

operators!(Shorts: Add add);

impl<S: Isa> Shorts<S> {
    #[inline(always)]
    pub fn load(isa: S, values: &[i16; SHORT_LANES]) -> Self {
        Self(i16x32::from_slice(isa, values))
    }

    #[inline(always)]
    pub fn to_floats(self) -> [Floats<S>; 2] {
        let (low, high) = self.0.split();
        [Floats::of_shorts(low), Floats::of_shorts(high)]
    }
}
