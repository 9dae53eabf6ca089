//! The evolution strategy of Salimans et al. (2017): mirrored samples estimate the gradient of the
//! members' centred ranks, and Adam follows it. Its state is three numbers for each weight.

use serde::{Deserialize, Serialize};

use super::{
    Damping, Evolver, EvolverSettings, Fitness, Generation, Genome, Progress, Traits,
    genome::{MAX_WEIGHT, to_weight},
    population::{check_generation, ensure_state_fits, normal, ranking},
};
use crate::{Result, codec, error::Invalid, random};

/// Adam's usual constants.
const MEMORIES: [f64; 2] = [0.9, 0.999];
const EPSILON: f64 = 1e-8;

/// The table `[evolution.openai_es]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OpenAiEsSettings {
    /// The standard deviation of the noise on each weight.
    pub sigma: f64,
    /// Adam's learning rate: about the most that a weight moves in a generation.
    pub rate: f64,
    /// The rate is multiplied by this each generation.
    pub rate_decay: f64,
    /// Each generation, the mean loses this share of itself, times the rate. It is decoupled from
    /// the gradient, as in AdamW.
    pub weight_decay: f64,
    /// Without a start, the standard deviation of the first mean's weights.
    pub init_scale: f64,
}

impl Default for OpenAiEsSettings {
    fn default() -> Self {
        Self { sigma: 0.1, rate: 0.05, rate_decay: 1.0, weight_decay: 0.0, init_scale: 0.1 }
    }
}

impl EvolverSettings for OpenAiEsSettings {
    fn check(&self, population: usize, _: &Genome) -> Result<(), Invalid> {
        if population % 2 == 1 {
            return Err(Invalid::new(
                "population",
                "members come in mirrored pairs, so it must be even",
            ));
        }
        Invalid::unless_in("sigma", self.sigma, 1e-9..=1e5)?;
        Invalid::unless_in("rate", self.rate, 1e-9..=1e5)?;
        Invalid::unless_in("rate_decay", self.rate_decay, 0.5..=1.0)?;
        Invalid::unless_in("weight_decay", self.weight_decay, 0.0..=1.0 / self.rate)?;
        Invalid::unless_in("init_scale", self.init_scale, 0.0..=1e5)
    }

    fn build(&self, population: usize, genome: &Genome) -> Box<dyn Evolver> {
        let zeros = vec![0.0; genome.len()];
        Box::new(OpenAiEs {
            settings: self.clone(),
            population,
            has_start: genome.has_start,
            damping: Damping::NONE,
            state: State {
                generation: 0,
                mean: genome.centre().to_vec(),
                moments: [zeros.clone(), zeros],
            },
        })
    }

    fn traits(&self) -> Traits {
        Traits { has_mean: true, ..Traits::default() }
    }
}

struct OpenAiEs {
    settings: OpenAiEsSettings,
    population: usize,
    has_start: bool,
    damping: Damping,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct State {
    generation: u64,
    mean: Vec<f64>,
    /// Fading means of the gradient, and of its square.
    moments: [Vec<f64>; 2],
}

/// From 0.5 for the best member to -0.5 for the worst. Tied members share their ranks.
fn centred_ranks(fitness: &[f64]) -> Vec<f64> {
    let (mut ranks, mut first) = (vec![0.0; fitness.len()], 0);
    for tied in ranking(fitness).chunk_by(|&a, &b| fitness[a] == fitness[b]) {
        let rank = first as f64 + (tied.len() - 1) as f64 / 2.0;
        tied.iter().for_each(|&member| ranks[member] = 0.5 - rank / (fitness.len() - 1) as f64);
        first += tied.len();
    }
    ranks
}

impl Evolver for OpenAiEs {
    fn ask(&mut self, seed: u64) -> Generation {
        let (sigma, mut stream) = (self.settings.sigma, random::stream(seed));
        if self.state.generation == 0 && !self.has_start {
            let scale = self.settings.init_scale;
            self.state.mean.iter_mut().for_each(|mean| *mean += scale * normal(&mut stream));
        }
        let pair = |_| {
            let mirrored = |mean: &f64| {
                let noise = sigma * normal(&mut stream);
                (to_weight(mean + noise), to_weight(mean - noise))
            };
            let (plus, minus) = self.state.mean.iter().map(mirrored).unzip();
            [plus, minus]
        };
        Generation::new((0..self.population / 2).flat_map(pair).collect())
    }

    fn tell(&mut self, members: &Generation, fitness: &Fitness) -> Result<Progress> {
        let OpenAiEsSettings { sigma, rate, rate_decay, weight_decay, .. } = self.settings;
        let State { generation, mean, moments: [first, second] } = &mut self.state;
        let (members, fitness) = (&members.weights, &fitness.standing);
        check_generation(members, fitness, (self.population, mean.len()))?;
        let mut gradient = vec![0.0; mean.len()];
        for (member, rank) in members.iter().zip(centred_ranks(fitness)) {
            let share = rank / (self.population as f64 * sigma * sigma);
            for ((slope, &weight), mean) in gradient.iter_mut().zip(member).zip(&*mean) {
                *slope += share * (f64::from(weight) - mean);
            }
        }

        let rate = rate * libm::pow(rate_decay, *generation as f64).min(self.damping.mean);
        *generation += 1;
        let warmed_up = MEMORIES.map(|memory| 1.0 - libm::pow(memory, *generation as f64));
        for (index, slope) in gradient.into_iter().enumerate() {
            first[index] += (1.0 - MEMORIES[0]) * (slope - first[index]);
            second[index] += (1.0 - MEMORIES[1]) * (slope * slope - second[index]);
            let step =
                first[index] / warmed_up[0] / ((second[index] / warmed_up[1]).sqrt() + EPSILON);
            let moved = mean[index] + rate * (step - weight_decay * mean[index]);
            mean[index] = moved.clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
        Ok(Progress::default())
    }

    fn damp(&mut self, damping: Damping) {
        self.damping = damping;
    }

    fn mean(&self) -> Option<Vec<f32>> {
        Some(self.state.mean.iter().copied().map(to_weight).collect())
    }

    fn step_size(&self) -> Option<f64> {
        Some(self.settings.sigma)
    }

    fn save(&self) -> Result<Vec<u8>> {
        codec::encode(&self.state)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let state: State = codec::decode(state)?;
        let lengths = [&state.mean, &state.moments[0], &state.moments[1]].map(Vec::len);
        ensure_state_fits(lengths == [self.state.mean.len(); 3])?;
        self.state = state;
        Ok(())
    }
}

#[cfg(test)]
mod tests;
