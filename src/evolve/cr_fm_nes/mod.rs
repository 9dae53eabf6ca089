//! CR-FM-NES, the natural evolution strategy of Nomura and Ono (2022). Its covariance is a scale for
//! each weight and one long axis, so a generation takes time in proportion to the number of weights.
//! It also holds the player's [`Scale`].

mod rates;
mod shape;
#[cfg(test)]
mod tests;

use std::iter;

use ndarray::{Array1, Array2};
use rates::Rates;
use serde::{Deserialize, Serialize};
use shape::Shape;

use super::{
    Damping, Evolver, EvolverSettings, Fitness, Generation, Genome, Progress, Traits,
    genome::{MAX_SIGMA, MAX_WEIGHT, MIN_SIGMA, to_weight},
    population::{Ranked, ensure_state_fits, inner, normal, weighted_sum},
    scale::Scale,
};
use crate::{Result, codec, error::Invalid, random};

/// The table `[evolution.cr_fm_nes]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CrFmNesSettings {
    /// The standard deviation of each weight in the first generation.
    pub sigma: f64,
}

impl Default for CrFmNesSettings {
    fn default() -> Self {
        Self { sigma: 0.2 }
    }
}

impl EvolverSettings for CrFmNesSettings {
    fn check(&self, population: usize, _: &Genome) -> Result<(), Invalid> {
        if population % 2 == 1 {
            return Err(Invalid::new("population", "must be even, since members come in pairs"));
        }
        Invalid::unless_in("sigma", self.sigma, MIN_SIGMA..=MAX_SIGMA)
    }

    fn build(&self, population: usize, genome: &Genome) -> Box<dyn Evolver> {
        let n = genome.len();
        Box::new(CrFmNes {
            has_start: genome.start().is_some(),
            scale: Scale::new(genome, self.sigma, &[]),
            rates: Rates::new(population, n),
            first_sigma: self.sigma,
            seed: 0,
            damping: Damping::NONE,
            state: State {
                generation: 0,
                mean: genome.centre(),
                sigma: self.sigma,
                shape: Shape::new(n),
                sigma_path: Array1::zeros(n),
                shape_path: Array1::zeros(n),
            },
        })
    }

    fn traits(&self) -> Traits {
        Traits { has_mean: true, ..Traits::default() }
    }
}

struct CrFmNes {
    has_start: bool,
    scale: Scale,
    rates: Rates,
    first_sigma: f64,
    /// That of the last generation that was asked for.
    seed: u64,
    damping: Damping,
    state: State,
}

/// A member is `mean + sigma · step`, where the step is normal with covariance `shape`.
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

impl CrFmNes {
    /// The steps of the members, in mirrored pairs.
    fn draws(&self) -> Vec<Array1<f64>> {
        let (State { generation, mean, shape, .. }, mut stream) =
            (&self.state, random::stream(self.seed));
        let pairs = iter::repeat_with(|| {
            let step =
                shape.colour(Array1::from_shape_simple_fn(mean.len(), || normal(&mut stream)));
            [-&step, step]
        });
        let start = (self.has_start && *generation == 0).then(|| Array1::zeros(mean.len()));
        start.into_iter().chain(pairs.flatten()).take(self.rates.population()).collect()
    }

