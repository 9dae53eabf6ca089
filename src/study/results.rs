//! A study's finished runs, read from their folders or else from the study's own tables.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Study, Trial,
    references::{Reference, read_references},
    settings::Arm,
    transfer::{TransferCell, TransferRun},
};
use crate::{
    Error, Result,
    experiment::{Experiment, Metric},
    measure::{GameRecord, compare::Figure, knows_lines_per_death},
    scorer::Scorers,
    store::{self, Cell, RunFiles, names::EXPERIMENT},
    train::GenerationRow,
};

pub(super) const RUNS: &str = "runs.csv";
pub(super) const CURVES: &str = "curves.csv";
pub(super) const TEST_GAMES: &str = "test_games.csv";

/// A study as its folder tells it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StudyFiles {
    /// The settings.
    pub study: Study,
    /// For each arm, its finished runs.
    pub(crate) runs: Vec<Vec<FinishedRun>>,
    pub(crate) references: Vec<Reference>,
    /// The champions' results in the further tests.
    pub(crate) transfer: Vec<TransferRun>,
    /// A sentence for each run's file that is no longer what the run wrote.
    pub(crate) changes: Vec<String>,
    /// For champions that are to play.
    pub(crate) scorers: Scorers,
}

/// What a study keeps of a finished run.
#[derive(Debug, Clone)]
pub(crate) struct FinishedRun {
    pub seed: u64,
    /// Its folder, unless the run is known only from the study's tables.
    pub dir: Option<PathBuf>,
    pub row: RunRow,
    pub generations: Vec<GenerationRow>,
    /// None are known of a study that was published without them.
    pub games: Vec<GameRecord>,
}

/// A row of `runs.csv`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct RunRow {
    figure: f64,
    is_bound: bool,
    generations: usize,
    pub training_pieces: u64,
    champion_generation: Option<u64>,
    pub test_games: u64,
    pub deaths: u64,
    mean_lines: f64,
    mean_score: f64,
    lines_per_death: Option<f64>,
    pub splitting_estimate: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub training_placements: Option<u64>,
}

impl FinishedRun {
    fn of(run: RunFiles, metric: &Metric) -> Option<Self> {
        let test = run.whole_test()?;
        let (figure, test) = (test.figure(metric), test.games.summary);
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
            training_placements: run.training_placements(),
        };
        Some(Self {
            seed: run.experiment.seed,
            dir: Some(run.dir),
            row,
            generations: run.generations,
            games: run.games,
        })
    }

    /// A run from a study's tables, without the figures that its cap was too short to know.
    fn migrated(mut self, experiment: &Experiment, metric: &Metric) -> Self {
        self.generations.iter_mut().for_each(|row| store::migrate_row(row, experiment));
        let statistic = metric.quantity().and_then(|quantity| quantity.as_statistic());
        self.row.is_bound |= !self.games.is_empty()
            && statistic.is_some_and(|statistic| statistic.is_bound(&self.games, &experiment.game));
        if !self.knows_lines_per_death(experiment) {
            let row = &mut self.row;
            row.lines_per_death = None;
            if *metric == Metric::LinesPerDeath && row.splitting_estimate.is_none() {
                (row.figure, row.is_bound) = (row.figure.min(row.mean_lines), true);
            }
        }
        self
    }

    fn knows_lines_per_death(&self, experiment: &Experiment) -> bool {
        let RunRow { test_games, deaths, mean_lines, .. } = self.row;
        let lines = (mean_lines * test_games as f64).round() as u64;
        knows_lines_per_death(&experiment.game, test_games, deaths, lines)
    }

    pub fn figure(&self) -> Figure {
        Figure { value: self.row.figure, is_bound: self.row.is_bound }
    }
}

impl StudyFiles {
    /// Reads a study's folder, which may be stopped or still running.
    ///
    /// A study that was published without its runs' folders is read from its tables, and so is a run
    /// that has been extended since.
    pub fn load(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = dir.as_ref();
        let study = Study::stored(dir)?;
        let (mut runs, mut changes) = (vec![Vec::new(); study.arms.len()], Vec::new());
        let (mut tabled, is_published) = (None, !dir.join("runs").exists());
        for trial in study.trials(dir) {
            let arm = &study.arms[trial.arm];
            let run = trial.read(arm)?;
            let needs_moves = study.metric.quantity().is_some_and(|it| it.needs_moves());
            if needs_moves && run.iter().flat_map(|run| &run.games).any(|it| it.singles.is_none()) {
                let (dir, metric) = (trial.dir.display(), study.metric.label());
                return Err(Error::Input(format!(
                    "{dir} is from a version that did not record {metric}"
                )));
            }
            let mut result = run.and_then(|mut run| {
                changes.append(&mut run.warnings);
                FinishedRun::of(run, &study.metric)
            });
            if result.is_none() && (is_published || trial.is_extended()) {
                let tabled = match &mut tabled {
                    Some(tabled) => tabled,
                    None => tabled.insert(read_tables(dir)?),
                };
                let training_seed = trial.experiment.seed;
                let run = names_in_tables(arm, &study)
                    .find_map(|arm| tabled.remove(&RunKey { arm, training_seed }));
                result = run.map(|run| run.migrated(&arm.experiment, &study.metric));
            }
            runs[trial.arm].extend(result);
        }
        let references =
            if study.references.is_empty() { Vec::new() } else { read_references(dir)? };
        let (transfer, scorers) = (study.read_transfer(dir)?, Scorers::default());
        Ok(Self { study, runs, references, transfer, changes, scorers })
    }

