//! The covariance D (I + v vᵀ) D, and its natural gradient (Akimoto, Auger and Hansen, 2014).

use ndarray::{Array1, ArrayView1};
use serde::{Deserialize, Serialize};

use crate::{
    evolve::population::{inner, normal},
    random,
};

/// The longest that v may be, and the most that a scale may differ from 1.
const LIMIT: f64 = 1e7;

/// Its determinant is 1, so that the step size alone sets the volume.
#[derive(Serialize, Deserialize)]
pub(super) struct Shape {
    /// D.
    scales: Array1<f64>,
    /// v.
    axis: Array1<f64>,
}

fn dot(a: &Array1<f64>, b: &Array1<f64>) -> f64 {
    inner(a.view(), b.view())
}

impl Shape {
    /// Any first axis will do that lies along no weight.
    pub fn new(dimensions: usize) -> Self {
        let mut stream = random::stream(0);
        let axis = Array1::from_shape_simple_fn(dimensions, || normal(&mut stream));
        Self { scales: Array1::ones(dimensions), axis: axis / (dimensions as f64).sqrt() }
    }

    pub fn has_size(&self, dimensions: usize) -> bool {
        self.scales.len() == dimensions && self.axis.len() == dimensions
    }

    /// Turns a standard normal vector into a step.
    pub fn colour(&self, white: Array1<f64>) -> Array1<f64> {
        self.stretched(white, f64::sqrt) * &self.scales
    }

    /// The inverse of [`Self::colour`].
    pub fn whiten(&self, step: ArrayView1<f64>) -> Array1<f64> {
        self.stretched(&step / &self.scales, |variance| 1.0 / variance.sqrt())
    }

    /// Stretches `vector` along the axis by a `factor` of the variance there.
    fn stretched(&self, mut vector: Array1<f64>, factor: fn(f64) -> f64) -> Array1<f64> {
        let (squared, along) = (dot(&self.axis, &self.axis), dot(&self.axis, &vector));
        vector.scaled_add((factor(1.0 + squared) - 1.0) * along / squared, &self.axis);
        vector
    }

    /// The shape that makes each step likelier by its weight.
    pub fn updated<'a>(&self, steps: impl Iterator<Item = (f64, ArrayView1<'a, f64>)>) -> Self {
        let squared = dot(&self.axis, &self.axis);
        let (gamma, unit) = (1.0 + squared, &self.axis / squared.sqrt());

        // The plain gradients, in the logarithms of the scales and in the axis.
        let (mut s, mut t) = (Array1::zeros(unit.len()), Array1::zeros(unit.len()));
        for (weight, step) in steps {
            let y = &step / &self.scales;
            let along = dot(&y, &unit);
            s.scaled_add(weight, &((&y - &unit * (squared / gamma * along)) * &y - 1.0));
            t.scaled_add(weight, &(y * along - &unit * ((along * along + gamma) / 2.0)));
        }

        // The Fisher matrix is solved by blocks. Alpha weakens their coupling, so that it always can be.
        let squares = &unit * &unit;
        let largest = squares.fold(0.0, |largest, &it| it.max(largest));
        let room = squared * squared + (2.0 * gamma - gamma.sqrt()) / largest;
        let alpha = (room.sqrt() / (2.0 + squared)).min(1.0);
        let b = 2.0 * alpha * alpha - (1.0 - alpha * alpha) * squared * squared / gamma;
        let diagonal = 2.0 - &squares * (b + 2.0 * alpha * alpha);
        let coupled = &t * &unit * (2.0 + squared) - &squares * (squared * dot(&unit, &t));
        let (s, lean) = (s - coupled * (alpha / gamma), &squares / &diagonal);
        let s = &s / &diagonal - &lean * (b * dot(&lean, &s) / (1.0 + b * dot(&lean, &squares)));
        let t = t - (&s * (2.0 + squared) - dot(&squares, &s)) * &unit * alpha;

        // The bounds bind only where fitness is blind or has no peak, and keep every number finite.
        let axis = &self.axis + t / squared.sqrt();
        let length = dot(&axis, &axis).sqrt();
        if !(1.0 / LIMIT..=LIMIT).contains(&length) || !s.iter().all(|it| it.is_finite()) {
            return Self { scales: self.scales.clone(), axis: self.axis.clone() };
        }
        let scales = s.mapv_into(|change| (1.0 + change).clamp(0.5, 2.0)) * &self.scales;
        let volume = scales.iter().map(|&it| libm::log(it)).sum::<f64>()
            + libm::log1p(length * length) / 2.0;
        let size = libm::exp(volume / scales.len() as f64);
        Self { scales: scales.mapv_into(|it| (it / size).clamp(1.0 / LIMIT, LIMIT)), axis }
    }
}
