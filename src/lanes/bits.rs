//! A column of cells in each lane, with the floor in the highest bit.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Sub};

use super::{Flags, Ints, Isa};

/// The whole numbers that go with a kind of column.
pub(crate) type Int<B> = Ints<<B as Bits>::Isa>;

/// A column in each lane, 16 or 32 rows high.
pub(crate) trait Bits:
    Copy
    + Send
    + 'static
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
    const LANES: usize = Ints::<Self::Isa>::LANES;
    /// Whether [`Self::count`] is one instruction.
    const COUNTS_AT_ONCE: bool = Ints::<Self::Isa>::IS_AVX512 && Self::ROWS == 16;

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

    /// The number of cells in a form that is quicker to find, and that only [`Self::total`] can read.
    /// Those of up to 31 masks may be added up first.
    #[inline(always)]
    fn tally(self) -> Int<Self> {
        self.count()
    }

    #[inline(always)]
    fn total(tally: Int<Self>) -> Int<Self> {
        tally
    }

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
