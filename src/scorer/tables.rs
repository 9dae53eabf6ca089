//! What the active entries of tables add to a scorer's first layer and to its linear path.

use std::{ops::Range, sync::Arc};

use super::{
    Quantised, ROW_UNITS, Row, Transposed,
    quantised::{WHOLE_ROW_UNITS, WholeRow, step},
};
use crate::lanes::{FLOAT_LANES, Floats, Isa, Plane, Shorts};

/// Placements are summed this many at a time, so that no addition waits for the one before.
const GROUP: usize = 4;

/// What one slot holds in each lane of a vector.
type Places = [i16; FLOAT_LANES];

/// Each sum starts from zero, and adds the slots in order.
pub(super) struct TableSums {
    weights: Arc<Transposed>,
    /// The slots that are active in some lane of the present vector.
    active: Vec<Places>,
    /// The places of those that are the same in all lanes, where they are kept apart.
    uniform: Vec<i16>,
    /// Of each unit of a quantised layer, padded like its rows.
    steps: Vec<f32>,
    /// For each unit of the first layer, its sum in each lane.
    pub units: Vec<Row>,
    pub linear: Row,
}

impl TableSums {
    pub fn new(weights: &Arc<Transposed>) -> Self {
        let planes = weights.layers.first().map_or(0, |layer| layer.planes.len());
        let (units, linear) = (vec![Row::default(); planes * ROW_UNITS], Row::default());
        let exponents = weights.quantised.iter().flat_map(|layer| &layer.exponents);
        let mut steps: Vec<f32> = exponents.copied().map(step).collect();
        steps.resize(steps.len().next_multiple_of(WHOLE_ROW_UNITS), 0.0);
        Self {
            weights: weights.clone(),
            active: Vec::new(),
            uniform: Vec::new(),
            steps,
            units,
            linear,
        }
    }

    /// For the first vector of the `lanes`.
    #[inline(always)]
    pub fn add_up<S: Isa>(&mut self, isa: S, slots: &[Plane], lanes: Range<usize>) {
        self.active.resize(slots.len(), [0; FLOAT_LANES]);
        let weights = &*self.weights;
        match &weights.quantised {
            Some(layer) => {
                self.uniform.resize(slots.len(), 0);
                let room = (&mut self.active[..], &mut self.uniform[..]);
                add_up_whole(
                    isa,
                    (layer, &self.steps),
                    slots,
                    lanes.clone(),
                    room,
                    &mut self.units,
                );
            }
            None => {
                let planes = weights.layers.first().map_or(&[][..], |layer| &layer.planes);
                add_up_floats(isa, planes, slots, lanes.clone(), &mut self.active, &mut self.units);
            }
        }
        if !weights.linear.is_empty() {
            self.linear = Row::default();
            for slot in slots.iter().filter(|slot| slot.any(isa, lanes.start)) {
                for (sum, &place) in self.linear.0.iter_mut().zip(&slot[lanes.start..]) {
                    *sum += weights.linear[usize::from(place as u16)];
                }
            }
        }
    }
}

#[inline(always)]
fn add_up_floats<S: Isa>(
    isa: S,
    planes: &[Vec<Row>],
    slots: &[Plane],
    lanes: Range<usize>,
    active: &mut [Places],
    units: &mut [Row],
) {
    let mut count = 0;
    for slot in slots {
        active[count].copy_from_slice(&slot[lanes.start..][..FLOAT_LANES]);
        count += usize::from(slot.any(isa, lanes.start));
    }
    for (rows, units) in planes.iter().zip(units.as_chunks_mut().0) {
        let (rows, mut by_lane) = (&rows[..], [[0.0; ROW_UNITS]; FLOAT_LANES]);
        let groups = by_lane.as_chunks_mut::<GROUP>().0.iter_mut();
        for (group, by_lane) in groups.take(lanes.len().div_ceil(GROUP)).enumerate() {
            let mut sums = [Floats::splat(isa, 0.0); GROUP];
            for places in &active[..count] {
                for (sum, &place) in sums.iter_mut().zip(&places.as_chunks::<GROUP>().0[group]) {
                    *sum = *sum + Floats::load(isa, &rows[usize::from(place as u16)].0);
                }
            }
            for (sum, row) in sums.into_iter().zip(by_lane) {
                sum.store(row);
            }
        }
        transpose(isa, &by_lane, units);
    }
}

/// Whole numbers may be added in any order. So a slot that is the same in all lanes, as most are for
/// the moves of one position, is added only once.
#[inline(always)]
fn add_up_whole<S: Isa>(
    isa: S,
    (layer, steps): (&Quantised, &[f32]),
    slots: &[Plane],
    lanes: Range<usize>,
    (varying, uniform): (&mut [Places], &mut [i16]),
    units: &mut [Row],
) {
    let (mut varied, mut shared) = (0, 0);
    for slot in slots {
        let (is_uniform, first) = (slot.is_uniform(isa, lanes.start), slot[lanes.start]);
        varying[varied].copy_from_slice(&slot[lanes.start..][..FLOAT_LANES]);
        uniform[shared] = first;
        varied += usize::from(!is_uniform);
        shared += usize::from(is_uniform & (first != 0));
    }
    let planes = layer.planes.iter().zip(steps.chunks(WHOLE_ROW_UNITS));
    for ((rows, steps), units) in planes.zip(units.chunks_mut(WHOLE_ROW_UNITS)) {
        let (rows, mut common) = (&rows[..], [Shorts::load(isa, &[0; _]); 2]);
        for &place in &uniform[..shared] {
            add_row(isa, &mut common, rows, place);
        }

        let mut by_lane = [[[0.0; ROW_UNITS]; FLOAT_LANES]; WHOLE_ROW_UNITS / ROW_UNITS];
        for first in (0..FLOAT_LANES).step_by(GROUP).take(lanes.len().div_ceil(GROUP)) {
            let mut sums = [common; GROUP];
            for places in &varying[..varied] {
                for (sums, &place) in
                    sums.iter_mut().zip(&places.as_chunks::<GROUP>().0[first / GROUP])
                {
                    add_row(isa, sums, rows, place);
                }
            }
            for (lane, [low, high]) in (first..).zip(sums) {
                let parts = [low.to_floats(), high.to_floats()];
                for (part, &sums) in parts.as_flattened().iter().enumerate() {
                    let steps = Floats::load(isa, &steps[part * ROW_UNITS..]);
                    (sums * steps).store(&mut by_lane[part][lane]);
                }
            }
        }
        for (by_lane, units) in by_lane.iter().zip(units.as_chunks_mut().0) {
            transpose(isa, by_lane, units);
        }
    }
}

#[inline(always)]
fn add_row<S: Isa>(isa: S, sums: &mut [Shorts<S>; 2], rows: &[WholeRow], place: i16) {
    for (sum, weights) in sums.iter_mut().zip(&rows[usize::from(place as u16)].0) {
        *sum = *sum + Shorts::load(isa, weights);
    }
}

/// From the units of each placement to the placements of each unit.
#[inline(always)]
fn transpose<S: Isa>(
    isa: S,
    by_lane: &[[f32; ROW_UNITS]; FLOAT_LANES],
    units: &mut [Row; ROW_UNITS],
) {
    for (first, units) in (0..).step_by(4).zip(units.as_chunks_mut::<4>().0) {
        for (sums, unit) in Floats::columns(isa, by_lane, first).into_iter().zip(units) {
            sums.store(&mut unit.0);
        }
    }
}
