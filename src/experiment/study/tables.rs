//! A study's results as tidy tables: one row per observation, the arm and the seed in columns.

use serde::Serialize;

use super::{PairResult, StudyFiles};
use crate::{
    Result,
    experiment::{champion::to_json, tables::to_csv},
    measure::Summary,
};

pub(super) const COMPARISON: &str = "comparison.json";
pub(super) const TEST_GAMES: &str = "test_games.csv";
/// The files of [`StudyFiles::tables`], in that order.
pub(super) const NAMES: [&str; 6] =
    ["runs.csv", "curves.csv", TEST_GAMES, "arms.csv", "verdicts.csv", COMPARISON];

/// The columns that say which run a row is from.
#[derive(Clone, Serialize)]
struct Source {
    arm: String,
    training_seed: u64,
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
    /// The name and the contents of each table.
    pub fn tables(&self) -> Result<impl Iterator<Item = (&'static str, Vec<u8>)>> {
        let comparison = self.compare();
        let runs = || self.arms().flat_map(|(arm, runs)| runs.iter().map(move |run| (arm, run)));
        let runs = || {
            runs().map(|(arm, run)| {
                (Source { arm: inert(&arm.name), training_seed: run.experiment.seed }, run)
            })
        };
        let results = runs().filter_map(|(source, run)| {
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
            Some((source, row))
        });
        let curves = runs().flat_map(|(source, run)| from(source, &run.generations));
        let games = runs().flat_map(|(source, run)| from(source, &run.games));
        let arms = comparison.arms.iter().filter_map(|arm| {
            let mean = arm.interquartile_mean?;
            Some(ArmRow {
                arm: inert(&arm.name),
                runs: arm.figures.len(),
                interquartile_mean: mean.value,
                is_bound: mean.is_bound,
                low: mean.interval.map(|[low, _]| low),
                high: mean.interval.map(|[_, high]| high),
                mean_training_pieces: arm.mean_training_pieces,
            })
        });
        let verdicts = comparison.verdicts.iter().map(|verdict| PairResult {
            a: inert(&verdict.a),
            b: inert(&verdict.b),
            winner: verdict.winner.as_deref().map(inert),
            ..verdict.clone()
        });
        Ok(NAMES.into_iter().zip([
            to_csv(results, true)?,
            to_csv(curves, true)?,
            to_csv(games, true)?,
            to_csv(arms, true)?,
            to_csv(verdicts, true)?,
            to_json(&comparison)?.into_bytes(),
        ]))
    }
}

fn from<T>(source: Source, rows: &[T]) -> impl Iterator<Item = (Source, &T)> {
    rows.iter().map(move |row| (source.clone(), row))
}

/// Text that a spreadsheet will not take for a formula.
fn inert(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}
