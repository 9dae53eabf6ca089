//! Sorting members into species, and sharing the next generation out among those.

use serde::{Deserialize, Serialize};

use super::{NeatSettings, genes::Genes};
use crate::random::{self, Stream};

/// An adapting threshold changes by this factor in a generation.
const THRESHOLD_STEP: f64 = 1.1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Species {
    /// Counted from 1, in order of birth.
    pub number: u64,
    /// Newcomers are compared with this member.
    representative: Genes,
    best_fitness: Option<f64>,
    /// The generations since that was reached.
    stale: u64,
    /// The ranks of its members in the last measured generation, the best first.
    pub ranks: Vec<usize>,
}

/// The living species.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Speciation {
    pub all: Vec<Species>,
    born: u64,
    threshold: f64,
}

impl Speciation {
    pub fn new(settings: &NeatSettings) -> Self {
        Self { all: Vec::new(), born: 0, threshold: settings.threshold }
    }

    /// The number of the first species that `genes` are near to, which may be a new one.
    pub fn place(&mut self, genes: &Genes, settings: &NeatSettings) -> u64 {
        let is_near = |it: &&Species| {
            it.representative.distance(genes, settings.weight_distance) < self.threshold
        };
        if let Some(species) = self.all.iter().find(is_near) {
            return species.number;
        }
        self.born += 1;
        let (number, representative) = (self.born, genes.clone());
        self.all.push(Species {
            number,
            representative,
            best_fitness: None,
            stale: 0,
            ranks: Vec::new(),
        });
        number
    }

    /// Takes in a generation, given the species and the fitness of each rank.
    pub fn record(&mut self, species: &[u64], fitness: &[f64], settings: &NeatSettings) {
        self.all.retain_mut(|it| {
            it.ranks = (0..species.len()).filter(|&rank| species[rank] == it.number).collect();
            let best = it.ranks.first().map(|&rank| fitness[rank]);
            it.stale += 1;
            if best > it.best_fitness {
                (it.best_fitness, it.stale) = (best, 0);
            }
            best.is_some()
        });
        if settings.species > 0 {
            let excess = self.all.len().cmp(&settings.species) as i8;
            self.threshold =
                (self.threshold * libm::pow(THRESHOLD_STEP, excess.into())).clamp(1e-6, 1e6);
        }
    }

    pub fn forget_records(&mut self) {
        self.all.iter_mut().for_each(|it| (it.best_fitness, it.stale) = (None, 0));
    }

    pub fn choose_representatives(&mut self, ranked: &[Genes], stream: &mut Stream) {
        for species in &mut self.all {
            species.representative =
                ranked[species.ranks[random::below(stream, species.ranks.len())]].clone();
        }
    }

    /// How many children each species has: in proportion to its members' mean fitness, so that a new
    /// structure competes mostly with its own kind. Negative fitness is first raised until the worst
    /// is 0.
    pub fn allot(&self, fitness: &[f64], settings: &NeatSettings) -> Vec<usize> {
        let floor = fitness[fitness.len() - 1].min(0.0);
        let is_flat = fitness[0] == floor;
        let claim = |it: &Species| match it.stale < settings.stagnation || it.ranks[0] == 0 {
            true if is_flat => 1.0,
            true => {
                it.ranks.iter().map(|&rank| fitness[rank] - floor).sum::<f64>()
                    / it.ranks.len() as f64
            }
            false => 0.0,
        };
        let claims: Vec<f64> = self.all.iter().map(claim).collect();
        let (total, mut claimed, mut given) = (claims.iter().sum::<f64>(), 0.0, 0);
        // Rounding the running total leaves no child over.
        let share = |claim: f64| {
            claimed += claim;
            let until = (fitness.len() as f64 * (claimed / total)).round() as usize;
            until - std::mem::replace(&mut given, until)
        };
        claims.into_iter().map(share).collect()
    }
}
