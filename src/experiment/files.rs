//! A run as its folder tells it, without the checkpoint.

use std::path::Path;

use serde::Deserialize;

use super::{
    Experiment, GenerationRow, Measurement,
    champion::SUMMARY_FORMAT,
    folder::{self, CHAMPION, GAMES, GENERATIONS, SUMMARY},
    tables,
};
use crate::{
    Error, Result,
    measure::{Estimate, GameRecord},
    player::Model,
    settings::{self, Document},
};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// The results in a run folder. An unfinished run has no test games and no champion.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RunFiles {
    /// The settings.
    pub experiment: Experiment,
    /// A row per finished generation.
    pub generations: Vec<GenerationRow>,
    /// The champion's test games.
    pub(crate) games: Vec<GameRecord>,
    /// The leader that did best on validation seeds.
    pub champion: Option<Model>,
    /// The generation that the champion led.
    pub champion_generation: Option<u64>,
    /// The champion's lines per game by splitting, if the settings called for it.
    pub(crate) estimate: Option<Estimate>,
}

/// The part of `summary.json` that no other file holds.
#[derive(Deserialize)]
struct StoredSummary {
    format: u32,
    champion_generation: u64,
    estimate: Option<Estimate>,
}

impl RunFiles {
    /// Reads a run folder, which may be stopped or still running.
    pub fn load(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = dir.as_ref();
        let mut files = Self {
            experiment: folder::stored_experiment(dir)?,
            generations: tables::read_generations(&dir.join(GENERATIONS))?,
            games: Vec::new(),
            champion: None,
            champion_generation: None,
            estimate: None,
        };
        if dir.join(SUMMARY).exists() {
            let summary = read_summary(&dir.join(SUMMARY))?;
            let games = settings::read_text(dir.join(GAMES), MAX_FILE_BYTES)?;
            files.games = tables::from_csv(games.as_bytes(), &dir.join(GAMES))?;
            files.champion = Some(Model::from_document(&Document::read(dir.join(CHAMPION))?)?);
            files.champion_generation = Some(summary.champion_generation);
            files.estimate = summary.estimate;
        }
        Ok(files)
    }

    /// The pieces credited to members in all the generations.
    pub(crate) fn training_pieces(&self) -> u64 {
        self.generations.last().map_or(0, |row| row.pieces)
    }

    /// How the champion did on test seeds.
    pub fn test(&self) -> Option<Measurement> {
        self.champion.is_some().then(|| Measurement::of(&self.games))
    }
}

fn read_summary(path: &Path) -> Result<StoredSummary> {
    let bad = |problem: String| Error::Input(format!("{}: {problem}", path.display()));
    let text = settings::read_text(path, MAX_FILE_BYTES)?;
    let summary: StoredSummary = serde_json::from_str(&text).map_err(|e| bad(e.to_string()))?;
    match summary.format {
        SUMMARY_FORMAT => Ok(summary),
        other => Err(bad(format!("this version reads format {SUMMARY_FORMAT}, not {other}"))),
    }
}
