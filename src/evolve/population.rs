//! A measured generation, and what every optimizer needs from one.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use rand_distr::{Distribution, StandardNormal};
use serde::{Deserialize, Serialize};

use super::{Fitness, Generation};
use crate::{
    Error, Result,
    random::{self, Stream},
};

/// Members with their fitness, best first. Tied members keep their order.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Ranked {
    /// A row per member.
    pub members: Array2<f32>,
    pub fitness: Vec<f64>,
    /// Each one's place in the generation. It is not saved.
    #[serde(skip)]
    pub order: Vec<usize>,
}

impl Ranked {
    /// Ranks a generation by its standing. It must have the `shape` (members, weights) that was
    /// asked for.
    pub fn new(members: &Generation, fitness: &Fitness, shape: (usize, usize)) -> Result<Self> {
        let (members, fitness) = (&members.weights, &fitness.standing);
        check_generation(members, fitness, shape)?;
        let order = ranking(fitness);
        Ok(Self {
            members: Array2::from_shape_fn(shape, |(rank, i)| members[order[rank]][i]),
            fitness: order.iter().map(|&member| fitness[member]).collect(),
            order,
        })
    }

    /// Averages a value per rank over each run of tied members, whose order means nothing.
    pub fn share_ties(&self, by_rank: &[f64]) -> Vec<f64> {
        let mut shared = Vec::with_capacity(by_rank.len());
        for tied in self.fitness.chunk_by(|a, b| a == b) {
            let total: f64 = by_rank[shared.len()..][..tied.len()].iter().sum();
            shared.extend(tied.iter().map(|_| total / tied.len() as f64));
        }
        shared
    }
}

/// Fails unless a generation has the `shape` (members, weights) that was asked for, and is finite.
pub(super) fn check_generation(
    members: &[Vec<f32>],
    fitness: &[f64],
    shape: (usize, usize),
) -> Result<()> {
    let (population, weights) = shape;
    if members.len() != population
        || fitness.len() != population
        || members.iter().any(|member| member.len() != weights)
    {
        return Err(Error::Failed(format!(
            "the optimizer expects {population} members of {weights} weights, with a fitness each"
        )));
    }
    let is_sound = |i: usize| fitness[i].is_finite() && members[i].iter().all(|w| w.is_finite());
    if let Some(index) = (0..population).find(|&i| !is_sound(i)) {
        return Err(Error::Failed(format!(
            "the fitness or a weight of member {index} is not a finite number"
        )));
    }
    Ok(())
}

/// Indices by falling fitness. Tied members keep their order.
pub(crate) fn ranking(fitness: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..fitness.len()).collect();
    // Adding zero turns -0.0 into 0.0, which `total_cmp` would otherwise tell apart.
    order.sort_by(|&a, &b| (fitness[b] + 0.0).total_cmp(&(fitness[a] + 0.0)));
    order
}

/// A number in [-1, 1).
pub(super) fn symmetric_unit(stream: &mut Stream) -> f64 {
    2.0 * random::unit(stream) - 1.0
}

/// The sum of the rows, each times its weight. Unlike `dot`, it gives the same bits on every CPU.
pub(super) fn weighted_sum(rows: ArrayView2<f64>, weights: &[f64]) -> Array1<f64> {
    let mut sum = Array1::zeros(rows.ncols());
    for (row, &weight) in rows.outer_iter().zip(weights) {
        sum.scaled_add(weight, &row);
    }
    sum
}

/// The inner product, summed in order so that every CPU gives the same bits.
pub(super) fn inner(a: ArrayView1<f64>, b: ArrayView1<f64>) -> f64 {
    (0..a.len()).map(|index| a[index] * b[index]).sum()
}

/// A share of a population as a number of members.
pub(super) fn members_in(share: f64, population: usize) -> usize {
    (share * population as f64).round() as usize
}

/// A standard normal draw. `rand_distr` takes `exp` and `ln` from the platform, whatever its
/// features. Rounding to `f32` hides their last bits, in all but about one draw in 10^13.
pub(super) fn normal(stream: &mut Stream) -> f64 {
    f64::from(Distribution::<f32>::sample(&StandardNormal, stream))
}

/// Fails unless a restored state `fits` the optimizer that it was given to.
pub(super) fn ensure_state_fits(fits: bool) -> Result<()> {
    if fits {
        return Ok(());
    }
    Err(Error::Input("the saved optimizer state does not fit these settings".into()))
}

/// How far members lie apart: the root mean square over weights of their standard deviation.
pub(crate) fn diversity(members: &[Vec<f32>]) -> f64 {
    let weights = members.iter().map(Vec::len).min().unwrap_or(0);
    let count = members.len() as f64;
    let variance = |i: usize| {
        let values = || members.iter().map(|member| f64::from(member[i]));
        let mean = values().sum::<f64>() / count;
        values().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count
    };
    if weights == 0 {
        0.0
    } else {
        ((0..weights).map(variance).sum::<f64>() / weights as f64).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The signature's work has no draw from the tail, where the platform's logarithm is used.
    #[test]
    fn normal_draws_have_the_same_bits_on_this_platform() {
        let mut stream = crate::random::stream(1);
        let draws: Vec<f64> = (0..4_000_000).map(|_| normal(&mut stream)).collect();
        assert!(draws.iter().filter(|draw| draw.abs() > 3.7).count() > 500);
        let bytes: Vec<u8> = draws.into_iter().flat_map(f64::to_le_bytes).collect();
        assert_eq!(crc32fast::hash(&bytes), 0x87cfed69);
    }
}
