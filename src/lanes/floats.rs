//! An `f32` in each of sixteen lanes. No result depends on whether the processor fuses or approximates.

use fearless_simd::{f32x4, f32x16, i16x16, i32x16, prelude::*, u32x16};

use super::{FLOAT_LANES, Isa, Plane, operators::operators};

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
        Self(f32x16::from_slice(isa, &values[..FLOAT_LANES]))
    }

    /// The whole numbers from `lane` on.
    #[inline(always)]
    pub fn of_whole(isa: S, plane: &Plane, lane: usize) -> Self {
        Self(widen(isa, plane, lane).to_float())
    }

    #[inline(always)]
    pub(super) fn of_shorts(shorts: i16x16<S>) -> Self {
        Self(widened(shorts).to_float())
    }

    /// The floats from `lane` on, given their [halves](super::FloatPair::halves).
    #[inline(always)]
    pub fn of_halves(isa: S, [high, low]: &[Plane; 2], lane: usize) -> Self {
        Self((widen(isa, high, lane) << 16 | widen(isa, low, lane) & 0xffff).bitcast())
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32]) {
        self.0.store_slice(&mut values[..FLOAT_LANES]);
    }

    /// Columns `first` to `first + 3` of sixteen rows.
    #[inline(always)]
    pub fn columns(isa: S, rows: &[[f32; FLOAT_LANES]; FLOAT_LANES], first: usize) -> [Self; 4] {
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

#[inline(always)]
fn widen<S: Isa>(isa: S, plane: &Plane, lane: usize) -> i32x16<S> {
    widened(plane.window(isa, lane))
}

#[inline(always)]
fn widened<S: Isa>(shorts: i16x16<S>) -> i32x16<S> {
    let (low, high) = shorts.widen();
    low.combine(high)
}
