//! CMA-ES, the covariance matrix adaptation evolution strategy of Hansen and Ostermeier, with
//! active (negative) weights and cumulative step-size adaptation. It also holds the player's [`Scale`].

mod rates;
mod shape;
#[cfg(test)]
mod tests;

use std::iter;

use ndarray::{Array1, Array2};
use rates::{Rates, effective_count};
use serde::{Deserialize, Serialize};
pub(crate) use shape::Covariance;
use shape::Shape;

use super::{
    Damping, Evolver, EvolverSettings, Fitness, Generation, Genome, Progress, Traits,
    genome::{MAX_SIGMA, MAX_WEIGHT, MIN_SIGMA, to_weight},
    population::{Ranked, ensure_state_fits, inner, normal, weighted_sum},
    scale::Scale,
};
use crate::{Result, codec, error::Invalid, random};

/// A full covariance takes n² memory and n³ time a generation.
const MAX_FULL_WEIGHTS: usize = 1000;

/// The table `[evolution.cma_es]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CmaEsSettings {
    pub covariance: Covariance,
    /// The standard deviation of each weight in the first generation.
    pub sigma: f64,
    /// A factor on `sigma` and `min_sigma` for each group of weights; or empty.
    pub scales: Vec<f64>,
    /// The least standard deviation in any direction, which keeps a noisy search moving.
    pub min_sigma: f64,
}

impl Default for CmaEsSettings {
    fn default() -> Self {
        Self { covariance: Covariance::Full, sigma: 1.0, scales: Vec::new(), min_sigma: 0.0 }
    }
}

impl EvolverSettings for CmaEsSettings {
    fn check(&self, _: usize, genome: &Genome) -> Result<(), Invalid> {
        if self.covariance == Covariance::Full && genome.len() > MAX_FULL_WEIGHTS {
            let problem = format!(
                "\"full\" takes at most {MAX_FULL_WEIGHTS} weights, not {}; use \"diagonal\"",
                genome.len()
            );
            return Err(Invalid::new("covariance", problem));
        }
        Invalid::unless_in("sigma", self.sigma, MIN_SIGMA..=MAX_SIGMA)?;
        Invalid::unless_in("min_sigma", self.min_sigma, 0.0..=self.sigma)?;
        genome.check_per_group("scales", &self.scales)?;
        self.scales.iter().try_for_each(|&scale| Invalid::unless_in("scales", scale, 1e-6..=1e6))
    }

    fn build(&self, population: usize, genome: &Genome) -> Box<dyn Evolver> {
        let n = genome.len();
        Box::new(CmaEs {
            population,
            has_start: genome.start().is_some(),
            scales: genome.per_weight(&self.scales, 1.0).into(),
            min_sigma: self.min_sigma,
            first_sigma: self.sigma,
            scale: Scale::new(genome, self.sigma, &self.scales),
            rates: Rates::new(population, n, self.covariance),
            seed: 0,
            damping: Damping::NONE,
            state: State {
                generation: 0,
                mean: genome.centre(),
                sigma: self.sigma,
                shape: Shape::sphere(n, self.covariance),
                sigma_path: Array1::zeros(n),
                shape_path: Array1::zeros(n),
            },
        })
    }

    fn traits(&self) -> Traits {
        Traits { has_mean: true, ..Traits::default() }
    }
}

struct CmaEs {
    population: usize,
    has_start: bool,
    scales: Array1<f64>,
    min_sigma: f64,
    first_sigma: f64,
    scale: Scale,
    rates: Rates,
    /// That of the last generation that was asked for.
    seed: u64,
    damping: Damping,
    state: State,
}

/// A member is `mean + sigma · scales · step`, where the step is normal with covariance `shape`.
#[derive(Serialize, Deserialize)]
struct State {
    generation: u64,
    mean: Array1<f64>,
    sigma: f64,
    shape: Shape,
    /// A fading sum of the mean's whitened steps. It grows long when they agree.
    sigma_path: Array1<f64>,
    /// A fading sum of the mean's steps.
    shape_path: Array1<f64>,
}

impl CmaEs {
    /// Where a step takes a member or the mean.
    fn point_at(&self, step: Array1<f64>) -> Array1<f64> {
        let step = self.as_far_out_as(step, &Array1::zeros(self.scales.len()));
        &self.state.mean + step * &self.scales * self.state.sigma
    }

    /// The members' steps. A start has none.
    fn draws(&self) -> Vec<Array1<f64>> {
        let (n, mut stream) = (self.scales.len(), random::stream(self.seed));
        let draws = iter::repeat_with(|| {
            self.state.shape.colour(Array1::from_shape_simple_fn(n, || normal(&mut stream)).view())
        });
        let start = (self.has_start && self.state.generation == 0).then(|| Array1::zeros(n));
        start.into_iter().chain(draws).take(self.population).collect()
    }

    /// Where units have scales of their own, members do not go outwards, and the update puts that
    /// part of their draws back. One scale alone is made up for by the step size.
    fn as_far_out_as(&self, step: Array1<f64>, other: &Array1<f64>) -> Array1<f64> {
        if !self.scale.has_units() {
            return step;
        }
        let mut step = step * &self.scales;
        self.scale.match_outwards(&self.state.mean, &mut step.view_mut(), &(other * &self.scales));
        step / &self.scales
    }

