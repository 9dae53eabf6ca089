//! A first layer in whole numbers of 16 bits, as chess engines have it.
//!
//! Each unit counts its weights in steps of its own, which are a power of two. Sums of such weights are
//! exact as floats too, so a rounded scorer is still an ordinary one to all that reads its weights.

use super::{Matrix, ROW_UNITS, Row};
use crate::lanes::SHORT_LANES;

/// The step of a unit whose weights are all but zero.
const LEAST_EXPONENT: i8 = -100;
/// Added to a small float, this leaves the nearest whole number in its lowest bits.
const ROUNDER: f32 = (3 << 22) as f32;
/// The units in a [`WholeRow`].
pub(super) const WHOLE_ROW_UNITS: usize = 2 * SHORT_LANES;

/// One unit's weights, with its bias last.
pub(crate) struct WholeUnit {
    /// A step is two to this.
    pub exponent: i8,
    pub steps: Vec<i16>,
}

impl WholeUnit {
    pub fn weights(&self) -> impl Iterator<Item = f32> {
        let size = step(self.exponent);
        self.steps.iter().map(move |&steps| (f32::from(steps) * size).clamp(f32::MIN, f32::MAX))
    }
}

pub(super) fn step(exponent: i8) -> f32 {
    libm::scalbnf(1.0, exponent.into())
}

/// The weights of one input in some units.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(128))]
pub(super) struct WholeRow(pub [[i16; SHORT_LANES]; 2]);

/// A layer by input, with the places of a [`Matrix`].
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Quantised {
    /// For each [`WHOLE_ROW_UNITS`] units, a row for each place.
    pub(super) planes: Vec<Vec<WholeRow>>,
    /// Of each unit's step.
    pub(super) exponents: Vec<i8>,
}

impl Quantised {
    /// The nearest to a `layer`, in steps so large that the sum of so many `slots` cannot overflow.
    /// Rounding the result again changes no weight.
    pub fn of(layer: &Matrix, slots: usize) -> Self {
        let most_steps = (i16::MAX as usize / slots).max(1) as f32;
        let exponent = |largest: f32| {
            let is_enough = |&exponent: &i8| largest <= most_steps * step(exponent);
            (LEAST_EXPONENT..i8::MAX).find(is_enough).unwrap_or(i8::MAX)
        };
        let blank = vec![WholeRow([[0; _]; _]); layer.bias() + 1];
        let mut planes = vec![blank; layer.units.div_ceil(WHOLE_ROW_UNITS)];
        let mut exponents = Vec::new();
        for (first, rows) in (0..).step_by(ROW_UNITS).zip(&layer.planes) {
            let own = largest_of_each_unit(rows).map(exponent);
            let scales = own.map(|exponent| step(-exponent));
            for (whole, row) in planes[first / WHOLE_ROW_UNITS].iter_mut().zip(rows) {
                let whole = &mut whole.0.as_flattened_mut()[first % WHOLE_ROW_UNITS..][..ROW_UNITS];
                for ((steps, weight), scale) in whole.iter_mut().zip(&row.0).zip(&scales) {
                    *steps = (weight * scale + ROUNDER).to_bits() as i16;
                }
            }
            exponents.extend(own);
        }
        exponents.truncate(layer.units);
        Self { planes, exponents }
    }

    pub fn units(&self) -> impl Iterator<Item = WholeUnit> {
        self.exponents.iter().enumerate().map(|(unit, &exponent)| {
            let rows = self.planes[unit / WHOLE_ROW_UNITS][1..].iter();
            let steps = rows.map(|row| row.0.as_flattened()[unit % WHOLE_ROW_UNITS]).collect();
            WholeUnit { exponent, steps }
        })
    }
}

fn largest_of_each_unit(rows: &[Row]) -> [f32; ROW_UNITS] {
    let mut largest = [0.0; ROW_UNITS];
    for row in rows {
        for (largest, weight) in largest.iter_mut().zip(&row.0) {
            *largest = if weight.abs() > *largest { weight.abs() } else { *largest };
        }
    }
    largest
}
