//! An `f32` for each lane of [`Ints`], which takes two registers.

use fearless_simd::prelude::*;

use super::{Ints, Isa, operators::pair_operators};

#[derive(Clone, Copy)]
pub(crate) struct FloatPair<S: Isa>(S::f32s, S::f32s);

pair_operators!(FloatPair: Add add, Sub sub, Mul mul, Div div);

impl<S: Isa> FloatPair<S> {
    #[inline(always)]
    pub fn splat(isa: S, value: f32) -> Self {
        Self(S::f32s::splat(isa, value), S::f32s::splat(isa, value))
    }

    /// No lane may be NaN, which instruction sets treat differently.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.min(other.1))
    }

    /// No lane may be NaN.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.max(other.1))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs(), self.1.abs())
    }

    /// `yes` in the lanes that are below `other`, and `no` in the rest.
    #[inline(always)]
    pub fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        let (low, high) = (self.0.simd_lt(other.0), self.1.simd_lt(other.1));
        Self(low.select(yes.0, no.0), high.select(yes.1, no.1))
    }

    /// `yes` in the lanes that equal `other`, and `no` in the rest.
    #[inline(always)]
    pub fn if_equal(self, other: Self, yes: Self, no: Self) -> Self {
        let (low, high) = (self.0.simd_eq(other.0), self.1.simd_eq(other.1));
        Self(low.select(yes.0, no.0), high.select(yes.1, no.1))
    }

    /// Works a lane at a time.
    pub fn zip_with(mut self, other: Self, function: impl Fn(f32, f32) -> f32) -> Self {
        for (ours, theirs) in [(&mut self.0, other.0), (&mut self.1, other.1)] {
            for (a, &b) in ours.as_mut_slice().iter_mut().zip(theirs.as_slice()) {
                *a = function(*a, b);
            }
        }
        self
    }

    /// The high and the low half of each lane's bits, to be kept among whole numbers.
    #[inline(always)]
    pub fn halves(self) -> [Ints<S>; 2] {
        let (a, b) = (self.0.bitcast::<S::i32s>(), self.1.bitcast::<S::i32s>());
        [
            Ints((a >> 16).saturating_narrow(b >> 16)),
            Ints((a << 16 >> 16).saturating_narrow(b << 16 >> 16)),
        ]
    }
}

impl<S: Isa> From<Ints<S>> for FloatPair<S> {
    #[inline(always)]
    fn from(ints: Ints<S>) -> Self {
        let (low, high) = ints.0.widen();
        Self(low.to_float(), high.to_float())
    }
}
