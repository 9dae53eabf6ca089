//! Columns of thirty-two rows, for tall stacks. They take two registers.

use std::ops::Not;

use fearless_simd::prelude::*;

use super::{Bits, Flags, Ints, Isa, operators::pair_operators};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Bits32<S: Isa>(S::u32s, S::u32s);

pair_operators!(Bits32: BitAnd bitand, BitOr bitor, BitXor bitxor, Add add, Sub sub);

impl<S: Isa> Not for Bits32<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0, !self.1)
    }
}

impl<S: Isa> Bits32<S> {
    #[inline(always)]
    fn widened(ints: Ints<S>) -> Self {
        let (low, high) = ints.0.widen();
        Self(low.cast_unsigned(), high.cast_unsigned())
    }

    /// Every lane must be small.
    #[inline(always)]
    fn narrowed(self) -> Ints<S> {
        Ints(self.0.cast_signed().saturating_narrow(self.1.cast_signed()))
    }

    /// Each lane moved down by its own number of rows.
    #[inline(always)]
    fn down_by(self, rows: Ints<S>) -> Self {
        let rows = Self::widened(rows);
        Self(self.0 << rows.0, self.1 << rows.1)
    }

    #[inline(always)]
    fn negated(self) -> Self {
        Self::splat(self.0.token(), 0) - self
    }
}

impl<S: Isa> Bits for Bits32<S> {
    type Isa = S;
    type Word = u32;
    const ROWS: u8 = 32;

    #[inline(always)]
    fn word(column: u32) -> u32 {
        column
    }

    #[inline(always)]
    fn splat(isa: S, column: u32) -> Self {
        Self(S::u32s::splat(isa, column), S::u32s::splat(isa, column))
    }

    #[inline(always)]
    fn load(isa: S, words: &[u32]) -> Self {
        let (low, high) = words[..Self::LANES].split_at(Self::LANES / 2);
        Self(S::u32s::from_slice(isa, low), S::u32s::from_slice(isa, high))
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        let (low, high) = words[..Self::LANES].split_at_mut(Self::LANES / 2);
        self.0.store_slice(low);
        self.1.store_slice(high);
    }

    #[inline(always)]
    fn from_nibbles(nibbles: Ints<S>, y: Ints<S>) -> Self {
        Self::widened(nibbles).down_by(y * -1 + 28)
    }

    #[inline(always)]
    fn nibbles(self, y: Ints<S>) -> Ints<S> {
        self.down_by(y).up(28).narrowed()
    }

    #[inline(always)]
    fn cell(self, y: u32) -> Ints<S> {
        self.down(y).up(31).narrowed()
    }

    #[inline(always)]
    fn unless(self, flags: Flags<S>) -> Self {
        self & !Self::widened(Ints(flags.0.to_vector()))
    }

    #[inline(always)]
    fn up(self, rows: u32) -> Self {
        Self(self.0 >> rows, self.1 >> rows)
    }

    #[inline(always)]
    fn down(self, rows: u32) -> Self {
        Self(self.0 << rows, self.1 << rows)
    }

    #[inline(always)]
    fn shadow(self) -> Self {
        self | self.negated()
    }

    #[inline(always)]
    fn sky(self) -> Self {
        Self(self.0.saturating_sub(1), self.1.saturating_sub(1)) & !self
    }

    #[inline(always)]
    fn count(self) -> Ints<S> {
        Self(self.0.count_ones(), self.1.count_ones()).narrowed()
    }

    #[inline(always)]
    fn any(self) -> bool {
        (self.0 | self.1).simd_eq(0).any_false()
    }

    /// The exponent of the highest cell's bit, since no common vector instruction counts zeros.
    #[inline(always)]
    fn height(self) -> Ints<S> {
        if Ints::<S>::IS_AVX512 {
            return self.shadow().count();
        }
        let Self(low, high) = self & self.negated();
        let floats: [S::f32s; 2] = [low.cast_signed().to_float(), high.cast_signed().to_float()];
        let exponent = Self(floats[0].to_bits(), floats[1].to_bits()).up(23).narrowed() & 0xff;
        exponent.equals(0).select(0, exponent * -1 + (127 + 32))
    }
}
