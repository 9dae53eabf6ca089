//! What evolution asks of a method, beyond a plain optimizer: members may differ in their wiring, and
//! may be told apart by what they did.

use super::Optimizer;
use crate::{Result, measure::Behaviours, scorer::Topology};

/// The members of a generation. Any list but the weights may be empty.
#[derive(Default)]
pub(crate) struct Generation {
    pub weights: Vec<Vec<f32>>,
    pub topologies: Vec<Topology>,
    /// Numbered from 0, in a way of the method's own.
    pub parents: Vec<Vec<usize>>,
    pub species: Vec<u64>,
}

/// How each member did.
#[derive(Clone, Copy)]
pub(crate) struct Results<'a> {
    /// As measured.
    pub fitness: &'a [f64],
    /// The same, but fit to rank by.
    pub standing: &'a [f64],
    /// Empty unless the method asks for them.
    pub behaviours: &'a [[f64; 2]],
}

/// The state of a search, as far as each figure applies to its method.
#[derive(Default)]
pub(crate) struct Figures {
    /// In place of the spread of the weights.
    pub diversity: Option<f64>,
    pub step_size: Option<f64>,
    pub species: Option<u64>,
    pub coverage: Option<f64>,
    pub qd_score: Option<f64>,
}

/// The best member of a cell.
pub(crate) struct Elite {
    /// Counted from 0, along each behaviour.
    pub cell: [usize; 2],
    /// This and the fitness are means over its tests.
    pub behaviours: [f64; 2],
    pub fitness: f64,
    pub tests: u64,
    pub weights: Vec<f32>,
}

/// An [`Optimizer`] with more to say. The same contract holds.
pub(crate) trait Search {
    fn ask(&mut self, seed: u64) -> Generation;

    fn tell(&mut self, members: &Generation, results: Results) -> Result<()>;

    fn observes(&self) -> bool {
        false
    }

    fn observe(&mut self, _behaviours: &[Behaviours]) {}

    /// Is told that fitness will no longer be comparable with what it was.
    fn begin_stage(&mut self) {}

    /// The weights that stand for the search better than any one member of a generation.
    fn centre(&self) -> Option<Vec<f32>> {
        None
    }

    /// As of the last [`Self::tell`].
    fn figures(&self) -> Figures;

    fn archive(&self) -> Vec<Elite> {
        Vec::new()
    }

    fn save(&self) -> Result<Vec<u8>>;

    fn restore(&mut self, state: &[u8]) -> Result<()>;
}

/// A plain optimizer as a search.
pub(crate) struct Plain(pub Box<dyn Optimizer>);

impl Search for Plain {
    fn ask(&mut self, seed: u64) -> Generation {
        let weights = self.0.ask(seed);
        Generation { weights, parents: self.0.parents(), ..Generation::default() }
    }

    fn tell(&mut self, members: &Generation, results: Results) -> Result<()> {
        self.0.tell(&members.weights, results.standing)
    }

    fn observes(&self) -> bool {
        self.0.observes()
    }

    fn observe(&mut self, behaviours: &[Behaviours]) {
        self.0.observe(behaviours);
    }

    fn centre(&self) -> Option<Vec<f32>> {
        self.0.mean()
    }

    fn figures(&self) -> Figures {
        Figures { step_size: self.0.step_size(), ..Figures::default() }
    }

    fn save(&self) -> Result<Vec<u8>> {
        self.0.save()
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        self.0.restore(state)
    }
}
