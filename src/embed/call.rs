//! A long call: one thread does the work, while another watches it and may stop it.

use std::{
    mem,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use serde_json::{Value, json};

use super::Remote;
use crate::{
    Evaluation, Event, Experiment, Model, Result, api,
    experiment::{self, Cell, CellEvent, Context, Run, Study, StudyRun},
    lanes,
    measure::{self, Cluster, Executor, Lab, Monitor, Splitting, Summary, Threads},
    random::{self, Purpose},
    settings::Document,
};

/// How far a call has come.
#[derive(Debug, Clone, Default)]
pub struct Status {
    /// What is being done.
    pub step: String,
    /// Jobs of the present round that are done, and how many it has.
    pub jobs: (u64, u64),
    /// The pieces simulated so far.
    pub pieces: u64,
    /// Those that have come up since the last look.
    pub warnings: Vec<String>,
}

/// Serves one piece of work.
pub struct Call {
    executor: Box<dyn Executor + Send>,
    monitor: Monitor,
    status: Mutex<Status>,
}

impl Call {
    /// Plays on `remote`, or else on so many threads here.
    pub fn new(threads: Option<usize>, remote: Option<Box<dyn Remote>>) -> Result<Self> {
        lanes::check_level()?;
        let executor: Box<dyn Executor + Send> = match remote {
            Some(remote) => Box::new(Cluster::new(remote)),
            None => Box::new(Threads::new(threads)?),
        };
        Ok(Self { executor, monitor: Monitor::default(), status: Mutex::default() })
    }

    /// Makes the work return [`Error::Interrupted`](crate::Error::Interrupted).
    pub fn stop(&self) {
        self.monitor.stop();
    }

    /// How far the work has come.
    pub fn status(&self) -> Status {
        let mut status = self.edit();
        let warnings = mem::take(&mut status.warnings);
        Status {
            jobs: self.monitor.jobs(),
            pieces: self.monitor.pieces(),
            warnings,
            ..status.clone()
        }
    }

    /// `evomino run`.
    pub fn run(&self, experiment: &Experiment, dir: &Path) -> Result<()> {
        self.finish_run(Run::open(experiment, dir, None)?)
    }

    /// `evomino resume`.
    pub fn resume(&self, dir: &Path, generations: Option<u64>) -> Result<()> {
        if Study::is_in(dir) {
            self.finish_study(&StudyRun::reopen(dir, generations)?)
        } else {
            self.finish_run(Run::reopen(dir, generations, None)?)
        }
    }

    /// `evomino compare`.
    pub fn compare(&self, sources: &[PathBuf], overrides: &[String], dir: &Path) -> Result<()> {
        self.finish_study(&StudyRun::open(Study::find(sources, overrides)?, dir)?)
    }

    /// `evomino eval`: the figures, and the games as CSV.
    pub fn evaluate(&self, model: &Model, games: u64, seed: u64, max_pieces: u64) -> Result<Value> {
        let games = Evaluation { games, seed, max_pieces }.play(model, &self.lab())?;
        let table = experiment::to_csv(&games, true)?;
        Ok(json!({"figures": Summary::of(&games), "games": String::from_utf8_lossy(&table)}))
    }

    /// `evomino eval --splitting`, with its options as a JSON object.
    pub fn estimate(&self, model: &Model, seed: u64, options: &str) -> Result<Value> {
        let document = Document::from_json(options, "splitting")?;
        let splitting: Splitting = document.parse()?;
        splitting.check().map_err(|invalid| document.blame(invalid))?;
        let seed = random::derive(seed, Purpose::Evaluation, 1, 0);
        Ok(json!(self.lab().estimate(model, &splitting, seed)?))
    }

    /// Each member's fitness on the seeds of `generation`, and the pieces played.
    pub fn fitness(
        &self,
        experiment: &Experiment,
        members: Vec<Vec<f32>>,
        leader: Option<Vec<f32>>,
        generation: u64,
    ) -> Result<(Vec<f64>, u64)> {
        experiment.fitness_of(members, leader, generation, &self.lab())
    }

    /// A worker's part: answers a task that a [`Remote`] was given.
    pub fn work(&self, task: &[u8]) -> Result<Vec<u8>> {
        measure::work(task, &self.monitor)
    }

    fn lab(&self) -> Lab<'_> {
        Lab { executor: &*self.executor, monitor: &self.monitor }
    }

    fn edit(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn finish_run(&self, run: Run) -> Result<()> {
        let limit = std::cell::Cell::new(None);
        let notify = &|event: Event| match event {
            Event::Started { experiment, .. } => limit.set(experiment.evolution.generations),
            Event::Playing { generation, .. } => {
                let limit = limit.get().map_or(String::new(), |limit| format!("/{limit}"));
                self.edit().step = format!("generation {generation}{limit}");
            }
            Event::Playoff => self.edit().step = "playoff".into(),
            Event::Testing => self.edit().step = "testing the champion".into(),
            Event::Warning(warning) => self.edit().warnings.push(warning.into()),
            _ => {}
        };
        api::finish(run, Context { lab: &self.lab(), notify }).map(drop)
    }

    fn finish_study(&self, held: &StudyRun) -> Result<()> {
        let (done, to_do): (Vec<Cell>, Vec<Cell>) = held.cells().partition(Cell::is_finished);
        let (mut finished, all) = (done.len(), done.len() + to_do.len());
        let notify = |index: usize, event| match event {
            CellEvent::Started { .. } => {}
            CellEvent::Playing { generation } => {
                self.edit().step = format!("run {}/{all}, generation {generation}", finished + 1);
            }
            CellEvent::Warning(warning) => {
                let label = held.study.label(&to_do[index]);
                self.edit().warnings.push(format!("{label}: {warning}"));
            }
            CellEvent::Finished(_) => finished += 1,
        };
        api::finish_study(held, [&done, &to_do], &self.lab(), notify).map(drop)
    }
}
