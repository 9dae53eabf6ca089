//! What the active entries of tables add to a scorer's first layer and to its linear path.

use std::{ops::Range, sync::Arc};

use super::{ROW_UNITS, Row, Transposed};
use crate::lanes::{FLOAT_LANES, Floats, Isa, Plane};

/// Placements are summed this many at a time, so that no addition waits for the one before.
const GROUP: usize = 4;

/// Each sum starts from zero, and adds the slots in order.
pub(super) struct TableSums {
    weights: Arc<Transposed>,
    /// The slots that are active in some lane of the present vector.
    active: Vec<[i16; FLOAT_LANES]>,
    /// For each unit of the first layer, its sum in each lane.
    pub units: Vec<Row>,
    pub linear: Row,
}

impl TableSums {
    pub fn new(weights: &Arc<Transposed>) -> Self {
        let planes = weights.layers.first().map_or(0, |layer| layer.planes.len());
        let (units, linear) = (vec![Row::default(); planes * ROW_UNITS], Row::default());
        Self { weights: weights.clone(), active: Vec::new(), units, linear }
    }

    /// For the first vector of the `lanes`.
    #[inline(always)]
    pub fn add_up<S: Isa>(&mut self, isa: S, slots: &[Plane], lanes: Range<usize>) {
        self.active.resize(slots.len(), [0; FLOAT_LANES]);
        let (active, mut count) = (&mut self.active[..], 0);
        for slot in slots {
            active[count].copy_from_slice(&slot[lanes.start..][..FLOAT_LANES]);
            count += usize::from(slot.any(isa, lanes.start));
        }
        let active = &active[..count];

        let planes = self.weights.layers.first().map_or(&[][..], |layer| &layer.planes);
        for (rows, units) in planes.iter().zip(self.units.as_chunks_mut::<ROW_UNITS>().0) {
            // A vector holds the units of one placement here, and the placements of one unit after.
            let mut by_lane = [[0.0; ROW_UNITS]; FLOAT_LANES];
            let groups = by_lane.as_chunks_mut::<GROUP>().0.iter_mut();
            for (group, by_lane) in groups.take(lanes.len().div_ceil(GROUP)).enumerate() {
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
