//! An `f32` in each lane. No result depends on whether the processor fuses or approximates.

use fearless_simd::{f32x4, f32x16, i32x16, prelude::*, u32x16};

use super::{Ints, Isa, LANES, operators::operators};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Floats<S: Isa>(f32x16<S>);

operators!(Floats: Add add, Sub sub, Mul mul, Div div);

impl<S: Isa> Floats<S> {
    #[inline(always)]
    pub fn splat(isa: S, value: f32) -> Self {
        Self(f32x16::splat(isa, value))
    }

    /// `value` in every lane of a vector like this one.
    #[inline(always)]
    pub fn all(self, value: f32) -> Self {
        Self::splat(self.0.simd, value)
    }

    #[inline(always)]
    pub fn load(isa: S, values: &[f32]) -> Self {
        Self(f32x16::from_slice(isa, &values[..LANES]))
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32]) {
        self.0.store_slice(&mut values[..LANES]);
    }

    /// Columns `first` to `first + 3` of sixteen rows.
    #[inline(always)]
    pub fn columns(isa: S, rows: &[[f32; LANES]; LANES], first: usize) -> [Self; 4] {
        let mut blocks = [[f32x4::splat(isa, 0.0); 4]; 4];
        for (block, rows) in blocks.iter_mut().zip(rows.as_chunks::<4>().0) {
            for (part, row) in block.iter_mut().zip(rows) {
                *part = f32x4::from_slice(isa, &row[first..][..4]);
            }
            let [a, b, c, d] = *block;
            let ((low, high), (other_low, other_high)) = (a.interleave(c), b.interleave(d));
            (block[0], block[1]) = low.interleave(other_low);
            (block[2], block[3]) = high.interleave(other_high);
        }
        let ([a, b, c, d], mut columns) = (blocks, [Self::splat(isa, 0.0); 4]);
        for (at, column) in columns.iter_mut().enumerate() {
            column.0 = a[at].combine(b[at]).combine(c[at].combine(d[at]));
        }
        columns
    }

    /// `self + a * b`, fused where that is quicker. Every product must be exact, so that the bits are
    /// the same either way.
    #[inline(always)]
    pub fn plus_exact_product(self, a: Self, b: Self) -> Self {
        Self(a.0.mul_add(b.0, self.0))
    }

    /// Raises lanes to `floor`, and replaces NaN with it.
    #[inline(always)]
    pub fn at_least(self, floor: f32) -> Self {
        Self(self.0.max_precise(floor))
    }

    /// Holds lanes to a range, and replaces NaN with its low end.
    #[inline(always)]
    pub fn clamp(self, floor: f32, ceiling: f32) -> Self {
        self.at_least(floor).min(self.all(ceiling))
    }

    /// No lane may be NaN, which instruction sets treat differently.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// No lane may be NaN.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// `yes` in the lanes that are below `other`, and `no` in the rest.
    #[inline(always)]
    pub fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        Self(self.0.simd_lt(other.0).select(yes.0, no.0))
    }

    /// `yes` in the lanes that equal `other`, and `no` in the rest.
    #[inline(always)]
    pub fn if_equal(self, other: Self, yes: Self, no: Self) -> Self {
        Self(self.0.simd_eq(other.0).select(yes.0, no.0))
    }

    /// The high and the low half of each lane's bits, to be kept among whole numbers.
    #[inline(always)]
    pub fn halves(self) -> [Ints<S>; 2] {
        let bits = self.0.bitcast::<i32x16<S>>();
        let ((a, b), (c, d)) = ((bits >> 16).split(), (bits << 16 >> 16).split());
        [Ints(a.saturating_narrow(b)), Ints(c.saturating_narrow(d))]
    }

    #[inline(always)]
    pub fn of_halves([high, low]: [Ints<S>; 2]) -> Self {
        Self((widen(high) << 16 | widen(low) & 0xffff).bitcast())
    }

    /// The largest lane. None may be NaN.
    #[inline(always)]
    pub fn largest(self) -> f32 {
        self.0.reduce_max()
    }

    /// A bit for each lane that equals `value`.
    #[inline(always)]
    pub fn lanes_equal_to(self, value: f32) -> u64 {
        self.0.simd_eq(value).to_bitmask()
    }

    /// e^x to about six digits, with x held to ±80.
    #[inline(always)]
    pub fn exp(self) -> Self {
        use std::f32::consts::{LN_2, LOG2_E};
        // Adding this rounds to a whole number, and leaves that number in the low bits.
        let rounder = self.all(12_582_912.0);
        let x = self.clamp(-80.0, 80.0);
        let shifted = x * x.all(LOG2_E) + rounder;
        let rest = x - (shifted - rounder) * x.all(LN_2);
        let mut taylor = x.all(1.0 / 720.0);
        for factorial in [120.0, 24.0, 6.0, 2.0, 1.0, 1.0] {
            taylor = taylor * rest + x.all(1.0 / factorial);
        }
        let exponent = shifted.0.bitcast::<u32x16<S>>() << 23;
        Self((taylor.0.bitcast::<u32x16<S>>() + exponent).bitcast())
    }
}

impl<S: Isa> From<Ints<S>> for Floats<S> {
    #[inline(always)]
    fn from(ints: Ints<S>) -> Self {
        Self(widen(ints).to_float())
    }
}

#[inline(always)]
pub(super) fn widen<S: Isa>(ints: Ints<S>) -> i32x16<S> {
    let (low, high) = ints.0.widen();
    low.combine(high)
}
