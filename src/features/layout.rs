//! Where each feature lies among a scorer's inputs, and among the values that are measured.
//!
//! The whole numbers of the ordinary features come first, and then two halves for each formula's
//! float. The tables' slots follow, each of which holds the number of an input, counted from 1, or
//! else 0. Last are the sites of a column network.

use std::ops::Range;

use super::{Feature, SITES};
use crate::game::Rules;

/// Some features on a board of one size.
#[derive(Debug, Clone)]
pub(crate) struct Layout {
    /// In the order of the scorer's inputs.
    pub places: Vec<Place>,
    /// The values of the columns and of the rows, if there are units for them.
    pub sites: [Range<usize>; 2],
    /// How many values there are.
    pub values: usize,
    /// Whether any [needs more than heights](Feature::reads_cells).
    pub reads_cells: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub feature: Feature,
    pub inputs: Range<usize>,
    pub values: Range<usize>,
}

impl Layout {
    /// `sites` tells how many columns and rows are measured.
    pub fn new(features: &[Feature], sites: [usize; 2], rules: &Rules) -> Self {
        let take = |next: &mut usize, count| std::mem::replace(next, *next + count)..*next;
        let (mut inputs, mut values) = (0, 0);
        let place = |&feature: &Feature| Place {
            feature,
            inputs: take(&mut inputs, feature.input_count(rules)),
            values: 0..0,
        };
        let mut places: Vec<Place> = features.iter().map(place).collect();
        for kind in [(false, false), (true, false), (false, true)] {
            for Place { feature, inputs, values: own } in &mut places {
                if (feature.is_formula(), feature.is_table()) == kind {
                    let count = if feature.is_formula() { 2 } else { inputs.len() };
                    *own = take(&mut values, feature.slots(rules).unwrap_or(count));
                }
            }
        }
        let reads_cells = sites != [0, 0] || features.iter().any(|it| it.reads_cells());
        let sites = [0, 1].map(|kind| take(&mut values, sites[kind] * (SITES[kind].1.len() + 1)));
        Self { places, sites, values, reads_cells }
    }
}

impl Place {
    /// What a slot holds for a table's first entry.
    pub(super) fn first_entry(&self) -> i16 {
        self.inputs.start as i16 + 1
    }

    /// A table's active entries, given all the values of a placement.
    pub fn entries<'a>(&'a self, values: &'a [i16]) -> impl Iterator<Item = usize> + 'a {
        let slots = values[self.values.clone()].iter().filter(|&&slot| slot > 0);
        slots.map(|&slot| slot as usize - 1 - self.inputs.start)
    }
}
