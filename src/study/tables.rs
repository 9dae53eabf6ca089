//! A study's results as tidy tables: one row per observation, the arm and the seed in columns.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    FinishedRun, StudyFiles, Verdict,
    results::{CURVES, RUNS, TEST_GAMES},
};
use crate::{
    Result,
    game::Rules,
    json,
    measure::{Statistic, Statistics},
    store::Table,
};

pub(crate) const COMPARISON: &str = "comparison.json";
/// The files that sum a study up.
pub(crate) const NAMES: [&str; 6] = [RUNS, CURVES, TEST_GAMES, "arms.csv", VERDICTS, COMPARISON];
/// The report writes this one.
pub(crate) const LATEX: &str = "tables.tex";
const VERDICTS: &str = "verdicts.csv";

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
    /// A row per arm and further test, with its interquartile mean and 95% interval.
    pub transfer: Table,
    /// A row per run and further test.
    pub transfer_runs: Table,
}

/// A row, after the columns that say which run it is from.
#[derive(Serialize)]
pub(super) struct OfRun<'a, T> {
    arm: &'a str,
    training_seed: u64,
    #[serde(flatten)]
    row: T,
}

/// A row, before a column for each swept key.
#[derive(Serialize)]
struct Swept<'a, T> {
    #[serde(flatten)]
    row: T,
    #[serde(flatten)]
    swept: &'a Map<String, Value>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_training_placements: Option<f64>,
}

impl StudyFiles {
    /// The tables of the finished runs.
    pub fn tables(&self) -> Result<StudyTables> {
        let comparison = self.compare();
        let runs = || self.arms().flat_map(|(arm, runs)| runs.iter().map(move |run| (arm, run)));
        let results = runs().map(|(arm, run)| Swept {
            row: of_run(&arm.name, run, run_row(run, &arm.experiment.game)),
            swept: &arm.swept,
        });
        let curves = runs().flat_map(|(arm, run)| {
            run.generations.iter().map(move |row| of_run(&arm.name, run, row))
        });
        let games = runs()
            .flat_map(|(arm, run)| run.games.iter().map(move |row| of_run(&arm.name, run, row)));
        let arms = comparison.arms.iter().zip(&self.study.arms).filter_map(|(arm, settings)| {
            let mean = arm.interquartile_mean?;
            let row = ArmRow {
                arm: arm.name.clone(),
                runs: arm.figures.len(),
                interquartile_mean: mean.value,
                is_bound: mean.is_bound,
                low: mean.interval.map(|[low, _]| low),
                high: mean.interval.map(|[_, high]| high),
                mean_training_pieces: arm.mean_training_pieces,
                mean_training_placements: arm.mean_training_placements,
            };
            Some(Swept { row, swept: &settings.swept })
        });
        Ok(StudyTables {
            runs: Table::of(results)?,
            curves: Table::of(curves)?,
            test_games: Table::of(games)?,
            arms: Table::of(arms)?,
            verdicts: Table::of(comparison.verdicts.iter().map(verdict_row))?,
            transfer: Table::of(self.transfer_cells())?,
            transfer_runs: Table::of(&self.transfer)?,
        })
    }

    /// The contents of the files in [`NAMES`].
    pub(super) fn contents(&self) -> Result<[Vec<u8>; 6]> {
        let StudyTables { runs, curves, test_games, arms, verdicts, .. } = self.tables()?;
        let [a, b, c, d, e] = [runs, curves, test_games, arms, verdicts].map(|it| it.to_csv());
        Ok([a?, b?, c?, d?, e?, json::pretty(&self.compare())?.into_bytes()])
    }
}

/// A run's row, and then the statistics of its test that it does not have already.
fn run_row(run: &FinishedRun, rules: &Rules) -> Value {
    let (mut row, statistics) = (json!(run.row), Statistics::of(&run.games, rules));
    for &statistic in Statistic::ALL.iter().filter(|it| it.applies_to(rules)) {
        let name = statistic.name();
        if row.get(name).or(row.get(format!("mean_{name}"))).is_none() {
            row[name] = json!(statistics.get(statistic));
        }
    }
    row
}

/// Each end of the interval gets a column.
fn verdict_row(verdict: &Verdict) -> Value {
    let mut row = json!(verdict);
    row.as_object_mut().map(|fields| fields.shift_remove("ratio_ci"));
    row["ratio_low"] = json!(verdict.ratio_ci.map(|[low, _]| low));
    row["ratio_high"] = json!(verdict.ratio_ci.map(|[_, high]| high));
    row
}

pub(super) fn of_run<'a, T>(arm: &'a str, run: &FinishedRun, row: T) -> OfRun<'a, T> {
    OfRun { arm, training_seed: run.seed, row }
}
