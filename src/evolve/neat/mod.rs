//! NEAT (Stanley and Miikkulainen, 2002), for feed-forward graphs. Members start without hidden
//! units and grow them. Innovation numbers line their `genes` up, and `species` shelter new shapes.

mod genes;
mod settings;
mod species;
#[cfg(test)]
mod tests;

use std::iter;

use genes::{Genes, Innovations};
use serde::{Deserialize, Serialize};
pub(crate) use settings::NeatSettings;
use species::Speciation;

use super::{
    Evolver, EvolverSettings, Fitness, Generation, Genome, Progress, Traits,
    genome::to_weight,
    population::{ensure_state_fits, ranking, symmetric_unit},
};
use crate::{
    Result, codec,
    error::Invalid,
    random::{self, Stream, below, unit},
};

/// The best member of a species with more than this many goes on unchanged.
const ELITE_SPECIES: usize = 5;
/// The chance that a mate is the best of any species.
const FOREIGN_MATE_CHANCE: f64 = 0.001;

impl EvolverSettings for NeatSettings {
    fn check(&self, population: usize, _: &Genome) -> Result<(), Invalid> {
        self.check_values(population)
    }

    fn build(&self, population: usize, genome: &Genome) -> Box<dyn Evolver> {
        let state = State {
            ranked: Vec::new(),
            fitness: Vec::new(),
            species: Speciation::new(self),
            innovations: Innovations::new(genome.len()),
        };
        let (settings, genome) = (self.clone(), genome.clone());
        Box::new(Neat { settings, population, genome, asked: Vec::new(), state })
    }

    fn traits(&self) -> Traits {
        Traits { grows_graphs: true, ..Traits::default() }
    }
}

struct Neat {
    settings: NeatSettings,
    population: usize,
    genome: Genome,
    /// The present generation, until it is measured.
    asked: Vec<Genes>,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct State {
    /// The last generation, the best first.
    ranked: Vec<Genes>,
    fitness: Vec<f64>,
    species: Speciation,
    innovations: Innovations,
}

/// A member, and the ranks of its parents.
type Child = (Genes, Vec<usize>);

impl Neat {
    fn founders(&self, stream: &mut Stream) -> Vec<Child> {
        let (centre, scale) = (self.genome.centre(), self.settings.mutation_scale);
        let draws = iter::repeat_with(|| {
            centre
                .iter()
                .chain(&[0.0])
                .map(|it| to_weight(it + scale * symmetric_unit(stream)))
                .collect()
        });
        let start = self.genome.start().into_iter().map(|weights| [weights, vec![0.0]].concat());
        start
            .chain(draws)
            .take(self.population)
            .map(|it| (Genes::minimal(&it), Vec::new()))
            .collect()
    }

    fn children(&mut self, stream: &mut Stream) -> Vec<Child> {
        let (settings, State { ranked, fitness, species, innovations }) =
            (&self.settings, &mut self.state);
        innovations.begin_generation();
        let mut children = Vec::new();
        for (own, count) in species.all.iter().zip(species.allot(fitness, settings)) {
            let (best, size) = (own.ranks[0], own.ranks.len());
            let pool = &own.ranks[..((settings.parent_share * size as f64) as usize + 1).min(size)];
            let elite =
                (size > ELITE_SPECIES || best == 0).then(|| (ranked[best].clone(), vec![best]));
            let bred = iter::repeat_with(|| {
                let mut parents = vec![pool[below(stream, pool.len())]];
                if unit(stream) < settings.crossover_rate {
                    parents.push(match unit(stream) < FOREIGN_MATE_CHANCE {
                        true => species.all[below(stream, species.all.len())].ranks[0],
                        false => pool[below(stream, pool.len())],
                    });
                }
                parents.sort_unstable();
                let mut child = match parents[..] {
                    [fitter, weaker] => ranked[fitter].crossed(&ranked[weaker], stream),
                    _ => ranked[parents[0]].clone(),
                };
                child.mutate(settings, innovations, stream);
                (child, parents)
            });
            children.extend(elite.into_iter().chain(bred).take(count));
        }
        species.choose_representatives(ranked, stream);
        children
    }

    /// The diversity is the members' mean distance from the best.
    fn progress(&self) -> Progress {
        let State { ranked, species, .. } = &self.state;
        let distances =
            ranked.iter().map(|it| it.distance(&ranked[0], self.settings.weight_distance));
        Progress {
            diversity: Some(distances.sum::<f64>() / self.population as f64),
            species: Some(species.all.len() as u64),
            ..Progress::default()
        }
    }
}

impl Evolver for Neat {
    fn ask(&mut self, seed: u64) -> Generation {
        let stream = &mut random::stream(seed);
        let members = if self.state.ranked.is_empty() {
            self.founders(stream)
        } else {
            self.children(stream)
        };
        let parents;
        (self.asked, parents) = members.into_iter().unzip();
        let species =
            self.asked.iter().map(|it| self.state.species.place(it, &self.settings)).collect();
        let (topologies, weights) = self.asked.iter().map(Genes::to_graph).unzip();
        Generation { topologies, parents, species, ..Generation::new(weights) }
    }

    fn tell(&mut self, members: &Generation, fitness: &Fitness) -> Result<Progress> {
        let standing = &fitness.standing;
        let (order, state) = (ranking(standing), &mut self.state);
        state.ranked = order.iter().map(|&member| self.asked[member].clone()).collect();
        state.fitness = order.iter().map(|&member| standing[member]).collect();
        let species: Vec<u64> = order.iter().map(|&member| members.species[member]).collect();
        state.species.record(&species, &state.fitness, &self.settings);
        Ok(self.progress())
    }

    fn begin_stage(&mut self) {
        self.state.species.forget_records();
    }

    fn save(&self) -> Result<Vec<u8>> {
        codec::encode(&self.state)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let state: State = codec::decode(state)?;
        let fits = |genes: &Genes| genes.inputs == self.genome.len();
        ensure_state_fits(
            [0, self.population].contains(&state.ranked.len()) && state.ranked.iter().all(fits),
        )?;
        self.state = state;
        Ok(())
    }
}
