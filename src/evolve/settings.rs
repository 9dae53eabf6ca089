//! What an experiment needs to know about a built-in optimizer.

use super::{Evolver, Genome};
use crate::error::Invalid;

/// The settings of a built-in optimizer, which are its table in `[evolution]`.
pub(crate) trait EvolverSettings {
    /// A refusal names one of the table's keys, or `population`.
    fn check(&self, population: usize, genome: &Genome) -> Result<(), Invalid>;

    /// The optimizer for settings that passed [`Self::check`].
    fn build(&self, population: usize, genome: &Genome) -> Box<dyn Evolver>;

    fn traits(&self) -> Traits {
        Traits::default()
    }
}

/// What sets an optimizer apart from a plain genetic algorithm.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Traits {
    /// Its [`Evolver::mean`] leads, unless `evolution.leader` says otherwise.
    pub has_mean: bool,
    /// What [`Evolver::mean`] gives always leads.
    pub chooses_leader: bool,
    /// It is always told the members' behaviours, so they must play games in the simulator.
    pub needs_behaviours: bool,
    /// It has several objectives, and its [`Evolver::archive`] holds the candidates for a front.
    pub has_front: bool,
    /// It starts from a linear player, and gives each member a graph of its own.
    pub grows_graphs: bool,
}

impl Traits {
    /// Whether it has an [`Evolver::archive`], whose members are tested again when a run ends. It
    /// compares members of different generations, so it has a fixed cap and no stages.
    pub fn has_archive(self) -> bool {
        self.has_front || self.needs_behaviours
    }
}
