//! Where each feature lies among a scorer's inputs, and among the values that are measured.
//!
//! The two differ only where there are tables. The values of the ordinary features come first, and
//! then the tables' slots, each of which holds the number of an input, counted from 1, or else 0.

use std::ops::Range;

use super::Feature;
use crate::game::Rules;

/// Some features on a board of one size.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    /// In the order of the scorer's inputs.
    pub places: Vec<Place>,
    /// How many values there are.
    pub values: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub feature: Feature,
    pub inputs: Range<usize>,
    pub values: Range<usize>,
}

impl Layout {
    pub fn new(features: &[Feature], rules: &Rules) -> Self {
        let ordinary = features.iter().filter(|feature| !feature.is_table());
        let dense = ordinary.map(|feature| feature.input_count(rules)).sum();
        let (mut inputs, mut values, mut slots) = (0, 0, dense);
        let take = |next: &mut usize, count| std::mem::replace(next, *next + count)..*next;
        let place = |&feature: &Feature| Place {
            feature,
            inputs: take(&mut inputs, feature.input_count(rules)),
            values: match feature.slots(rules) {
                Some(count) => take(&mut slots, count),
                None => take(&mut values, feature.input_count(rules)),
            },
        };
        Self { places: features.iter().map(place).collect(), values: slots }
    }
}

impl Place {
    /// A table's active entries, given all the values of a placement.
    pub fn entries<'a>(&'a self, values: &'a [i16]) -> impl Iterator<Item = usize> + 'a {
        let slots = values[self.values.clone()].iter().filter(|&&slot| slot > 0);
        slots.map(|&slot| slot as usize - 1 - self.inputs.start)
    }
}
