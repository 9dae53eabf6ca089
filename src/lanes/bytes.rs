//! Two small numbers in each lane, so that one instruction works on both.

use fearless_simd::prelude::*;

use super::{Ints, Isa, ints::look_up_bytes, operators::operators};

#[derive(Clone, Copy)]
pub(crate) struct BytePairs<S: Isa>(S::u8s);

operators!(BytePairs: Add add, Sub sub);

impl<S: Isa> BytePairs<S> {
    #[inline(always)]
    pub fn splat(isa: S, value: u8) -> Self {
        Self(S::u8s::splat(isa, value))
    }

    /// The same number twice, from 0 to 255.
    #[inline(always)]
    pub fn both(value: Ints<S>) -> Self {
        Self((value * 0x0101).0.bitcast())
    }

    /// Both must be from 0 to 255.
    #[inline(always)]
    pub fn of(first: Ints<S>, second: Ints<S>) -> Self {
        Self((first.0 | (second.0 << 8)).bitcast())
    }

    #[inline(always)]
    pub fn load(isa: S, pairs: &[[u8; 2]]) -> Self {
        Self(S::u8s::from_slice(isa, pairs[..Ints::<S>::LANES].as_flattened()))
    }

    #[inline(always)]
    pub fn store(self, pairs: &mut [[u8; 2]]) {
        self.0.store_slice(pairs[..Ints::<S>::LANES].as_flattened_mut());
    }

    /// `table[self]`, for numbers from 0 to 15.
    #[inline(always)]
    pub fn look_up(self, table: &[u8; 16]) -> Self {
        Self(look_up_bytes::<S>(self.0, table))
    }

    #[inline(always)]
    pub fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// `yes` for the numbers that equal `other`, and `no` for the rest.
    #[inline(always)]
    pub fn if_equal(self, other: Self, yes: Self, no: Self) -> Self {
        Self(self.0.simd_eq(other.0).select(yes.0, no.0))
    }

    /// The first and the second number of each lane.
    #[inline(always)]
    pub fn split(self) -> [Ints<S>; 2] {
        let both = self.0.bitcast::<S::u16s>();
        [Ints((both & 0xff).cast_signed()), Ints((both >> 8).cast_signed())]
    }

    /// The sum of each lane's two numbers.
    #[inline(always)]
    pub fn total(self) -> Ints<S> {
        let [first, second] = self.split();
        first + second
    }

    /// The smaller number of each lane.
    #[inline(always)]
    pub fn smaller(self) -> Ints<S> {
        let second = self.0.bitcast::<S::u16s>() >> 8;
        Ints(self.0.min(second.bitcast::<S::u8s>()).bitcast())
    }

    /// The larger number of each lane.
    #[inline(always)]
    pub fn larger(self) -> Ints<S> {
        let both = self.0.bitcast::<S::u16s>();
        Ints((both.max(both << 8) >> 8).cast_signed())
    }
}