    fn next_state(&self, ranked: &Ranked) -> State {
        let (old, rates, damping) = (&self.state, &self.rates, self.damping);
        let mut steps: Array2<f64> = (ranked.members.mapv(f64::from) - &old.mean) / old.sigma;
        let (draws, mut lengths) = (self.draws(), Vec::new());
        for (mut step, &member) in steps.outer_iter_mut().zip(&ranked.order) {
            self.scale.match_outwards(&old.mean, &mut step, &draws[member]);
            let white = old.shape.whiten(step.view());
            // No draw is this long, but a member rounded to `f32` or clamped can seem to be.
            let length = inner(white.view(), white.view()).sqrt();
            let cut = ((rates.chi + 6.0) / length).min(1.0);
            step *= cut;
            lengths.push(length * cut);
        }
        let gain = |rate: f64| (rate * (2.0 - rate) * rates.mu).sqrt();

        // 1. The path tells whether the search is on the move, and if so the far members count more.
        let by_rank = ranked.share_ties(&rates.by_rank());
        let shift = old.shape.whiten(weighted_sum(steps.view(), &by_rank).view());
        let sigma_path = &old.sigma_path * (1.0 - rates.c_sigma) + shift * gain(rates.c_sigma);
        let pace = inner(sigma_path.view(), sigma_path.view()).sqrt() / rates.chi;
        // Under noise, half of all paths are longer than the usual, and far members would then lengthen
        // the steps without end. So, unlike in the paper, a path must be two deviations longer.
        let is_moving = pace >= 1.0 + 2.0 / (2.0 * old.mean.len() as f64).sqrt();
        let weights =
            if is_moving { ranked.share_ties(&rates.by_distance(&lengths)) } else { by_rank };

        // 2. The mean moves, but only as members did. Nothing limits the outward part that was put
        // back, and it could carry the mean through zero.
        let shift = weighted_sum(steps.view(), &weights);
        let moved =
            &old.mean + self.scale.sideways(&old.mean, shift.clone()) * (old.sigma * damping.mean);
        let mut mean = moved.mapv_into(|it| it.clamp(-MAX_WEIGHT, MAX_WEIGHT));
        let shrink = self.scale.restore(&mut mean);
        let shape_path = &old.shape_path * (1.0 - rates.c_path) + shift * gain(rates.c_path);

        // 3. The shape and the step size follow their natural gradients.
        let lessons = weights.iter().map(|weight| rates.eta_shape * weight).zip(steps.outer_iter());
        let lessons = lessons.chain([(rates.c_one, shape_path.view())]);
        let shape = old.shape.updated(lessons.map(|(weight, step)| (damping.shape * weight, step)));
        let n = mean.len() as f64;
        let growth: f64 = weights.iter().zip(lengths).map(|(w, it)| w * (it * it / n - 1.0)).sum();
        let sigma = old.sigma
            * damping.of_factor(shrink)
            * damping.of_factor(libm::exp(rates.eta_sigma(pace) / 2.0 * growth));
        let sigma = sigma.clamp(damping.least_step_size(self.first_sigma), MAX_SIGMA);
        State { generation: old.generation + 1, mean, sigma, shape, sigma_path, shape_path }
    }
}

impl Evolver for CrFmNes {
    fn ask(&mut self, seed: u64) -> Generation {
        self.seed = seed;
        let State { mean, sigma, .. } = &self.state;
        // Members do not go outwards. They would gain by it, and the shape would stretch that way
        // without end. The update puts that part back, where selection is then blind to it.
        let member = |step| {
            (mean + self.scale.sideways(mean, step) * *sigma).into_iter().map(to_weight).collect()
        };
        Generation::new(self.draws().into_iter().map(member).collect())
    }

    fn tell(&mut self, members: &Generation, fitness: &Fitness) -> Result<Progress> {
        let ranked =
            Ranked::new(members, fitness, (self.rates.population(), self.state.mean.len()))?;
        self.state = self.next_state(&ranked);
        Ok(Progress::default())
    }

    fn damp(&mut self, damping: Damping) {
        self.damping = damping;
    }

    fn mean(&self) -> Option<Vec<f32>> {
        Some(self.state.mean.iter().copied().map(to_weight).collect())
    }

    fn step_size(&self) -> Option<f64> {
        Some(self.state.sigma)
    }

    fn save(&self) -> Result<Vec<u8>> {
        codec::encode(&self.state)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let (state, n): (State, _) = (codec::decode(state)?, self.state.mean.len());
        let vectors = [&state.mean, &state.sigma_path, &state.shape_path];
        ensure_state_fits(vectors.iter().all(|it| it.len() == n) && state.shape.has_size(n))?;
        self.state = state;
        Ok(())
    }
}
