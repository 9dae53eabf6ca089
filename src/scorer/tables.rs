//! What the active entries of tables add to a scorer's first layer and to its linear path.

use std::sync::Arc;

use super::{Row, Transposed};
use crate::lanes::{Floats, Ints, Isa, LANES};

/// Placements are summed this many at a time, so that no addition waits for the one before.
const GROUP: usize = 4;

/// Each sum starts from zero, and adds the slots in order.
pub(super) struct TableSums {
    weights: Arc<Transposed>,
    /// The slots that are active in some lane of the present vector.
    active: Vec<[i16; LANES]>,
    /// For each unit of the first layer, its sum in each lane.
    pub units: Vec<Row>,
    pub linear: Row,
}

impl TableSums {
    pub fn new(weights: &Arc<Transposed>) -> Self {
        let planes = weights.layers.first().map_or(0, |layer| layer.planes.len());
        let (units, linear) = (vec![Row::default(); planes * LANES], Row::default());
        Self { weights: weights.clone(), active: Vec::new(), units, linear }
    }

    #[inline(always)]
    pub fn add_up<S: Isa>(&mut self, isa: S, slots: &[Ints<S>]) {
        self.active.resize(slots.len(), [0; LANES]);
        let (active, mut count) = (&mut self.active[..], 0);
        for &slot in slots {
            slot.store(&mut active[count]);
            count += usize::from(slot.above(0).any());
        }
        let active = &active[..count];

        let planes = self.weights.layers.first().map_or(&[][..], |layer| &layer.planes);
        for (rows, units) in planes.iter().zip(self.units.as_chunks_mut::<LANES>().0) {
            // A vector holds the units of one placement here, and the placements of one unit after.
            let mut by_lane = [[0.0; LANES]; LANES];
            for (group, by_lane) in by_lane.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
                let mut sums = [Floats::splat(isa, 0.0); GROUP];
                for places in active {
                    for (sum, &place) in sums.iter_mut().zip(&places[group * GROUP..]) {
                        *sum = *sum + Floats::load(isa, &rows[usize::from(place as u16)].0);
                    }
                }
                for (sum, row) in sums.into_iter().zip(by_lane) {
                    sum.store(row);
                }
            }
            for (first, units) in (0..).step_by(4).zip(units.as_chunks_mut::<4>().0) {
                for (sums, unit) in Floats::columns(isa, &by_lane, first).into_iter().zip(units) {
                    sums.store(&mut unit.0);
                }
            }
        }

        if !self.weights.linear.is_empty() {
            self.linear = Row::default();
            for places in active {
                for (sum, &place) in self.linear.0.iter_mut().zip(places) {
                    *sum += self.weights.linear[usize::from(place as u16)];
                }
            }
        }
    }
}
