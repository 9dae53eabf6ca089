//! The grid of elites.
//!
//! Fitness is noisy, so a member that looks better than a cell's elite is at first only its
//! challenger. It takes the cell if it is still ahead once it has been tested as often (Justesen,
//! Risi and Mouret, 2019). Elites are tested again too, and move if their behaviour was luck.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A challenger needs no more tests than this, however many the elite has had.
pub(super) const ENOUGH_TESTS: u64 = 4;

/// A member, with its means over all its tests.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub weights: Vec<f32>,
    pub fitness: f64,
    pub behaviours: [f64; 2],
    pub tests: u64,
}

impl Entry {
    pub fn untested(weights: Vec<f32>) -> Self {
        Self { weights, fitness: 0.0, behaviours: [0.0; 2], tests: 0 }
    }

    pub fn add_test(&mut self, fitness: f64, behaviours: [f64; 2]) {
        self.tests += 1;
        let means = [&mut self.fitness].into_iter().chain(&mut self.behaviours);
        for (mean, value) in means.zip([fitness, behaviours[0], behaviours[1]]) {
            *mean += (value - *mean) / self.tests as f64;
        }
    }
}

/// Where an entry is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Elite(usize),
    Challenger(usize),
}

/// Entries by the number of their cell.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Archive {
    pub elites: BTreeMap<usize, Entry>,
    pub challengers: BTreeMap<usize, Entry>,
}

impl Archive {
    pub fn offer(&mut self, cell: usize, entry: Entry) {
        let merit = |entry: &Entry| (entry.tests, entry.fitness);
        match self.elites.get(&cell) {
            Some(elite) if entry.fitness <= elite.fitness => {}
            Some(elite) if entry.tests < elite.tests.min(ENOUGH_TESTS) => {
                if self.challengers.get(&cell).is_none_or(|other| merit(other) < merit(&entry)) {
                    self.challengers.insert(cell, entry);
                }
            }
            _ => drop(self.elites.insert(cell, entry)),
        }
    }

    /// Up to `count` entries to test again: the challengers that are nearest to a decision, for up
    /// to half of them, and then the elites that have been tested least.
    pub fn doubtful(&self, count: usize) -> Vec<Place> {
        let [challengers, elites] = [&self.challengers, &self.elites].map(|entries| {
            let mut entries: Vec<_> = entries.iter().collect();
            entries.sort_by(|(_, a), (_, b)| {
                a.tests.cmp(&b.tests).then(b.fitness.total_cmp(&a.fitness))
            });
            entries.into_iter().map(|(&cell, _)| cell)
        });
        let challengers = challengers.rev().take(count.div_ceil(2)).map(Place::Challenger);
        challengers.chain(elites.map(Place::Elite)).take(count).collect()
    }

    pub fn get(&self, place: Place) -> &Entry {
        match place {
            Place::Elite(cell) => &self.elites[&cell],
            Place::Challenger(cell) => &self.challengers[&cell],
        }
    }

    pub fn remove(&mut self, place: Place) -> Option<Entry> {
        match place {
            Place::Elite(cell) => self.elites.remove(&cell),
            Place::Challenger(cell) => self.challengers.remove(&cell),
        }
    }
}
