//! What a run in progress tells its live view. The run never waits for a frame to be drawn.

use std::sync::{Arc, Mutex, PoisonError};

use crate::{
    experiment::Experiment,
    player::Model,
    train::{Event, GenerationRow},
};

/// The latest state of a run. It is cheap to copy.
#[derive(Clone, Default)]
pub(crate) struct Bulletin {
    pub experiment: Option<Arc<Experiment>>,
    pub phase: Phase,
    /// The generation that is playing, or that played last.
    pub generation: u64,
    pub members: Arc<[Model]>,
    /// The seed of the members' first game.
    pub seed: u64,
    pub max_pieces: u64,
    pub rows: Arc<Vec<GenerationRow>>,
    /// With its generation.
    pub leader: Option<(u64, Arc<Model>)>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    #[default]
    Opening,
    Playing,
    Validating,
    Playoff,
    Testing,
    Over,
}

#[derive(Default)]
pub(crate) struct Feed(Mutex<Bulletin>);

impl Feed {
    pub fn read(&self) -> Bulletin {
        self.edit(|bulletin| bulletin.clone())
    }

    pub fn edit<T>(&self, change: impl FnOnce(&mut Bulletin) -> T) -> T {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Takes in an event of the run.
    pub fn hear(&self, event: Event<'_>) {
        self.edit(|bulletin| match event {
            Event::Started { experiment, generations } => {
                bulletin.experiment = Some(Arc::new(experiment.clone()));
                bulletin.generation = generations;
            }
            Event::Playing { generation, members, seeds, max_pieces } => {
                bulletin.phase = Phase::Playing;
                bulletin.generation = generation;
                bulletin.members = members.into();
                bulletin.seed = seeds.first().copied().unwrap_or_default();
                bulletin.max_pieces = max_pieces;
            }
            Event::Finished { row, leader } => {
                Arc::make_mut(&mut bulletin.rows).push(row.clone());
                bulletin.leader = Some((row.generation, Arc::new(leader.clone())));
            }
            Event::Validating => bulletin.phase = Phase::Validating,
            Event::Playoff => bulletin.phase = Phase::Playoff,
            Event::Testing => bulletin.phase = Phase::Testing,
            Event::Warning(warning) => bulletin.warnings.push(warning.into()),
            _ => {}
        });
    }
}
