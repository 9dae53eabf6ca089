//! A study's results as tidy tables: one row per observation, the arm and the seed in columns.

use serde::Serialize;

use super::{
    RunResult, StudyFiles,
    results::{CURVES, RUNS, TEST_GAMES},
};
use crate::{
    Result,
    store::{Table, to_json},
};

pub(crate) const COMPARISON: &str = "comparison.json";
/// The files that sum a study up.
pub(crate) const NAMES: [&str; 6] =
    [RUNS, CURVES, TEST_GAMES, "arms.csv", "verdicts.csv", COMPARISON];

/// A study's finished runs, as the tables of its CSV files.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StudyTables {
    /// A row per run, with the figure that it is judged by.
    pub runs: Table,
    /// Every run's generations.
    pub curves: Table,
    /// Every run's test games.
    pub test_games: Table,
    /// A row per arm, with its interquartile mean and 95% interval.
    pub arms: Table,
    /// A row per pair of arms.
    pub verdicts: Table,
}

/// A row, after the columns that say which run it is from.
#[derive(Serialize)]
struct OfRun<'a, T> {
    arm: &'a str,
    training_seed: u64,
    #[serde(flatten)]
    row: T,
}

#[derive(Serialize)]
struct ArmRow {
    arm: String,
    runs: usize,
    interquartile_mean: f64,
    is_bound: bool,
    low: Option<f64>,
    high: Option<f64>,
    mean_training_pieces: Option<f64>,
}

impl StudyFiles {
    /// The tables of the finished runs.
    pub fn tables(&self) -> Result<StudyTables> {
        let comparison = self.compare();
        let runs =
            || self.arms().flat_map(|(arm, runs)| runs.iter().map(move |run| (&*arm.name, run)));
        let results = runs().map(|(arm, run)| of_run(arm, run, &run.row));
        let curves = runs()
            .flat_map(|(arm, run)| run.generations.iter().map(move |row| of_run(arm, run, row)));
        let games =
            runs().flat_map(|(arm, run)| run.games.iter().map(move |row| of_run(arm, run, row)));
        let arms = comparison.arms.iter().filter_map(|arm| {
            let mean = arm.interquartile_mean?;
            Some(ArmRow {
                arm: arm.name.clone(),
                runs: arm.figures.len(),
                interquartile_mean: mean.value,
                is_bound: mean.is_bound,
                low: mean.interval.map(|[low, _]| low),
                high: mean.interval.map(|[_, high]| high),
                mean_training_pieces: arm.mean_training_pieces,
            })
        });
        Ok(StudyTables {
            runs: Table::of(results)?,
            curves: Table::of(curves)?,
            test_games: Table::of(games)?,
            arms: Table::of(arms)?,
            verdicts: Table::of(&comparison.verdicts)?,
        })
    }

    /// The contents of the files in [`NAMES`].
    pub(super) fn contents(&self) -> Result<[Vec<u8>; 6]> {
        let StudyTables { runs, curves, test_games, arms, verdicts } = self.tables()?;
        let [a, b, c, d, e] = [runs, curves, test_games, arms, verdicts].map(|it| it.to_csv());
        Ok([a?, b?, c?, d?, e?, to_json(&self.compare())?.into_bytes()])
    }
}

fn of_run<'a, T>(arm: &'a str, run: &RunResult, row: T) -> OfRun<'a, T> {
    OfRun { arm, training_seed: run.seed, row }
}
