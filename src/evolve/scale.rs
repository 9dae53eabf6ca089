//! The scale of a scorer, which changes none of its moves, and that of each ReLU unit, for which its
//! output weights can make up.
//!
//! A longer mean suffers less from the same noise, so selection pushes it outwards. Left alone,
//! a strategy would take that move for progress and lengthen its steps, and both would grow without end.

use std::ops::Range;

use ndarray::{Array1, ArrayViewMut1, Axis};

use super::{Genome, population::inner};

/// Each part of the weights that has a scale of its own, and its length: that of the start, or else
/// of a typical member of the first generation.
pub(super) struct Scale(Vec<(Range<usize>, f64)>);

/// `mean` with zeros for all but some weights.
fn part_of(mean: &Array1<f64>, weights: &Range<usize>) -> Array1<f64> {
    let kept = |(index, &weight)| if weights.contains(&index) { weight } else { 0.0 };
    mean.iter().enumerate().map(kept).collect()
}

fn length_of(mean: &Array1<f64>, weights: &Range<usize>) -> f64 {
    let part = mean.slice_axis(Axis(0), weights.clone().into());
    inner(part, part).sqrt()
}

impl Scale {
    pub fn new(genome: &Genome, sigma: f64, scales: &[f64]) -> Self {
        let (centre, scales) = (genome.centre(), genome.per_weight(scales, 1.0).into());
        let part = |weights: &Range<usize>| match length_of(&centre, weights) {
            0.0 => (weights.clone(), sigma * length_of(&scales, weights)),
            length => (weights.clone(), length),
        };
        Self(genome.scalable.iter().map(part).collect())
    }

    /// The directions in which `mean` would only grow.
    pub fn outwards(&self, mean: &Array1<f64>) -> impl Iterator<Item = Array1<f64>> {
        self.0.iter().map(|(weights, _)| part_of(mean, weights))
    }

    /// Whether hidden units have scales of their own.
    pub fn has_units(&self) -> bool {
        self.0.len() > 1
    }

    /// Makes `step` go as far outwards from `mean` as `other` does, in each part.
    pub fn match_outwards(
        &self,
        mean: &Array1<f64>,
        step: &mut ArrayViewMut1<f64>,
        other: &Array1<f64>,
    ) {
        for (weights, _) in &self.0 {
            let gap: f64 = weights.clone().map(|at| mean[at] * (other[at] - step[at])).sum();
            let length = length_of(mean, weights).max(f64::EPSILON);
            let share = gap / (length * length);
            weights.clone().for_each(|at| step[at] += share * mean[at]);
        }
    }

    /// `step` without what goes outwards from `mean`.
    pub fn sideways(&self, mean: &Array1<f64>, mut step: Array1<f64>) -> Array1<f64> {
        self.match_outwards(mean, &mut step.view_mut(), &Array1::zeros(mean.len()));
        step
    }

    /// Brings each part of `mean` back to its length. Returns the factor for the step size, which
    /// keeps the search just as it was if all weights share one scale.
    pub fn restore(&self, mean: &mut Array1<f64>) -> f64 {
        let mut factor = 1.0;
        for (weights, length) in &self.0 {
            let excess = length_of(mean, weights) / length;
            if excess > 0.0 {
                weights.clone().for_each(|index| mean[index] /= excess);
                factor = if weights.len() == mean.len() { 1.0 / excess } else { factor };
            }
        }
        factor
    }
}
