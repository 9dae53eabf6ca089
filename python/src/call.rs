//! The long functions. Each works on a thread of its own, since Python hears Ctrl-C only while the
//! calling thread comes back to it.

use std::{
    panic,
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use evomino::{
    Difference, Evaluation, Event, Extension, JobControl, Matches, Options, Remote, Shown,
    Splitting, StudyEvent,
};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    caller::{Caller, Request},
    convert::{columns, measurement, plain, raise, vectors},
    experiment::{Experiment, Study},
    hooks::Hooks,
    model::Model,
    optimizer::outcomes,
    page::Page,
    remote::Workers,
    scorer::add_scorers,
    status::Status,
};

const TICK: Duration = Duration::from_millis(100);

/// Serves one piece of work.
#[pyclass(frozen, module = "evomino._native")]
pub struct Call {
    threads: Option<usize>,
    remote: Option<Arc<dyn Remote>>,
    control: JobControl,
    status: Status,
    /// Is told the status every tick. An exception from it stops the work.
    watcher: Py<PyAny>,
    hooks: Hooks,
    scorers: Option<Arc<Py<PyAny>>>,
}

impl Call {
    fn options<'a>(&'a self, caller: &'a Caller) -> Options<'a> {
        let options = Options::default()
            .control(self.control.clone())
            .on_event(|event| {
                self.status.follow_run(event);
                if let Event::Finished { row, .. } = event {
                    self.hooks.call_back(caller, row, None);
                }
            })
            .on_study_event(|event| {
                self.status.follow_study(event);
                if let StudyEvent::GenerationFinished { trial, row, .. } = event {
                    self.hooks.call_back(caller, row, Some(trial));
                }
            });
        let options =
            add_scorers(self.hooks.add_optimizers(options, caller), self.scorers.as_ref());
        match (&self.remote, self.threads) {
            (Some(remote), _) => options.remote(remote.clone()),
            (None, Some(threads)) => options.threads(threads),
            (None, None) => options,
        }
    }

