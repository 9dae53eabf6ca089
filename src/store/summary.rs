//! `summary.json`: how a run ended.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    measure::{Estimate, Summary},
    settings,
    train::{ChampionSource, Finalist, RunResult, Stop, Training, Validation},
};

/// Format 2 only added keys.
const FORMAT: u32 = 2;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct RunSummary {
    format: u32,
    name: String,
    seed: u64,
    generations: u64,
    pub stopped_by: Stop,
    training_pieces: u64,
    pub champion_generation: u64,
    #[serde(default, skip_serializing_if = "ChampionSource::is_leader")]
    pub champion_source: ChampionSource,
    pub finalists: Vec<FinalistResult>,
    test: Option<Summary>,
    pub estimate: Option<Estimate>,
    pub wins: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct FinalistResult {
    generation: u64,
    #[serde(flatten)]
    pub validation: Validation,
}

impl RunSummary {
    pub fn new(training: &Training, stopped_by: Stop, result: &RunResult) -> Self {
        let (experiment, state) = (training.experiment(), training.state());
        let finalists = result.finalists.iter();
        Self {
            format: FORMAT,
            name: experiment.name.clone(),
            seed: experiment.seed,
            generations: state.generations,
            stopped_by,
            training_pieces: state.pieces,
            champion_generation: result.champion_generation,
            champion_source: result.source,
            finalists: finalists
                .map(|&Finalist { generation, validation, .. }| FinalistResult {
                    generation,
                    validation,
                })
                .collect(),
            test: Some(result.test.summary.clone()).filter(|test| test.games > 0),
            estimate: result.estimate.clone(),
            wins: result.wins,
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let bad = |problem: String| Error::Input(format!("{}: {problem}", path.display()));
        let text = settings::read_text(path, MAX_BYTES)?;
        let summary: Self = serde_json::from_str(&text).map_err(|e| bad(e.to_string()))?;
        match summary.format {
            1..=FORMAT => Ok(summary),
            other => Err(bad(format!("this version reads up to format {FORMAT}, not {other}"))),
        }
    }
}
