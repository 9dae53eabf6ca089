//! Measuring every champion of a study anew, as `eval` measures one player.

use serde::Serialize;
use serde_json::json;

use super::{StudyFiles, tables::of_run};
use crate::{
    Error, Result,
    experiment::Metric,
    measure::{Evaluation, Evaluator, compare::InterquartileMean},
    player::Model,
    store::Table,
    train::Test,
};

/// How a study's champions did on the same new games.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StudyEvaluation {
    /// What the figures are: the study's metric, or the score in place of wins.
    pub metric: String,
    /// A row per arm, with the interquartile mean of its champions' figures and its 95% interval.
    pub arms: Table,
    /// A row per champion, with its figure.
    pub runs: Table,
    /// A row per game.
    pub games: Table,
    pub(crate) results: Vec<ArmEvaluation>,
}

/// A row of [`StudyEvaluation::arms`].
#[derive(Debug, Clone, Serialize)]
pub(crate) struct ArmEvaluation {
    pub arm: String,
    pub runs: usize,
    pub iqm: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub is_bound: bool,
    pub rules: String,
}

impl StudyFiles {
    /// Measures the champions of the finished runs, with `overrides` as [`Model::set`] takes them.
    pub(crate) fn evaluate(
        &self,
        overrides: &[String],
        evaluation: &Evaluation,
        evaluator: &Evaluator,
    ) -> Result<StudyEvaluation> {
        let metric =
            Some(&self.study.metric).filter(|&it| *it != Metric::Wins).unwrap_or(&Metric::Score);
        let (mut results, mut runs, mut games) = (Vec::new(), Vec::new(), Vec::new());
        for (arm, champions) in self.arms().zip(self.champions(overrides, evaluator)?) {
            let ((arm, finished), mut figures) = (arm, Vec::new());
            for (run, champion) in finished.iter().zip(&champions) {
                let test = Test {
                    games: evaluation.play(champion, evaluator)?,
                    estimate: None,
                    wins: None,
                };
                let (figure, measured) = (test.figure(metric), &test.games);
                games.extend(measured.games().iter().map(|&game| of_run(&arm.name, run, game)));
                let row = json!({
                    "figure": figure.value,
                    "is_bound": figure.is_bound,
                    "deaths": measured.deaths(),
                    "mean_lines": measured.mean_lines(),
                    "mean_score": measured.mean_score(),
                    "lines_per_death": measured.lines_per_death(),
                });
                runs.push(of_run(&arm.name, run, row));
                figures.push(figure);
            }
            results.extend(InterquartileMean::of(&figures).map(|mean| ArmEvaluation {
                arm: arm.name.clone(),
                runs: figures.len(),
                iqm: mean.value,
                low: mean.interval.map(|[low, _]| low),
                high: mean.interval.map(|[_, high]| high),
                is_bound: mean.is_bound,
                rules: champions[0].game.to_string(),
            }));
        }
        if results.is_empty() {
            return Err(Error::Input(format!(
                "the study `{}` has no finished run",
                self.study.name
            )));
        }
        let (arms, runs, games) = (Table::of(&results)?, Table::of(runs)?, Table::of(games)?);
        Ok(StudyEvaluation { metric: metric.label(), arms, runs, games, results })
    }

    /// Those of each arm, ready to play. All are loaded first, so that a fault shows at once.
    fn champions(&self, overrides: &[String], evaluator: &Evaluator) -> Result<Vec<Vec<Model>>> {
        let mut champions = Vec::new();
        for (arm, runs) in self.arms() {
            let models = runs.iter().map(|run| {
                let missing = "its folder is missing, or has been taken past the study's end";
                let dir = run.dir.as_ref().ok_or_else(|| Error::Input(missing.into()));
                let model = dir.and_then(|dir| Model::load_with(dir, None, overrides));
                let model = model.and_then(|model| model.supplied_by(&evaluator.scorers));
                model.and_then(|model| model.check_scorer().map(|()| model)).map_err(|cause| {
                    Error::Input(format!(
                        "the champion of {}, seed {}: {cause}",
                        arm.name, run.seed
                    ))
                })
            });
            champions.push(models.collect::<Result<_>>()?);
        }
        Ok(champions)
    }
}
