//! Columns of sixteen rows, which most stacks fit in.

use std::ops::Not;

use fearless_simd::prelude::*;

use super::{Bits, Flags, Ints, Isa, ints::look_up_bytes, operators::operators};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Bits16<S: Isa>(S::u16s);

operators!(Bits16: BitAnd bitand, BitOr bitor, BitXor bitxor, Add add, Sub sub);

impl<S: Isa> Not for Bits16<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Isa> Bits16<S> {
    /// Each lane moved down by its own number of rows, from 0 to 15.
    #[inline(always)]
    fn down_by(lanes: S::u16s, rows: Ints<S>) -> S::u16s {
        const POWERS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        if Ints::<S>::IS_AVX512 {
            // Without the mask, the compiler guards each shift against a larger amount.
            return lanes << (rows.0.cast_unsigned() & 15);
        }
        let bytes = ((rows.0 | (rows.0 << 8)) ^ 0x0800).bitcast();
        lanes * look_up_bytes::<S>(bytes, &POWERS).bitcast::<S::u16s>()
    }

    #[inline(always)]
    fn negated(self) -> S::u16s {
        (-self.0.cast_signed()).cast_unsigned()
    }
}

impl<S: Isa> Bits for Bits16<S> {
    type Isa = S;
    type Word = u16;
    const ROWS: u8 = 16;

    #[inline(always)]
    fn word(column: u32) -> u16 {
        (column >> 16) as u16
    }

    #[inline(always)]
    fn splat(isa: S, column: u32) -> Self {
        Self(S::u16s::splat(isa, Self::word(column)))
    }

    #[inline(always)]
    fn load(isa: S, words: &[u16]) -> Self {
        Self(S::u16s::from_slice(isa, &words[..Self::LANES]))
    }

    #[inline(always)]
    fn store(self, words: &mut [u16]) {
        self.0.store_slice(&mut words[..Self::LANES]);
    }

    #[inline(always)]
    fn from_nibbles(nibbles: Ints<S>, y: Ints<S>) -> Self {
        Self(Self::down_by(nibbles.0.cast_unsigned(), y * -1 + 12))
    }

    #[inline(always)]
    fn nibbles(self, y: Ints<S>) -> Ints<S> {
        Ints((Self::down_by(self.0, y) >> 12).cast_signed())
    }

    #[inline(always)]
    fn cell(self, y: u32) -> Ints<S> {
        Ints(((self.0 << y) >> 15).cast_signed())
    }

    #[inline(always)]
    fn unless(self, flags: Flags<S>) -> Self {
        Self(self.0 & !flags.0.to_vector().cast_unsigned())
    }

    #[inline(always)]
    fn up(self, rows: u32) -> Self {
        Self(self.0 >> rows)
    }

    #[inline(always)]
    fn down(self, rows: u32) -> Self {
        Self(self.0 << rows)
    }

    #[inline(always)]
    fn shadow(self) -> Self {
        Self(self.0 | self.negated())
    }

    #[inline(always)]
    fn sky(self) -> Self {
        Self(self.0.saturating_sub(1) & !self.0)
    }

    #[inline(always)]
    fn count(self) -> Ints<S> {
        Ints(self.0.count_ones().cast_signed())
    }

    /// Each byte counts its own cells, where counting is by table.
    #[inline(always)]
    fn tally(self) -> Ints<S> {
        if Ints::<S>::IS_AVX512 {
            return self.count();
        }
        Ints(self.0.bitcast::<S::u8s>().count_ones().bitcast())
    }

    #[inline(always)]
    fn total(tally: Ints<S>) -> Ints<S> {
        if Ints::<S>::IS_AVX512 {
            return tally;
        }
        Ints(((tally.0.cast_unsigned() * 0x0101) >> 8).cast_signed())
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.simd_eq(0).any_false()
    }

    /// Multiplying by the highest cell shifts a de Bruijn sequence, whose first four bits tell how far.
    #[inline(always)]
    fn height(self) -> Ints<S> {
        const SEQUENCE: u16 = 0x09af;
        const HEIGHTS: [u8; 16] = {
            let (mut heights, mut shift) = ([0; 16], 1);
            while shift < 16 {
                heights[(SEQUENCE << shift >> 12) as usize] = 16 - shift;
                shift += 1;
            }
            heights
        };
        if Ints::<S>::IS_AVX512 {
            return self.shadow().count();
        }
        let highest = self.0 & self.negated();
        Ints(look_up_bytes::<S>(((highest * SEQUENCE) >> 12).bitcast(), &HEIGHTS).bitcast())
    }

    /// Finds the first gap of each nibble by table, and takes the earliest.
    #[inline(always)]
    fn ground(self) -> Ints<S> {
        const FIRST: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 16];
        const SECOND: [u8; 16] = [4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 7, 16];
        if Ints::<S>::IS_AVX512 {
            let floor_lowest = self.0.reverse_bits();
            return Self(floor_lowest & !(floor_lowest + 1)).count();
        }
        let first = look_up_bytes::<S>(((self.0 >> 4) & 0x0f0f).bitcast(), &FIRST);
        let second = look_up_bytes::<S>((self.0 & 0x0f0f).bitcast(), &SECOND);
        let bytes = first.min(second).bitcast::<S::u16s>();
        let (floor_byte, sky_byte) = (bytes >> 8, bytes + 8);
        Ints(floor_byte.bitcast::<S::u8s>().min(sky_byte.bitcast::<S::u8s>()).bitcast())
    }
}