    /// Each rank's step from the mean as a row, and its squared length once whitened.
    fn steps(&self, ranked: &Ranked) -> (Array2<f64>, Vec<f64>) {
        let State { mean, sigma, shape, .. } = &self.state;
        let mut steps = (ranked.members.mapv(f64::from) - mean) / (&self.scales * *sigma);
        let draws = if self.scale.has_units() { self.draws() } else { Vec::new() };
        for (mut step, draw) in
            steps.outer_iter_mut().zip(ranked.order.iter().filter_map(|&it| draws.get(it)))
        {
            let drawn = self.as_far_out_as(step.to_owned(), draw);
            step.assign(&drawn);
        }
        // No draw is this long, but a member rounded to `f32` or clamped can seem to be.
        let longest = self.rates.chi + 6.0;
        let squared_lengths = steps.outer_iter_mut().map(|mut step| {
            let white = shape.whiten(step.view());
            let length = inner(white.view(), white.view()).sqrt();
            step *= (longest / length).min(1.0);
            length.min(longest) * length.min(longest)
        });
        let squared_lengths = squared_lengths.collect();
        (steps, squared_lengths)
    }

    fn next_state(&self, ranked: &Ranked) -> Result<State> {
        let Rates { c_sigma, d_sigma, c_path, c_one, c_mu, chi, .. } = self.rates;
        let (old, damping) = (&self.state, self.damping);
        let (c_one, c_mu) = (c_one * damping.shape, c_mu * damping.shape);
        let n = old.mean.len() as f64;
        let generation = old.generation + 1;

        // 1. The mean moves towards the better members.
        let positive = ranked.share_ties(&self.rates.positive);
        let negative = ranked.share_ties(&self.rates.negative);
        let (steps, squared_lengths) = self.steps(ranked);
        let shift = weighted_sum(steps.view(), &positive);
        let mut mean = self
            .point_at(&shift * damping.mean)
            .mapv_into(|value| value.clamp(-MAX_WEIGHT, MAX_WEIGHT));
        let shrink = self.scale.restore(&mut mean);
        // A move outwards is no progress, and must not lengthen the paths and so the steps.
        let outwards = self.scale.outwards(&old.mean).filter(|_| !self.scale.has_units());
        let shift = outwards.fold(shift, |shift, it| old.shape.without(it / &self.scales, shift));

        // 2. The paths remember the move. Each is standard normal if selection is blind.
        let gain = |rate: f64| (rate * (2.0 - rate) * effective_count(&positive)).sqrt();
        let sigma_path =
            &old.sigma_path * (1.0 - c_sigma) + old.shape.whiten(shift.view()) * gain(c_sigma);
        let path_squared = inner(sigma_path.view(), sigma_path.view());
        let warmed_up = 1.0 - libm::pow(1.0 - c_sigma, 2.0 * generation as f64);
        // While the step size is far too small, the shape must not grow in its place.
        let stalled = path_squared / warmed_up / n >= 2.0 + 4.0 / (n + 1.0);
        let (path_gain, path_loss) =
            if stalled { (0.0, c_path * (2.0 - c_path)) } else { (gain(c_path), 0.0) };
        let shape_path = &old.shape_path * (1.0 - c_path) + shift * path_gain;

        // 3. The shape grows along the path and the good steps, and shrinks along the bad ones.
        let keep = 1.0 - c_one * (1.0 - path_loss) - c_mu * (1.0 - negative.iter().sum::<f64>());
        let weights = (0..self.population).map(|rank| {
            c_mu * (positive[rank] - negative[rank] * n / squared_lengths[rank].max(1e-12))
        });
        let lessons = weights.zip(steps.outer_iter()).chain([(c_one, shape_path.view())]);
        let mut shape = old.shape.updated(keep, lessons)?;

        // 4. The step size grows if the path is longer than chance would make it.
        let growth = c_sigma / d_sigma * (path_squared.sqrt() / chi - 1.0);
        let sigma =
            old.sigma * damping.of_factor(shrink) * damping.of_factor(libm::exp(growth.min(1.0)));
        let least = self.min_sigma.max(damping.least_step_size(self.first_sigma)) / sigma;
        let size = shape.normalize(least * least);
        let sigma = (sigma * size).min(MAX_SIGMA);
        Ok(State { generation, mean, sigma, shape, sigma_path, shape_path: shape_path / size })
    }
}

impl Evolver for CmaEs {
    fn ask(&mut self, seed: u64) -> Generation {
        self.seed = seed;
        let member = |step| self.point_at(step).into_iter().map(to_weight).collect();
        Generation::new(self.draws().into_iter().map(member).collect())
    }

    fn tell(&mut self, members: &Generation, fitness: &Fitness) -> Result<Progress> {
        let ranked = Ranked::new(members, fitness, (self.population, self.scales.len()))?;
        self.state = self.next_state(&ranked)?;
        Ok(Progress::default())
    }

    fn damp(&mut self, damping: Damping) {
        self.damping = damping;
    }

    fn mean(&self) -> Option<Vec<f32>> {
        Some(self.state.mean.iter().copied().map(to_weight).collect())
    }

    fn step_size(&self) -> Option<f64> {
        Some(self.state.sigma * self.state.shape.typical_size(&self.scales))
    }

    fn save(&self) -> Result<Vec<u8>> {
        codec::encode(&self.state)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let state: State = codec::decode(state)?;
        let vectors = [&state.mean, &state.sigma_path, &state.shape_path];
        ensure_state_fits(
            vectors.iter().all(|vector| vector.len() == self.scales.len())
                && state.shape.has_size_of(&self.state.shape),
        )?;
        self.state = state;
        Ok(())
    }
}
