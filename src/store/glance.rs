//! How a run stands, from as little of its folder as tells that.

use std::{fs, path::Path};

use super::{
    integrity::CheckedFolder,
    names::{GAMES, GENERATIONS, SUMMARY},
    stored_experiment,
    summary::RunSummary,
    tables,
};
use crate::{
    Error, Result,
    experiment::Experiment,
    measure::{GameRecord, Measurement, compare::Figure},
    train::Test,
};

/// It takes a small part of the time that [`RunFiles`](super::RunFiles) does.
pub(crate) struct Glance {
    pub experiment: Experiment,
    /// Those that have finished.
    pub generations: u64,
    pub is_finished: bool,
    /// The champion's test, in its metric, if the run has ended with one.
    pub result: Option<Figure>,
}

impl Glance {
    pub fn at(dir: &Path) -> Result<Self> {
        let experiment = stored_experiment(dir)?;
        let log = fs::read(dir.join(GENERATIONS)).unwrap_or_default();
        let generations =
            log.iter().filter(|&&byte| byte == b'\n').count().saturating_sub(1) as u64;
        if !dir.join(SUMMARY).exists() {
            return Ok(Self { experiment, generations, is_finished: false, result: None });
        }
        CheckedFolder::open(dir).check_briefly(&experiment)?;
        let RunSummary { estimate, wins, .. } = RunSummary::read(&dir.join(SUMMARY))?;
        let path = &dir.join(GAMES);
        let games: Vec<GameRecord> = tables::from_csv(&tables::read_clean(path)?, path)?;
        let is_tested = experiment.champion.test_games > 0;
        if is_tested && games.is_empty() || generations == 0 {
            let path = dir.join(if generations == 0 { GENERATIONS } else { GAMES });
            let problem = "has no rows, though the run has finished";
            return Err(Error::Input(format!("{} {problem}", path.display())));
        }
        let result = is_tested.then(|| {
            let test = Test { games: Measurement::of(games, &experiment.game), estimate, wins };
            test.figure(&experiment.champion.metric)
        });
        Ok(Self { experiment, generations, is_finished: true, result })
    }
}
