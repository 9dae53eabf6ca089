//! All the columns of one board side by side, for work on a single position.

use std::ops::Not;

use fearless_simd::{prelude::*, u32x16};

use super::{Isa, operators::operators};

const COLUMNS: usize = 16;

/// A mask of 32 rows for each column, with the floor in the highest bit.
#[derive(Clone, Copy)]
pub(crate) struct Columns<S: Isa>(u32x16<S>);

operators!(Columns: BitAnd bitand, BitOr bitor, Add add);

impl<S: Isa> Not for Columns<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Isa> Columns<S> {
    #[inline(always)]
    pub fn splat(isa: S, rows: u32) -> Self {
        Self(u32x16::splat(isa, rows))
    }

    #[inline(always)]
    pub fn load(isa: S, columns: &[u32]) -> Self {
        Self(u32x16::from_slice(isa, &columns[..COLUMNS]))
    }

    #[inline(always)]
    pub fn store(self, columns: &mut [u32]) {
        self.0.store_slice(&mut columns[..COLUMNS]);
    }

    /// Every row of the first `count` columns.
    #[inline(always)]
    pub fn first(isa: S, count: u8) -> Self {
        static WINDOW: [[u32; COLUMNS]; 2] = [[!0; COLUMNS], [0; COLUMNS]];
        Self::load(isa, &WINDOW.as_flattened()[COLUMNS.saturating_sub(count.into())..])
    }

    /// Every cell moved so many columns to the left.
    #[inline(always)]
    pub fn left<const BY: usize>(self) -> Self {
        Self(self.0.shift_elements_left::<BY>(0))
    }

    /// Every cell moved a column to the right.
    #[inline(always)]
    pub fn right(self) -> Self {
        Self(self.0.shift_elements_right::<1>(0))
    }

    /// Every cell moved down by `rows`.
    #[inline(always)]
    pub fn down(self, rows: u32) -> Self {
        Self(self.0 << rows)
    }

    /// The rows in which any column has a cell.
    #[inline(always)]
    pub fn rows_in_use(self) -> u32 {
        self.0.as_slice().iter().fold(0, |rows, column| rows | column)
    }

    /// A bit for each column that has a cell.
    #[inline(always)]
    pub fn columns_in_use(self) -> u64 {
        self.0.simd_eq(0).to_bitmask() ^ 0xffff
    }
}
