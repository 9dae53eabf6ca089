//! The two kinds of lane that a formula is worked out in. Whole numbers are much the faster, and give
//! the same values wherever they fit.

use crate::{
    formula::{Binary, LARGEST},
    lanes::{FloatPair, Ints, Isa},
};

pub(super) trait Number<S: Isa>: Copy + From<Ints<S>> + Into<FloatPair<S>> {
    fn all(isa: S, value: f32) -> Self;
    fn size(self) -> Self;
    fn apply(isa: S, operator: Binary, a: Self, b: Self) -> Self;
}

impl<S: Isa> Number<S> for Ints<S> {
    #[inline(always)]
    fn all(isa: S, value: f32) -> Self {
        Self::splat(isa, value as i16)
    }

    #[inline(always)]
    fn size(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn apply(_: S, operator: Binary, a: Self, b: Self) -> Self {
        match operator {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide | Binary::Power => unreachable!("these are worked out in floats"),
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            Binary::Less => a.below(b).ones(),
            Binary::AtMost => (!a.above(b)).ones(),
            Binary::Greater => a.above(b).ones(),
            Binary::AtLeast => (!a.below(b)).ones(),
            Binary::Equal => a.equals(b).ones(),
            Binary::Unequal => (!a.equals(b)).ones(),
        }
    }
}

impl<S: Isa> Number<S> for FloatPair<S> {
    #[inline(always)]
    fn all(isa: S, value: f32) -> Self {
        Self::splat(isa, value)
    }

    #[inline(always)]
    fn size(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn apply(isa: S, operator: Binary, a: Self, b: Self) -> Self {
        let (no, yes) = (Self::splat(isa, 0.0), Self::splat(isa, 1.0));
        let unbounded = match operator {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide => b.if_equal(no, no, a / b),
            // Only `libm` gives the same bits everywhere.
            Binary::Power => return a.zip_with(b, |a, b| operator.of(a.into(), b.into()) as f32),
            Binary::Min => return a.min(b),
            Binary::Max => return a.max(b),
            Binary::Less => return a.if_below(b, yes, no),
            Binary::AtMost => return b.if_below(a, no, yes),
            Binary::Greater => return b.if_below(a, yes, no),
            Binary::AtLeast => return a.if_below(b, no, yes),
            Binary::Equal => return a.if_equal(b, yes, no),
            Binary::Unequal => return a.if_equal(b, no, yes),
        };
        unbounded.min(Self::splat(isa, LARGEST as f32)).max(Self::splat(isa, -LARGEST as f32))
    }
}
