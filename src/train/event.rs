//! What a run tells its caller as it goes.

use super::GenerationRow;
use crate::{
    evolve::{Fitness, Generation},
    experiment::Experiment,
    measure::Evaluator,
    player::Model,
};

/// A step of a run. Listening never changes a result.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The run is open, and work begins.
    #[non_exhaustive]
    Started {
        /// The settings in force.
        experiment: &'a Experiment,
        /// How many generations were finished before.
        generations: u64,
    },
    /// The folder holds the finished run, so there is nothing to do.
    AlreadyFinished,
    /// A generation's members are about to play their first round.
    #[non_exhaustive]
    Playing {
        /// Counted from 1.
        generation: u64,
        /// The members, under the rules of the present stage.
        members: &'a [Model],
        /// The seeds of the games that each member plays.
        seeds: &'a [u64],
        /// The cap on each game.
        max_pieces: u64,
    },
    /// An optimizer's members have played all their games.
    #[non_exhaustive]
    Measured {
        /// As the optimizer proposed them, with their parents.
        members: &'a Generation,
        /// How each did.
        fitness: &'a Fitness,
    },
    /// The generation's leader is about to play its validation games.
    Validating,
    /// A generation has ended. If the run has a folder, its row is written.
    #[non_exhaustive]
    Finished {
        /// Its statistics.
        row: &'a GenerationRow,
        /// Its leader, under the main rules.
        leader: &'a Model,
    },
    /// The finalists are about to play off.
    Playoff,
    /// The champion is about to be tested.
    Testing,
    /// Something that a person should know.
    Warning(&'a str),
}

/// Where a run's games are played, and who hears of its progress.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub evaluator: &'a Evaluator,
    pub notify: &'a dyn Fn(Event),
}