    fn watch<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(Options) -> evomino::Result<T> + Send,
    ) -> PyResult<T> {
        let (watched, outcome) = py.detach(|| {
            thread::scope(|scope| {
                // Dropping the caller ends the wait, even if the work panics.
                let (caller, requests) = Caller::new(&self.control);
                let worker = scope.spawn(move || work(self.options(&caller)));
                let watched = self.serve(requests);
                self.control.stop();
                (watched, worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
            })
        });
        watched?;
        self.report(py)?;
        outcome.map_err(raise)
    }

    /// Runs the requests, and reports every tick, until the work ends or Python raises.
    fn serve(&self, requests: Receiver<Request>) -> PyResult<()> {
        let mut reported = Instant::now();
        loop {
            match requests.recv_timeout(TICK.saturating_sub(reported.elapsed())) {
                Ok(request) => Python::attach(request)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            if reported.elapsed() >= TICK {
                Python::attach(|py| self.report(py))?;
                reported = Instant::now();
            }
        }
    }

    fn report(&self, py: Python) -> PyResult<()> {
        py.check_signals()?;
        let (step, warnings) = self.status.take();
        let status = (step, self.control.jobs(), self.control.pieces(), warnings);
        self.watcher.call1(py, status).map(drop)
    }
}

#[pymethods]
impl Call {
    #[new]
    #[pyo3(signature = (threads, workers, watcher, hooks = None, scorers = None))]
    fn new(
        threads: Option<usize>,
        workers: Option<Py<PyAny>>,
        watcher: Py<PyAny>,
        hooks: Option<Hooks>,
        scorers: Option<Py<PyAny>>,
    ) -> Self {
        let remote = workers.map(|workers| Arc::new(Workers(workers)) as Arc<dyn Remote>);
        let (control, status) = Default::default();
        let (hooks, scorers) = (hooks.unwrap_or_default(), scorers.map(Arc::new));
        Self { threads, remote, control, status, watcher, hooks, scorers }
    }

    fn run(&self, py: Python, experiment: &Experiment, dir: PathBuf, plots: bool) -> PyResult<()> {
        self.watch(py, |options| evomino::run(&experiment.0, dir, options.plots(plots)).map(drop))
    }

    fn compare(&self, py: Python, study: &Study, dir: PathBuf, plots: bool) -> PyResult<()> {
        self.watch(py, |options| evomino::compare(&study.0, dir, options.plots(plots)).map(drop))
    }

    fn resume(
        &self,
        py: Python,
        dir: PathBuf,
        generations: Option<u64>,
        budget: Option<u64>,
        placement_budget: Option<u64>,
        target: Option<f64>,
    ) -> PyResult<()> {
        let mut limits = Extension::default();
        (limits.generations, limits.budget, limits.target) = (generations, budget, target);
        limits.placement_budget = placement_budget;
        self.watch(py, |options| {
            if evomino::Study::is_in(&dir) {
                evomino::extend_study(dir, limits, options).map(drop)
            } else {
                evomino::resume(dir, limits, options).map(drop)
            }
        })
    }

    /// How many runs were played, and the first difference.
    fn reproduce<'py>(
        &self,
        py: Python<'py>,
        dir: PathBuf,
    ) -> PyResult<(usize, Option<Located<'py>>)> {
        let (runs, difference) = self.watch(py, |options| {
            if evomino::Study::is_in(&dir) {
                evomino::reproduce_study(dir, options).map(|it| (it.runs, it.difference))
            } else {
                let difference = evomino::reproduce(&dir, options)?.difference;
                Ok((1, difference.map(|first| (dir, first))))
            }
        })?;
        let locate = |(folder, first): (PathBuf, Difference)| {
            plain(py, &first).map(|fields| (folder, first.to_string(), fields))
        };
        Ok((runs, difference.map(locate).transpose()?))
    }

    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        model: &Model,
        games: u64,
        seed: u64,
        max_pieces: u64,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut evaluation = Evaluation::games(games);
        (evaluation.seed, evaluation.max_pieces) = (seed, max_pieces);
        let work = |options: Options| evomino::evaluate(&model.0, &evaluation, options);
        measurement(py, &self.watch(py, work)?)
    }

    /// The metric, and the tables of the arms, the runs and the games. `counts` are as in `evaluate`.
    fn evaluate_study<'py>(
        &self,
        py: Python<'py>,
        dir: PathBuf,
        set: Vec<String>,
        counts: [u64; 3],
    ) -> PyResult<(String, [Bound<'py, PyDict>; 3])> {
        let mut evaluation = Evaluation::default();
        [evaluation.games, evaluation.seed, evaluation.max_pieces] = counts;
        let found =
            self.watch(py, |options| evomino::evaluate_study(dir, &set, &evaluation, options))?;
        let [arms, runs, games] =
            [&found.arms, &found.runs, &found.games].map(|it| columns(py, it));
        Ok((found.metric, [arms?, runs?, games?]))
    }

    fn estimate<'py>(
        &self,
        py: Python<'py>,
        models: [PyRef<Model>; 2],
        seed: u64,
        precision: f64,
        danger: &str,
        max_pieces: Option<u64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut splitting = Splitting::default();
        splitting.precision = precision;
        splitting.danger = danger.parse().map_err(raise)?;
        splitting.max_pieces = max_pieces.unwrap_or(splitting.max_pieces);
        let (model, guide) = (&models[0].0, &models[1].0);
        let work =
            |options: Options| evomino::estimate_guided(model, guide, &splitting, seed, options);
        plain(py, &self.watch(py, work)?)
    }

    fn versus<'py>(
        &self,
        py: Python<'py>,
        model: &Model,
        opponent: &Model,
        count: u64,
        seed: u64,
        max_pieces: u64,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut matches = Matches::count(count);
        (matches.seed, matches.max_pieces) = (seed, max_pieces);
        let work = |options: Options| evomino::versus(&model.0, &opponent.0, &matches, options);
        plain(py, &self.watch(py, work)?)
    }

    /// The members' outcomes, with their behaviours if it `observes` them, and the pieces.
    fn fitness<'py>(
        &self,
        py: Python<'py>,
        experiment: &Experiment,
        members: PyReadonlyArray2<f32>,
        leader: Option<PyReadonlyArray1<f32>>,
        generation: u64,
        observes: bool,
    ) -> PyResult<(Bound<'py, PyDict>, u64)> {
        let members = vectors(&members);
        let measure = if observes { evomino::observe } else { evomino::fitness };
        let leader = leader.map(|weights| weights.as_array().to_vec());
        let fitness = self.watch(py, |options| {
            measure(&experiment.0, &members, leader.as_deref(), generation, options)
        })?;
        Ok((outcomes(py, &fitness)?, fitness.pieces))
    }

    fn replay(
        &self,
        py: Python,
        models: Vec<(String, PyRef<Model>)>,
        seed: u64,
        max_pieces: u64,
    ) -> PyResult<Page> {
        let models: Vec<_> =
            models.into_iter().map(|(name, model)| (name, model.0.clone())).collect();
        self.watch(py, |options| Shown::of_games(&models, seed, max_pieces, options)).map(Page)
    }

    /// `counts` are the positions and the seed, and `effort` the games and the pieces.
    fn inspect<'py>(
        &self,
        py: Python<'py>,
        model: &Model,
        source: Option<PathBuf>,
        counts: [u64; 2],
        effort: [Option<u64>; 2],
    ) -> PyResult<(Page, Bound<'py, PyAny>)> {
        let work = |options: Options| {
            Shown::of_inspection(&model.0, source.as_deref(), counts, effort, options)
        };
        let (page, figures) = self.watch(py, work)?;
        Ok((Page(page), plain(py, &figures)?))
    }

    fn work(&self, py: Python, task: &[u8]) -> PyResult<Vec<u8>> {
        self.watch(py, |options| evomino::work(task, options))
    }
}

/// A difference: the folder of its file, its sentence, and its fields.
type Located<'py> = (PathBuf, String, Bound<'py, PyAny>);
