//! The ask/tell trait that the caller's own optimizer implements.

use super::generation::{Fitness, Generation, Progress};
use crate::Result;

/// A search over weight vectors. Each generation, the caller asks for members, measures them and
/// tells the optimizer how they did.
///
/// One that needs more than weights and measured fitness also overrides [`Self::ask_generation`] or
/// [`Self::tell_generation`], which a run then calls in place of the short form.
///
/// An optimizer without `ask` and `tell` does not compile:
///
/// ```compile_fail,E0046
/// struct Idle;
///
/// impl evomino::Optimizer for Idle {
///     fn save(&self) -> evomino::Result<Vec<u8>> { Ok(Vec::new()) }
///     fn restore(&mut self, _: &[u8]) -> evomino::Result<()> { Ok(()) }
/// }
/// ```
pub trait Optimizer: Send {
    /// Proposes a weight vector for each member. Runs are reproducible only if `seed` is the sole
    /// source of randomness.
    fn ask(&mut self, seed: u64) -> Vec<Vec<f32>>;

    /// Learns from the members last asked for. `fitness[i]` is what was measured of `members[i]`,
    /// and higher is better.
    fn tell(&mut self, members: &[Vec<f32>], fitness: &[f64]) -> Result<()>;

    /// Like [`Self::ask`], but it can also name the members' parents, and ask for their behaviours.
    fn ask_generation(&mut self, seed: u64) -> Generation {
        Generation::new(self.ask(seed))
    }

    /// Like [`Self::tell`], but it also gets the members' ranking and behaviours, and can report on
    /// the search.
    fn tell_generation(&mut self, members: &Generation, fitness: &Fitness) -> Result<Progress> {
        self.tell(&members.weights, &fitness.values)?;
        Ok(Progress::default())
    }

    /// The centre of the search, if there is one. Under noisy fitness it is often better than any
    /// member.
    fn mean(&self) -> Option<Vec<f32>> {
        None
    }

    /// Is given the weights of `training.start`, if the experiment has any, before anything else
    /// is called. Returns whether the search will begin from them; if not, the run warns.
    fn start_from(&mut self, _weights: &[f32]) -> bool {
        false
    }

    /// Is told that a new stage begins, whose fitness cannot be compared with what came before.
    fn begin_stage(&mut self) {}

    /// How far the next members will typically lie from the mean in each weight, if that applies.
    /// A run plots it.
    fn step_size(&self) -> Option<f64> {
        None
    }

    /// Everything learned so far, for a checkpoint.
    fn save(&self) -> Result<Vec<u8>>;

    /// Continues exactly where an optimizer with the same settings was saved.
    fn restore(&mut self, state: &[u8]) -> Result<()>;
}
