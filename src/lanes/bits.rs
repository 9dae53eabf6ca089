//! A column of cells in each lane, with the floor in the highest bit.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Sub};

use fearless_simd::{f32x16, prelude::*, u8x32, u16x16, u32x16};

use super::{Flags, Ints, Isa, LANES, floats::widen, ints::look_up_bytes, operators::operators};

/// The whole numbers that go with a kind of column.
pub(crate) type Int<B> = Ints<<B as Bits>::Isa>;

/// A column in each lane, 16 or 32 rows high.
pub(crate) trait Bits:
    Copy
    + Send
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
{
    type Isa: Isa;
    /// One lane in memory.
    type Word: Copy + Default + Send;
    const ROWS: u8;

    /// The lowest `ROWS` rows of a 32-row column.
    fn word(column: u32) -> Self::Word;
    /// The same in every lane.
    fn splat(isa: Self::Isa, column: u32) -> Self;
    fn load(isa: Self::Isa, words: &[Self::Word]) -> Self;
    fn store(self, words: &mut [Self::Word]);
    /// Four-row patterns, raised so that they start in the rows `y`.
    fn from_nibbles(nibbles: Int<Self>, y: Int<Self>) -> Self;
    /// The four rows that start in the rows `y`.
    fn nibbles(self, y: Int<Self>) -> Int<Self>;
    /// One where row `y` is filled. It must be a row of the lanes.
    fn cell(self, y: u32) -> Int<Self>;
    /// Empties the flagged lanes.
    fn unless(self, flags: Flags<Self::Isa>) -> Self;
    /// Every cell moved up by `rows`.
    fn up(self, rows: u32) -> Self;
    /// Every cell moved down by `rows`.
    fn down(self, rows: u32) -> Self;
    /// The highest cell and everything under it.
    fn shadow(self) -> Self;
    /// Everything over the highest cell; nothing for an empty column.
    fn sky(self) -> Self;
    /// The number of cells.
    fn count(self) -> Int<Self>;
    /// Whether any lane has a cell.
    fn any(self) -> bool;
    /// The row above the highest cell. In 16-bit lanes the top row must be empty.
    fn height(self) -> Int<Self>;

    /// All cells but the highest.
    #[inline(always)]
    fn without_highest(self) -> Self {
        self & self.shadow().down(1)
    }

    /// The lowest cell and everything over it.
    #[inline(always)]
    fn rising(self) -> Self {
        let mut rising = self;
        for step in 0..Self::ROWS.ilog2() {
            rising = rising | rising.up(1 << step);
        }
        rising
    }

    /// The length of the unbroken run of cells on the floor.
    #[inline(always)]
    fn ground(self) -> Int<Self> {
        (!(!self).rising()).count()
    }

    /// These cells, and the empty run of `column` under each. They must be empty in it.
    #[inline(always)]
    fn sink_in(self, column: Self) -> Self {
        ((column - self) & !column) | self
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Bits16<S: Isa>(u16x16<S>);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Bits32<S: Isa>(u32x16<S>);

operators!(Bits16: BitAnd bitand, BitOr bitor, BitXor bitxor, Add add, Sub sub);
operators!(Bits32: BitAnd bitand, BitOr bitor, BitXor bitxor, Add add, Sub sub);

/// The methods that read the same at either size.
macro_rules! shared_methods {
    ($vector:ident, $word:ty) => {
        type Isa = S;
        type Word = $word;
        const ROWS: u8 = <$word>::BITS as u8;

        #[inline(always)]
        fn word(column: u32) -> $word {
            (column >> (32 - Self::ROWS)) as $word
        }
        #[inline(always)]
        fn splat(isa: S, column: u32) -> Self {
            Self($vector::splat(isa, Self::word(column)))
        }
        #[inline(always)]
        fn load(isa: S, words: &[$word]) -> Self {
            Self($vector::from_slice(isa, &words[..LANES]))
        }
        #[inline(always)]
        fn store(self, words: &mut [$word]) {
            self.0.store_slice(&mut words[..LANES]);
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
            Self(self.0 | ($vector::splat(self.0.simd, 0) - self.0))
        }
        #[inline(always)]
        fn sky(self) -> Self {
            Self(self.0.saturating_sub(1) & !self.0)
        }
        #[inline(always)]
        fn any(self) -> bool {
            self.0.simd_eq(0).any_false()
        }
    };
}

impl<S: Isa> Bits for Bits16<S> {
    shared_methods!(u16x16, u16);

    #[inline(always)]
    fn from_nibbles(nibbles: Ints<S>, y: Ints<S>) -> Self {
        Self(nibbles.0.cast_unsigned() * power_of_two(y * -1 + 12))
    }

    #[inline(always)]
    fn nibbles(self, y: Ints<S>) -> Ints<S> {
        Ints(((self.0 * power_of_two(y)) >> 12).cast_signed())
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
    fn count(self) -> Ints<S> {
        Ints(self.0.count_ones().cast_signed())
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
        let highest = self.0 & (u16x16::splat(self.0.simd, 0) - self.0);
        Ints(look_up_bytes(((highest * SEQUENCE) >> 12).bitcast(), &HEIGHTS).bitcast())
    }

    /// Finds the first gap of each nibble by table, and takes the earliest.
    #[inline(always)]
    fn ground(self) -> Ints<S> {
        const FIRST: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 16];
        const SECOND: [u8; 16] = [4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 7, 16];
        let first = look_up_bytes(((self.0 >> 4) & 0x0f0f).bitcast(), &FIRST);
        let second = look_up_bytes((self.0 & 0x0f0f).bitcast(), &SECOND);
        let bytes = first.min(second).bitcast::<u16x16<S>>();
        let (floor_byte, sky_byte) = (bytes >> 8, bytes + 8);
        Ints(floor_byte.bitcast::<u8x32<S>>().min(sky_byte.bitcast::<u8x32<S>>()).bitcast())
    }
}

/// 2^n for n from 0 to 15, since x86 cannot shift 16-bit lanes by different amounts.
#[inline(always)]
fn power_of_two<S: Isa>(n: Ints<S>) -> u16x16<S> {
    const POWERS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
    look_up_bytes(((n.0 | (n.0 << 8)) ^ 0x0800).bitcast(), &POWERS).bitcast()
}

impl<S: Isa> Bits for Bits32<S> {
    shared_methods!(u32x16, u32);

    #[inline(always)]
    fn from_nibbles(nibbles: Ints<S>, y: Ints<S>) -> Self {
        Self(widen(nibbles).cast_unsigned() << widen(y * -1 + 28).cast_unsigned())
    }

    #[inline(always)]
    fn nibbles(self, y: Ints<S>) -> Ints<S> {
        narrow((self.0 << widen(y).cast_unsigned()) >> 28)
    }

    #[inline(always)]
    fn cell(self, y: u32) -> Ints<S> {
        narrow((self.0 << y) >> 31)
    }

    #[inline(always)]
    fn unless(self, flags: Flags<S>) -> Self {
        Self(self.0 & !widen(Ints(flags.0.to_vector())).cast_unsigned())
    }

    #[inline(always)]
    fn count(self) -> Ints<S> {
        narrow(self.0.count_ones())
    }

    /// The exponent of the highest cell's bit, since no common vector instruction counts zeros.
    #[inline(always)]
    fn height(self) -> Ints<S> {
        let highest = (self.0 & (u32x16::splat(self.0.simd, 0) - self.0)).cast_signed();
        let float: f32x16<S> = highest.to_float();
        let exponent = narrow(float.bitcast::<u32x16<S>>() >> 23) & 0xff;
        exponent.equals(0).select(0, exponent * -1 + (127 + 32))
    }
}

#[inline(always)]
fn narrow<S: Isa>(small: u32x16<S>) -> Ints<S> {
    let (low, high) = small.cast_signed().split();
    Ints(low.saturating_narrow(high))
}

macro_rules! complement {
    ($($wrapper:ident),+) => {$(
        impl<S: Isa> Not for $wrapper<S> {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                Self(!self.0)
            }
        }
    )+};
}
complement!(Bits16, Bits32);
