//! Checkpoints of format 1, in which the trainer was always evolution and a leader was its weights.

use serde::Deserialize;

use super::log::Mark;
use crate::{
    Result,
    experiment::Experiment,
    train::{self, EvolutionState, Genotype, RunState, SavedTrainer, Snapshot, Validation},
};

#[derive(Deserialize)]
pub(super) struct Checkpoint {
    pub settings: String,
    generations: u64,
    pieces: u64,
    cap: u64,
    leader: Vec<f32>,
    validated: Option<Finalist>,
    finalists: Vec<Finalist>,
    optimizer: Vec<u8>,
    pub logs: [Mark; 2],
}

#[derive(Deserialize)]
struct Finalist {
    generation: u64,
    weights: Vec<f32>,
    validation: Totals,
}

/// A leader's validation, as formats 1 and 2 have it.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Totals {
    games: u64,
    deaths: u64,
    lines: u64,
    score: u64,
    estimate: Option<f64>,
}

impl From<Totals> for Validation {
    fn from(Totals { games, deaths, lines, score, estimate }: Totals) -> Self {
        Self { games, deaths, lines, score, estimate, metric: None }
    }
}

impl Checkpoint {
    pub fn upgrade(self, experiment: &Experiment) -> Result<Snapshot> {
        let Self { generations, pieces, cap, leader, optimizer, .. } = self;
        let finalist = |Finalist { generation, weights, validation }| {
            let validation = validation.into();
            experiment.model(weights).map(|model| train::Finalist { generation, model, validation })
        };
        let state = RunState {
            generations,
            stage: experiment.stage_of(generations),
            pieces,
            placements: 0,
            leader: Some(experiment.model(leader.clone())?),
            validated: self.validated.map(finalist).transpose()?,
            finalists: self.finalists.into_iter().map(finalist).collect::<Result<_>>()?,
        };
        let leader = Some(Genotype { topology: Vec::new(), weights: leader });
        let trainer = SavedTrainer::of(&EvolutionState { cap, leader, optimizer })?;
        Ok(Snapshot { state, trainer })
    }
}