    /// Each arm's result in each further test that some of its champions have taken.
    pub(crate) fn transfer_cells(&self) -> Vec<TransferCell> {
        self.study.transfer_cells(&self.transfer)
    }

    /// A study that has no folder, from each arm's finished runs.
    pub(crate) fn in_memory(study: &Study, runs: Vec<Vec<RunFiles>>) -> Self {
        let finished = |run| FinishedRun::of(run, &study.metric);
        let runs = runs.into_iter().map(|arm| arm.into_iter().filter_map(finished).collect());
        let (references, transfer, changes, scorers) = Default::default();
        Self { study: study.clone(), runs: runs.collect(), references, transfer, changes, scorers }
    }

    /// Each arm with its finished runs.
    pub(crate) fn arms(&self) -> impl Iterator<Item = (&Arm, &[FinishedRun])> {
        self.study.arms.iter().zip(self.runs.iter().map(Vec::as_slice))
    }

    /// Whether the cap was too short to know some run's lines per death.
    pub(super) fn has_withheld_figures(&self) -> bool {
        self.arms().any(|(arm, runs)| {
            let mut played = runs.iter().filter(|run| run.row.splitting_estimate.is_none());
            played.any(|run| !run.knows_lines_per_death(&arm.experiment))
        })
    }

    /// Whether every run's test games are known.
    pub(crate) fn has_games(&self) -> bool {
        self.runs.iter().flatten().all(|run| !run.games.is_empty())
    }
}

impl Trial {
    /// The run in the trial's folder, unless it ends earlier or later than the study asks.
    fn read(&self, arm: &Arm) -> Result<Option<RunFiles>> {
        if !self.dir.join(EXPERIMENT).exists() {
            return Ok(None);
        }
        let run = RunFiles::load(&self.dir)?;
        let (has, wants) = (&run.experiment, &self.experiment);
        if has.raised_to(wants).identity()? != wants.raised_to(has).identity()? {
            let (dir, arm) = (self.dir.display(), &arm.name);
            return Err(Error::Input(format!("{dir} is not a run of the study's arm `{arm}`")));
        }
        Ok((has == wants).then_some(run))
    }

    /// Whether someone has taken the run in the trial's folder past the study's end.
    pub(crate) fn is_extended(&self) -> bool {
        RunFiles::load(&self.dir).is_ok_and(|run| {
            let (has, wants) = (&run.experiment, &self.experiment);
            let played = run.generations.len() as u64;
            wants.raised_to(has) != *wants
                || wants.training.generations.is_some_and(|limit| limit < played)
        })
    }
}

/// The columns that say which run a row is from.
#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct RunKey {
    arm: String,
    training_seed: u64,
}

/// Tables up to version 0.2.0 left a name as it was if it looked guarded already.
fn names_in_tables(arm: &Arm, study: &Study) -> impl Iterator<Item = String> {
    let is_taken = study.arms.iter().any(|other| Cell::guarded(&other.name) == arm.name);
    [Cell::guarded(&arm.name)].into_iter().chain((!is_taken).then(|| arm.name.clone()))
}

/// A study's tables are removed whenever its settings change, so those that are there still hold.
fn read_tables(dir: &Path) -> Result<BTreeMap<RunKey, FinishedRun>> {
    let mut runs = BTreeMap::new();
    for (key, row) in read_rows(&dir.join(RUNS))? {
        let result = FinishedRun {
            seed: key.training_seed,
            dir: None,
            row,
            generations: Vec::new(),
            games: Vec::new(),
        };
        runs.insert(key, result);
    }
    for (key, row) in read_rows(&dir.join(CURVES))? {
        runs.entry(key).and_modify(|run: &mut FinishedRun| run.generations.push(row));
    }
    for (key, game) in read_rows(&dir.join(TEST_GAMES))? {
        runs.entry(key).and_modify(|run| run.games.push(game));
    }
    Ok(runs)
}

fn read_rows<T: DeserializeOwned>(path: &Path) -> Result<Vec<(RunKey, T)>> {
    let text = if path.exists() { store::read_clean(path)? } else { String::new() };
    Ok(store::from_csv(&text, path)?.into_iter().zip(store::from_csv(&text, path)?).collect())
}
