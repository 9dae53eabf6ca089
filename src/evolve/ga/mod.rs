//! The genetic algorithm: the best members survive, and children of selected parents fill the rest.

mod operators;
mod selection;
mod settings;
#[cfg(test)]
mod tests;

use std::{iter, ops::Range};

use ndarray::ArrayView1;
pub use operators::Operators;
use selection::Pool;
pub(crate) use settings::{Crossover, GaSettings, Mutation, Selection};
use settings::{Init, MutationUnit, Segment};

use super::{
    Evolver, EvolverSettings, Fitness, Generation, Genome, Progress,
    genome::{MAX_WEIGHT, to_weight},
    population::{Ranked, ensure_state_fits, members_in, normal, symmetric_unit},
};
use crate::{
    Error, Result, codec,
    error::Invalid,
    random::{self, Purpose, Stream, below, unit},
};

impl EvolverSettings for GaSettings {
    fn check(&self, population: usize, genome: &Genome) -> Result<(), Invalid> {
        self.check_values(population, genome)
    }

    fn build(&self, population: usize, genome: &Genome) -> Box<dyn Evolver> {
        Box::new(Ga::new(self, population, genome))
    }
}

impl GaSettings {
    /// [`EvolverSettings::build`] with the `operators` that these settings leave to the caller.
    pub(crate) fn build_with(
        &self,
        population: usize,
        genome: &Genome,
        operators: Operators,
    ) -> Result<Box<dyn Evolver>> {
        let key = if self.mutation == Mutation::Custom && operators.mutate.is_none() {
            "mutation"
        } else if self.crossover == Crossover::Custom && operators.crossover.is_none() {
            "crossover"
        } else {
            return Ok(Box::new(Ga { operators, ..Ga::new(self, population, genome) }));
        };
        Err(Error::Input(format!(
            "`evolution.ga.{key}` is \"custom\", so only a program that supplies it can run this"
        )))
    }
}

struct Ga {
    operators: Operators,
    settings: GaSettings,
    population: usize,
    start: Option<Vec<f32>>,
    /// The stretches that get one cut each in a crossover.
    segments: Vec<Range<usize>>,
    /// The sign of each weight; 0 if it is free.
    signs: Vec<i8>,
    /// The largest size of a weight.
    limit: f64,
    /// The last generation told of.
    parents: Option<Ranked>,
}

impl Ga {
    fn new(settings: &GaSettings, population: usize, genome: &Genome) -> Self {
        let segments = match settings.crossover_within {
            Segment::Genome => iter::once(0..genome.len()).collect(),
            Segment::Layer => genome.layers.clone(),
            Segment::Group => genome.groups.clone(),
        };
        // Clamping below the start's own weights would wreck all of its descendants.
        let clamp = if settings.clamp > 0.0 { settings.clamp } else { MAX_WEIGHT };
        let limit = genome.centre().fold(clamp, |limit, weight| limit.max(weight.abs()));
        Self {
            operators: Operators::default(),
            settings: settings.clone(),
            population,
            start: genome.start(),
            segments,
            signs: genome.per_weight(&settings.signs, 0),
            limit,
            parents: None,
        }
    }

    fn shape(&self) -> (usize, usize) {
        (self.population, self.signs.len())
    }

    fn first_generation(&self, stream: &mut Stream) -> Vec<Vec<f32>> {
        let start: Vec<f64> = self.start.iter().flatten().copied().map(f64::from).collect();
        let size = length(&start) / (self.signs.len() as f64).sqrt();
        let founders = iter::repeat_with(|| {
            let weights = if size > 0.0 {
                let spread = self.settings.start_spread * size;
                start.iter().map(|weight| weight + spread * normal(stream)).collect()
            } else {
                self.signs.iter().map(|_| self.new_weight(stream)).collect()
            };
            self.constrain(weights, true)
        });
        self.start.clone().into_iter().chain(founders).take(self.population).collect()
    }

