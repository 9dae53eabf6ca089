//! What a run asks of an optimizer, whether it is built in or the caller's own.

use super::{Damping, Elite, Fitness, Generation, Optimizer, Progress};
use crate::Result;

/// An optimizer that deals in whole generations. The methods that it shares with [`Optimizer`] are
/// described there.
pub(crate) trait Evolver {
    /// Proposes a generation, with `seed` as the sole source of randomness.
    fn ask(&mut self, seed: u64) -> Generation;

    /// Learns from the generation last asked for.
    fn tell(&mut self, members: &Generation, fitness: &Fitness) -> Result<Progress>;

    fn mean(&self) -> Option<Vec<f32>> {
        None
    }

    fn begin_stage(&mut self) {}

    /// Sets the damping of the updates to come. Without it, a strategy is as its authors made it.
    fn damp(&mut self, _damping: Damping) {}

    fn step_size(&self) -> Option<f64> {
        None
    }

    /// The members that it keeps side by side, each the best of its kind.
    fn archive(&self) -> Vec<Elite> {
        Vec::new()
    }

    /// A change to these bytes needs a new version of the state of evolution.
    fn save(&self) -> Result<Vec<u8>>;

    fn restore(&mut self, state: &[u8]) -> Result<()>;
}

/// The caller's own optimizer.
pub(crate) struct Custom(pub Box<dyn Optimizer>);

impl Evolver for Custom {
    fn ask(&mut self, seed: u64) -> Generation {
        self.0.ask_generation(seed)
    }

    fn tell(&mut self, members: &Generation, fitness: &Fitness) -> Result<Progress> {
        self.0.tell_generation(members, fitness)
    }

    fn mean(&self) -> Option<Vec<f32>> {
        self.0.mean()
    }

    fn begin_stage(&mut self) {
        self.0.begin_stage();
    }

    fn step_size(&self) -> Option<f64> {
        self.0.step_size()
    }

    fn save(&self) -> Result<Vec<u8>> {
        self.0.save()
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        self.0.restore(state)
    }
}
