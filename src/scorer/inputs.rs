//! Inputs as they come in the lanes.

use super::Matrix;
use crate::lanes::{Floats, Isa, Plane};

/// What the measured values of a placement are to a scorer. They come in the order of these fields.
#[derive(Debug, Clone, Default)]
pub(crate) struct Feed {
    /// Those from `whole` on are floats, and take two values each.
    pub dense: Vec<DenseInput>,
    pub whole: usize,
    /// How many values are the slots of tables, each with the place of an input or else 0.
    pub slots: usize,
    /// For each kind of [shared units](super::Shared): how many sites, and the inputs of one.
    pub sites: [(usize, Vec<DenseInput>); 2],
}

/// An input that is not a table's. It is its value over `divisor`, less `offset`. In the lanes, that
/// is done once, on the weights that it meets.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DenseInput {
    /// Its place in a [`Transposed`](super::Transposed) scorer.
    pub place: usize,
    pub divisor: f32,
    pub offset: f32,
}

impl DenseInput {
    /// The outputs of a layer, as the inputs of the next.
    pub(super) fn all_of(layer: &Matrix) -> Vec<Self> {
        (1..layer.bias()).map(|place| Self { place, divisor: 1.0, offset: 0.0 }).collect()
    }

    #[inline(always)]
    pub fn of(&self, value: f32) -> f32 {
        value / self.divisor - self.offset
    }
}

/// The float whose bits are in two values.
pub(crate) fn float_of(high: i16, low: i16) -> f32 {
    f32::from_bits(u32::from(high as u16) << 16 | u32::from(low as u16))
}

/// What a unit's `bias` becomes once it takes in the offsets of its inputs.
pub(super) fn with_offsets(bias: f32, inputs: &[DenseInput], weight: impl Fn(usize) -> f32) -> f32 {
    let shifted = inputs.iter().filter(|input| input.offset != 0.0);
    shifted.fold(bias, |bias, input| bias - weight(input.place) * input.offset)
}

/// The whole numbers of one vector: those of each plane from `lane` on.
pub(super) struct Wholes<'a, S> {
    pub isa: S,
    pub planes: &'a [Plane],
    pub lane: usize,
}

/// The inputs of a layer, for one vector.
pub(super) trait Inputs<S: Isa> {
    fn count(&self) -> usize;
    fn get(&self, index: usize) -> Floats<S>;
}

impl<S: Isa> Inputs<S> for Wholes<'_, S> {
    #[inline(always)]
    fn count(&self) -> usize {
        self.planes.len()
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Floats<S> {
        Floats::of_whole(self.isa, &self.planes[index], self.lane)
    }
}

impl<S: Isa> Inputs<S> for [Floats<S>] {
    #[inline(always)]
    fn count(&self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Floats<S> {
        self[index]
    }
}

/// Loads the dense values, of which `whole` are whole numbers.
#[inline(always)]
pub(super) fn load_dense<S: Isa>(
    Wholes { isa, planes, lane }: Wholes<S>,
    whole: usize,
    dense: &mut [Floats<S>],
) {
    let (numbers, floats) = dense.split_at_mut(whole);
    for (number, plane) in numbers.iter_mut().zip(planes) {
        *number = Floats::of_whole(isa, plane, lane);
    }
    for (float, halves) in floats.iter_mut().zip(planes[whole..].as_chunks().0) {
        *float = Floats::of_halves(isa, halves, lane);
    }
}

impl Feed {
    pub(super) fn first_slot(&self) -> usize {
        2 * self.dense.len() - self.whole
    }

    /// Gives `take` the place and the value of each dense input, and then of each active slot.
    #[inline(always)]
    pub fn ordinary(&self, value: impl Fn(usize) -> i16, mut take: impl FnMut(usize, f32)) {
        let (numbers, floats) = self.dense.split_at(self.whole);
        for (at, input) in numbers.iter().enumerate() {
            take(input.place, input.of(value(at).into()));
        }
        for (at, input) in (self.whole..).step_by(2).zip(floats) {
            take(input.place, input.of(float_of(value(at), value(at + 1))));
        }
        let slots = (self.first_slot()..self.first_slot() + self.slots).map(value);
        slots.filter(|&slot| slot > 0).for_each(|slot| take(slot as usize, 1.0));
    }

    /// The inputs of the sites, end to end.
    pub fn of_sites(&self, value: impl Fn(usize) -> i16) -> impl Iterator<Item = f32> {
        let all = self
            .sites
            .iter()
            .flat_map(|(count, site)| site.iter().cycle().take(count * site.len()));
        (self.first_slot() + self.slots..)
            .zip(all)
            .map(move |(at, input)| input.of(value(at).into()))
    }

    /// Writes all the scorer's inputs over zeros.
    pub fn fill(&self, value: impl Fn(usize) -> i16, inputs: &mut [f32]) {
        self.ordinary(&value, |place, input| inputs[place - 1] += input);
        let of_sites: usize = self.sites.iter().map(|(count, site)| count * site.len()).sum();
        let first = inputs.len() - of_sites;
        inputs[first..].iter_mut().zip(self.of_sites(value)).for_each(|(out, input)| *out = input);
    }
}