    /// The error says what an operator of the caller's did wrong.
    fn next_generation(&mut self, parents: &Ranked, seed: u64) -> Result<Generation, String> {
        let (settings, stream) = (&self.settings.clone(), &mut random::stream(seed));
        let survivors = members_in(settings.survivor_share, self.population)
            .clamp(settings.elites, self.population - 1);
        let survivors = (0..survivors).map(|rank| (parents.members.row(rank).to_vec(), vec![rank]));
        let mut members: Vec<_> = survivors.collect();
        let pool = Pool::new(settings, &parents.fitness);
        while members.len() < self.population {
            let ranks = pool.parents(stream);
            let pair = ranks.map(|rank| parents.members.row(rank));
            // The caller's operators have seeds of their own, so their draws change no selection.
            let seed_of =
                |step| random::derive(seed, Purpose::Optimizer, members.len() as u64, step);
            let mut child = match &mut self.operators.crossover {
                Some(cross) => {
                    let [first, second] = pair.map(|parent| parent.mapv(f64::from).to_vec());
                    operators::checked(
                        "crossover",
                        cross([&first, &second], seed_of(0)),
                        first.len(),
                    )?
                }
                None => self.cross(pair, pool.share_of_first(ranks), stream),
            };
            self.mutate(&mut child, stream);
            if let Some(mutate) = &mut self.operators.mutate {
                child = operators::checked("mutate", mutate(&child, seed_of(1)), child.len())?;
            }
            let count = if settings.crossover == Crossover::None { 1 } else { 2 };
            members.push((self.constrain(child, settings.keep_signs), ranks[..count].to_vec()));
        }
        let (weights, parents) = members.into_iter().unzip();
        Ok(Generation { parents, ..Generation::new(weights) })
    }

    fn cross(&self, pair: [ArrayView1<f32>; 2], first_share: f64, stream: &mut Stream) -> Vec<f64> {
        // Every crossover is a blend; they differ in how much of each weight the first parent gives.
        let mut shares = vec![1.0; self.signs.len()];
        for segment in &self.segments {
            let shares = &mut shares[segment.clone()];
            let len = shares.len();
            match self.settings.crossover {
                Crossover::None | Crossover::Custom => {}
                // A lone weight cannot be cut, so it comes from either parent.
                Crossover::OnePoint if len > 1 => shares[1 + below(stream, len - 1)..].fill(0.0),
                Crossover::Midpoint if len > 1 => shares[len / 2..].fill(0.0),
                Crossover::OnePoint | Crossover::Midpoint | Crossover::Uniform => {
                    shares.fill_with(|| below(stream, 2) as f64);
                }
                Crossover::WeightedMean => shares.fill(first_share),
            }
        }
        let blend = |(i, share): (usize, f64)| {
            share * f64::from(pair[0][i]) + (1.0 - share) * f64::from(pair[1][i])
        };
        shares.into_iter().enumerate().map(blend).collect()
    }

    fn mutate(&self, child: &mut [f64], stream: &mut Stream) {
        let GaSettings { mutation, mutation_rate, mutation_per, mutation_scale, .. } =
            self.settings;
        let exposed = match mutation_per {
            MutationUnit::Weight => child,
            MutationUnit::Child => std::slice::from_mut(&mut child[below(stream, child.len())]),
        };
        for weight in exposed {
            if unit(stream) < mutation_rate {
                *weight = match mutation {
                    Mutation::Normal => *weight + mutation_scale * normal(stream),
                    Mutation::Uniform => *weight + mutation_scale * symmetric_unit(stream),
                    Mutation::Redraw => self.new_weight(stream),
                    Mutation::Custom => *weight,
                };
            }
        }
    }

    fn new_weight(&self, stream: &mut Stream) -> f64 {
        let draw = match self.settings.init {
            Init::Uniform => symmetric_unit(stream),
            Init::Normal => normal(stream),
        };
        self.settings.init_scale * draw
    }

    /// Applies the signs, then unit length, then the clamp.
    fn constrain(&self, mut weights: Vec<f64>, apply_signs: bool) -> Vec<f32> {
        for (weight, &sign) in weights.iter_mut().zip(&self.signs) {
            if apply_signs && sign != 0 {
                *weight = weight.copysign(f64::from(sign));
            }
        }
        let length = length(&weights);
        let divisor = if self.settings.unit_length && length > 0.0 { length } else { 1.0 };
        weights.iter().map(|w| to_weight((w / divisor).clamp(-self.limit, self.limit))).collect()
    }
}

impl Evolver for Ga {
    fn ask(&mut self, seed: u64) -> Generation {
        let Some(parents) = self.parents.take() else {
            return Generation::new(self.first_generation(&mut random::stream(seed)));
        };
        let next = self.next_generation(&parents, seed);
        self.parents = Some(parents);
        next.unwrap_or_else(|problem| Generation {
            failure: Some(problem),
            ..Generation::default()
        })
    }

    fn tell(&mut self, members: &Generation, fitness: &Fitness) -> Result<Progress> {
        self.parents = Some(Ranked::new(members, fitness, self.shape())?);
        Ok(Progress::default())
    }

    fn save(&self) -> Result<Vec<u8>> {
        codec::encode(&self.parents)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let parents: Option<Ranked> = codec::decode(state)?;
        ensure_state_fits(parents.as_ref().is_none_or(|parents| {
            parents.members.dim() == self.shape() && parents.fitness.len() == self.population
        }))?;
        self.parents = parents;
        Ok(())
    }
}

fn length(weights: &[f64]) -> f64 {
    weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt()
}
