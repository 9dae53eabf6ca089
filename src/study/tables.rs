//! A study's results as tidy tables: one row per observation, the arm and the seed in columns.

use serde::Serialize;

use super::StudyFiles;
use crate::{
    Result,
    measure::Summary,
    store::{RunFiles, Table, to_json},
};

pub(crate) const COMPARISON: &str = "comparison.json";
pub(super) const TEST_GAMES: &str = "test_games.csv";
/// The files that sum a study up.
pub(crate) const NAMES: [&str; 6] =
    ["runs.csv", "curves.csv", TEST_GAMES, "arms.csv", "verdicts.csv", COMPARISON];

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
struct RunRow {
    figure: f64,
    is_bound: bool,
    generations: usize,
    training_pieces: u64,
    champion_generation: Option<u64>,
    test_games: u64,
    deaths: u64,
    mean_lines: f64,
    mean_score: f64,
    lines_per_death: Option<f64>,
    splitting_estimate: Option<f64>,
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
        let results = runs().filter_map(|(arm, run)| {
            let (figure, test) = (self.study.criterion.of_champion(run)?, Summary::of(&run.games));
            let row = RunRow {
                figure: figure.value,
                is_bound: figure.is_bound,
                generations: run.generations.len(),
                training_pieces: run.training_pieces(),
                champion_generation: run.champion_generation,
                test_games: test.games,
                deaths: test.deaths,
                mean_lines: test.mean_lines,
                mean_score: test.mean_score,
                lines_per_death: test.lines_per_death,
                splitting_estimate: run.estimate.as_ref().map(|estimate| estimate.mean_lines),
            };
            Some(of_run(arm, run, row))
        });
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

fn of_run<'a, T>(arm: &'a str, run: &RunFiles, row: T) -> OfRun<'a, T> {
    OfRun { arm, training_seed: run.experiment.seed, row }
}
