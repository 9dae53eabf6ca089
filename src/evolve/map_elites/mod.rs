//! MAP-Elites (Mouret and Clune, 2015): a grid over two behaviours keeps the best member of each
//! cell, and children come from all of them, by the operator of Vassiliades and Mouret (2018).

mod archive;
mod settings;
#[cfg(test)]
mod tests;

use std::{cmp::Reverse, iter};

use archive::{Archive, ENOUGH_TESTS, Entry, Place};
pub(crate) use settings::MapElitesSettings;

use super::{
    Elite, Evolver, EvolverSettings, Fitness, Generation, Genome, Progress, Traits,
    genome::to_weight,
    population::{check_generation, ensure_state_fits, members_in, normal},
};
use crate::{
    Result, codec,
    error::Invalid,
    random::{self, Stream},
};

impl EvolverSettings for MapElitesSettings {
    fn check(&self, _: usize, genome: &Genome) -> Result<(), Invalid> {
        self.check_values(genome)
    }

    fn build(&self, population: usize, genome: &Genome) -> Box<dyn Evolver> {
        let (settings, genome) = (self.clone(), genome.clone());
        Box::new(MapElites {
            settings,
            population,
            genome,
            archive: Archive::default(),
            retested: Vec::new(),
            has_warned: false,
        })
    }

    fn traits(&self) -> Traits {
        Traits { chooses_leader: true, needs_behaviours: true, ..Traits::default() }
    }
}

struct MapElites {
    settings: MapElitesSettings,
    population: usize,
    genome: Genome,
    archive: Archive,
    /// Where the first members of the present generation came from.
    retested: Vec<Place>,
    has_warned: bool,
}

impl MapElites {
    fn founders(&self, stream: &mut Stream) -> Vec<Vec<f32>> {
        let (centre, scale) = (self.genome.centre(), self.settings.init_scale);
        let draws = iter::repeat_with(|| {
            centre.iter().map(|weight| to_weight(weight + scale * normal(stream))).collect()
        });
        self.genome.start().into_iter().chain(draws).take(self.population).collect()
    }

    /// A child, and the cells of its parents.
    fn child(&self, elites: &[(&usize, &Entry)], stream: &mut Stream) -> (Vec<f32>, Vec<usize>) {
        let MapElitesSettings { sigma, line_sigma, .. } = self.settings;
        let [(&first, own), (&second, other)] =
            [(); 2].map(|()| elites[random::below(stream, elites.len())]);
        let along = line_sigma * normal(stream);
        let weights = own.weights.iter().zip(&other.weights).map(|(&own, &other)| {
            to_weight(f64::from(own) + along * f64::from(other - own) + sigma * normal(stream))
        });
        (weights.collect(), if line_sigma > 0.0 { vec![first, second] } else { vec![first] })
    }

    /// Old members to test again and then children, with the cells that they come from.
    fn descendants(&mut self, stream: &mut Stream) -> (Vec<Vec<f32>>, Vec<Vec<usize>>) {
        let retests =
            members_in(self.settings.retest_share, self.population).min(self.population - 1);
        self.retested = self.archive.doubtful(retests);
        let again = self.retested.iter().map(|&place| {
            let (Place::Elite(cell) | Place::Challenger(cell)) = place;
            (self.archive.get(place).weights.clone(), vec![cell])
        });
        let elites: Vec<_> = self.archive.elites.iter().collect();
        let children = iter::repeat_with(|| self.child(&elites, stream));
        again.chain(children).take(self.population).unzip()
    }

    fn progress(&mut self, behaviours: &[[f64; 2]]) -> Progress {
        let elites = &self.archive.elites;
        let warning = self.settings.range_warning(behaviours).filter(|_| !self.has_warned);
        self.has_warned |= warning.is_some();
        Progress {
            coverage: Some(elites.len() as f64 / self.settings.cell_count() as f64),
            qd_score: Some(elites.values().map(|entry| entry.fitness).sum()),
            warnings: Vec::from_iter(warning),
            ..Progress::default()
        }
    }
}

impl Evolver for MapElites {
    fn ask(&mut self, seed: u64) -> Generation {
        let stream = &mut random::stream(seed);
        let (weights, parents) = if self.archive.elites.is_empty() {
            (self.founders(stream), Vec::new())
        } else {
            self.descendants(stream)
        };
        Generation { parents, ..Generation::new(weights) }
    }

    fn tell(&mut self, members: &Generation, fitness: &Fitness) -> Result<Progress> {
        check_generation(&members.weights, &fitness.values, (self.population, self.genome.len()))?;
        let behaviours: Vec<_> =
            fitness.behaviours.iter().map(|member| self.settings.point_of(member)).collect();
        let old = self.retested.drain(..).filter_map(|place| self.archive.remove(place));
        let mut entries: Vec<Entry> = old.collect();
        entries.extend(members.weights[entries.len()..].iter().cloned().map(Entry::untested));
        for ((entry, &fitness), &behaviours) in
            entries.iter_mut().zip(&fitness.values).zip(&behaviours)
        {
            entry.add_test(fitness, behaviours);
        }
        // An elite that has fallen or moved leaves its challenger a claim, so all are offered anew.
        entries.extend(std::mem::take(&mut self.archive.challengers).into_values());
        entries.sort_by_key(|entry| Reverse(entry.tests));
        for entry in entries {
            self.archive.offer(self.settings.cell_of(entry.behaviours), entry);
        }
        Ok(self.progress(&behaviours))
    }

    /// The fittest of the elites that have been tested enough.
    fn mean(&self) -> Option<Vec<f32>> {
        let tested = |entry: &Entry| entry.tests.min(ENOUGH_TESTS);
        let elites = self.archive.elites.values();
        let best =
            elites.max_by(|a, b| tested(a).cmp(&tested(b)).then(a.fitness.total_cmp(&b.fitness)));
        best.map(|entry| entry.weights.clone())
    }

    fn archive(&self) -> Vec<Elite> {
        let side = self.settings.cells[1];
        let elite = |(cell, entry): (&usize, &Entry)| {
            let Entry { weights, fitness, behaviours, tests } = entry.clone();
            Elite { cell: [cell / side, cell % side], behaviours, fitness, tests, weights }
        };
        self.archive.elites.iter().map(elite).collect()
    }

    fn save(&self) -> Result<Vec<u8>> {
        codec::encode(&self.archive)
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let archive: Archive = codec::decode(state)?;
        let mut entries = archive.elites.values().chain(archive.challengers.values());
        ensure_state_fits(entries.all(|entry| entry.weights.len() == self.genome.len()))?;
        self.archive = archive;
        Ok(())
    }
}
