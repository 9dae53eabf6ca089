//! The noisy cross-entropy method of Szita and Lőrincz: fit independent normals to the best members,
//! and add noise so that the search does not freeze early.

use ndarray::Array1;
use serde::{Deserialize, Serialize};

use super::{
    Damping, Evolver, EvolverSettings, Fitness, Generation, Genome, Progress, Traits,
    genome::to_weight,
    population::{Ranked, ensure_state_fits, members_in, normal, weighted_sum},
};
use crate::{Result, codec, error::Invalid, random};

/// The table `[evolution.cross_entropy]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CrossEntropySettings {
    /// The variance of each weight in the first generation.
    pub variance: f64,
    /// The share of the members that the next distribution is fitted to.
    pub elite_share: f64,
    /// Added to each fitted variance.
    pub noise: f64,
    /// Taken off the noise each generation, until none is left.
    pub noise_decay: f64,
}

impl Default for CrossEntropySettings {
    fn default() -> Self {
        Self { variance: 100.0, elite_share: 0.1, noise: 4.0, noise_decay: 0.0 }
    }
}

impl EvolverSettings for CrossEntropySettings {
    fn check(&self, _: usize, _: &Genome) -> Result<(), Invalid> {
        Invalid::unless_in("variance", self.variance, 1e-12..=1e10)?;
        Invalid::unless_in("elite_share", self.elite_share, 0.0..=1.0)?;
        Invalid::unless_in("noise", self.noise, 0.0..=1e10)?;
        Invalid::unless_in("noise_decay", self.noise_decay, 0.0..=1e10)
    }

    fn build(&self, population: usize, genome: &Genome) -> Box<dyn Evolver> {
        let variance = Array1::from_elem(genome.len(), self.variance);
        Box::new(CrossEntropy {
            settings: self.clone(),
            population,
            start: genome.start(),
            damping: Damping::NONE,
            state: State { generation: 0, mean: genome.centre(), variance },
        })
    }

    fn traits(&self) -> Traits {
        Traits { has_mean: true, ..Traits::default() }
    }
}

struct CrossEntropy {
    settings: CrossEntropySettings,
    population: usize,
    start: Option<Vec<f32>>,
    damping: Damping,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct State {
    generation: u64,
    mean: Array1<f64>,
    variance: Array1<f64>,
}

impl Evolver for CrossEntropy {
    fn ask(&mut self, seed: u64) -> Generation {
        let State { generation, mean, variance } = &self.state;
        let mut stream = random::stream(seed);
        let draws = std::iter::repeat_with(|| {
            let draw =
                |(mean, variance): (&f64, &f64)| mean + variance.sqrt() * normal(&mut stream);
            mean.iter().zip(variance).map(draw).map(to_weight).collect()
        });
        let start = self.start.clone().filter(|_| *generation == 0);
        Generation::new(start.into_iter().chain(draws).take(self.population).collect())
    }

    fn tell(&mut self, members: &Generation, fitness: &Fitness) -> Result<Progress> {
        let Self { settings, population, damping, state, .. } = self;
        let ranked = Ranked::new(members, fitness, (*population, state.mean.len()))?;
        let elites = members_in(settings.elite_share, *population).max(1);
        let mut weights = vec![0.0; *population];
        weights[..elites].fill(1.0 / elites as f64);
        let weights = ranked.share_ties(&weights);

        let members = ranked.members.mapv(f64::from);
        let noise = (settings.noise - settings.noise_decay * state.generation as f64).max(0.0);
        let mean = weighted_sum(members.view(), &weights);
        let squares = (members - &mean).mapv_into(|offset| offset * offset);
        let variance = weighted_sum(squares.view(), &weights) + noise;
        state.mean = mean * damping.mean + &state.mean * (1.0 - damping.mean);
        state.variance = variance * damping.shape + &state.variance * (1.0 - damping.shape);
        state.generation += 1;
        Ok(Progress::default())
    }

    fn damp(&mut self, damping: Damping) {
        self.damping = damping;
    }

    fn mean(&self) -> Option<Vec<f32>> {
        Some(self.state.mean.iter().copied().map(to_weight).collect())
    }

    fn step_size(&self) -> Option<f64> {
        let variance = &self.state.variance;
        Some((variance.iter().sum::<f64>() / variance.len() as f64).sqrt())
    }

    fn save(&self) -> Result<Vec<u8>> {
        codec::encode(&self.state)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let state: State = codec::decode(state)?;
        let weights = self.state.mean.len();
        ensure_state_fits(state.mean.len() == weights && state.variance.len() == weights)?;
        self.state = state;
        Ok(())
    }
}
