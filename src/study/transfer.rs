//! The transfer matrix: how each arm's champions do in each further test.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Study, Trial, further::FurtherTest, settings::check_name, sweep::Settings};
use crate::{
    Error, Result,
    error::Invalid,
    experiment::check_measurable,
    measure::{
        Evaluator,
        compare::{Figure, InterquartileMean},
    },
    player::Model,
    store::{self, Cell},
    train,
};

pub(crate) const TRANSFER: &str = "transfer.csv";
pub(crate) const TRANSFER_RUNS: &str = "transfer_runs.csv";
const MAX_TESTS: usize = 32;

/// A row of `transfer_runs.csv`: one champion in one test.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TransferRun {
    pub arm: String,
    pub training_seed: u64,
    pub test: String,
    pub figure: f64,
    pub is_bound: bool,
    /// What the test changed. If it changes something else now, this result is out of date.
    pub changes: String,
}

/// A row of `transfer.csv`: one arm in one test.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct TransferCell {
    pub arm: String,
    pub test: String,
    pub iqm: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub is_bound: bool,
    pub runs: usize,
}

impl Study {
    /// Adds the tests in a table `[tests]`, each in the place of any that has its name.
    pub(super) fn add_tests(&mut self, tests: &Settings) -> Result<(), Invalid> {
        for (name, table) in tests {
            check_name("tests", name)?;
            let test = FurtherTest::read(name, table)?;
            match self.tests.iter_mut().find(|earlier| earlier.name == test.name) {
                Some(earlier) => *earlier = test,
                None => self.tests.push(test),
            }
        }
        self.check_tests()
    }

    /// Refuses a test that some arm could not take, before any time goes into training.
    pub(super) fn check_tests(&self) -> Result<(), Invalid> {
        if self.tests.len() > MAX_TESTS {
            return Err(Invalid::new("tests", format!("there may be at most {MAX_TESTS}")));
        }
        let metric = self.metric.quantity();
        for (test, arm) in
            self.tests.iter().flat_map(|test| self.arms.iter().map(move |arm| (test, arm)))
        {
            let check = || {
                let (model, judging) =
                    test.conditions(&arm.experiment, &arm.experiment.first_model()?)?;
                Ok(check_measurable("metric", metric.as_slice(), &model.game, judging.cap)?)
            };
            check().map_err(|cause: Error| {
                let problem = format!("the arm `{}` cannot take this test: {cause}", arm.name);
                Invalid::new(format!("tests.{}", test.name), problem)
            })?;
        }
        Ok(())
    }

    /// The table `[tests]`.
    pub(super) fn tests_table(&self) -> Settings {
        self.tests.iter().map(|test| (test.name.clone(), test.changes.clone().into())).collect()
    }

    /// The results in `dir` that are of this study's arms and tests, in the order of its trials.
    pub(super) fn read_transfer(&self, dir: &Path) -> Result<Vec<TransferRun>> {
        let (path, mut rows) = (&dir.join(TRANSFER_RUNS), Vec::new());
        if self.tests.is_empty() || !path.exists() {
            return Ok(rows);
        }
        let mut stored: Vec<TransferRun> = store::from_csv(&store::read_clean(path)?, path)?;
        for TransferRun { arm, test, .. } in &mut stored {
            (*arm, *test) = (Cell::unguarded(arm).into(), Cell::unguarded(test).into());
        }
        for trial in self.trials(dir) {
            let of_trial: Vec<_> = stored.iter().filter(|row| row.is_of(&trial)).collect();
            rows.extend(self.tests.iter().filter_map(|test| {
                let changes = test.in_words();
                of_trial
                    .iter()
                    .find(|row| row.test == test.name && row.changes == changes)
                    .copied()
                    .cloned()
            }));
        }
        Ok(rows)
    }

    /// Has a finished trial's champion take those tests that the `known` results lack. It plays the
    /// seeds of its run's own test.
    pub(super) fn test_further(
        &self,
        trial: &Trial,
        known: &[TransferRun],
        evaluator: &Evaluator,
    ) -> Result<Vec<TransferRun>> {
        let mut rows = Vec::new();
        for test in &self.tests {
            if let Some(row) = known.iter().find(|row| row.is_of(trial) && row.test == test.name) {
                rows.push(row.clone());
                continue;
            }
            let (model, judging) = test.conditions(&trial.experiment, &Model::load(&trial.dir)?)?;
            let model = model.supplied_by(&evaluator.scorers)?;
            model.check_scorer()?;
            let Figure { value, is_bound } =
                train::test_player(&model, &judging, evaluator)?.figure(&self.metric);
            rows.push(TransferRun {
                arm: trial.arm_name().into(),
                training_seed: judging.seed,
                test: test.name.clone(),
                figure: value,
                is_bound,
                changes: test.in_words(),
            });
        }
        Ok(rows)
    }

    /// Sums up the results of each arm in each test.
    pub(super) fn transfer_cells(&self, runs: &[TransferRun]) -> Vec<TransferCell> {
        let pairs =
            self.arms.iter().flat_map(|arm| self.tests.iter().map(|test| (&arm.name, &test.name)));
        let cell = |(arm, test): (&String, &String)| {
            let own = runs.iter().filter(|run| run.arm == *arm && run.test == *test);
            let figures: Vec<_> =
                own.map(|run| Figure { value: run.figure, is_bound: run.is_bound }).collect();
            let mean = InterquartileMean::of(&figures)?;
            Some(TransferCell {
                arm: arm.clone(),
                test: test.clone(),
                iqm: mean.value,
                low: mean.interval.map(|[low, _]| low),
                high: mean.interval.map(|[_, high]| high),
                is_bound: mean.is_bound,
                runs: figures.len(),
            })
        };
        pairs.filter_map(cell).collect()
    }
}

impl TransferRun {
    pub(super) fn is_of(&self, trial: &Trial) -> bool {
        self.arm == trial.arm_name() && self.training_seed == trial.experiment.seed
    }
}
