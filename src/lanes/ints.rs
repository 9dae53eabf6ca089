//! A small whole number, or a yes or no, in each lane.

use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Mul, Not, Sub};

use fearless_simd::{prelude::*, u8x16};

use super::{Isa, operators::operators};

/// An `i16` in each lane: a height, a count, a feature's value.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ints<S: Isa>(pub(super) S::i16s);

/// The outcome of a comparison in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Flags<S: Isa>(pub(super) S::mask16s);

/// The right side of an operation: a vector, or one number for all lanes.
pub(crate) trait Operand<S: Isa>: Copy {
    fn lanes(self, isa: S) -> S::i16s;
}

impl<S: Isa> Operand<S> for Ints<S> {
    #[inline(always)]
    fn lanes(self, _: S) -> S::i16s {
        self.0
    }
}

impl<S: Isa> Operand<S> for i16 {
    #[inline(always)]
    fn lanes(self, isa: S) -> S::i16s {
        S::i16s::splat(isa, self)
    }
}

macro_rules! with_operand {
    ($($name:ident -> $output:ident = $method:ident;)+) => {$(
        #[inline(always)]
        pub fn $name(self, other: impl Operand<S>) -> $output<S> {
            $output(self.0.$method(other.lanes(self.0.token())))
        }
    )+};
}

impl<S: Isa> Ints<S> {
    pub const LANES: usize = <S::i16s as SimdBase<S>>::LEN;
    /// AVX-512 counts bits, and shifts each lane by its own amount, in one instruction.
    pub(super) const IS_AVX512: bool = Self::LANES == 32;

    #[inline(always)]
    pub fn splat(isa: S, value: i16) -> Self {
        Self(value.lanes(isa))
    }

    #[inline(always)]
    pub fn load(isa: S, values: &[i16]) -> Self {
        Self(S::i16s::from_slice(isa, &values[..Self::LANES]))
    }

    #[inline(always)]
    pub fn store(self, values: &mut [i16]) {
        self.0.store_slice(&mut values[..Self::LANES]);
    }

    #[inline(always)]
    pub fn largest(self) -> i16 {
        self.0.reduce_max()
    }

    with_operand! {
        min -> Ints = min;
        max -> Ints = max;
        equals -> Flags = simd_eq;
        above -> Flags = simd_gt;
        below -> Flags = simd_lt;
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// `self` where it is from 0 to `limit`, and `limit` elsewhere.
    #[inline(always)]
    pub fn within(self, limit: u16) -> Self {
        Self(self.0.cast_unsigned().min(limit).cast_signed())
    }

    #[inline(always)]
    pub fn count_ones(self) -> Self {
        Self(self.0.count_ones())
    }

    /// The quotient and the remainder by a power of two.
    #[inline(always)]
    pub fn div_rem(self, divisor: i16) -> (Self, Self) {
        (Self(self.0 >> divisor.ilog2()), self & (divisor - 1))
    }

    /// `table[self]`, for lanes from 0 to 15.
    #[inline(always)]
    pub fn look_up(self, table: &[u8; 16]) -> Self {
        Self(look_up_bytes::<S>(self.0.bitcast(), table).bitcast::<S::i16s>() & 0xff)
    }
}

/// `table[index]` in each byte.
#[inline(always)]
pub(super) fn look_up_bytes<S: Isa>(indices: S::u8s, table: &[u8; 16]) -> S::u8s {
    S::u8s::block_splat(u8x16::load_array_ref(indices.token(), table))
        .swizzle_dyn_within_blocks(indices)
}

impl<S: Isa> Flags<S> {
    /// `yes` in the lanes that are set, and `no` in the rest.
    #[inline(always)]
    pub fn select(self, yes: impl Operand<S>, no: impl Operand<S>) -> Ints<S> {
        let isa = self.0.token();
        Ints(self.0.select(yes.lanes(isa), no.lanes(isa)))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any_true()
    }

    /// One in the lanes that are set, and zero in the rest.
    #[inline(always)]
    pub fn ones(self) -> Ints<S> {
        Ints(-self.0.to_vector())
    }
}

operators!(Flags: BitAnd bitand, BitOr bitor);

macro_rules! arithmetic {
    ($($operator:ident $method:ident),+) => {$(
        impl<S: Isa, T: Operand<S>> $operator<T> for Ints<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: T) -> Self {
                Self(self.0.$method(other.lanes(self.0.token())))
            }
        }
    )+};
}
arithmetic!(Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Isa> AddAssign for Ints<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Isa> Not for Flags<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
