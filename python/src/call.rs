//! The long functions. Each works on a thread of its own, since Python hears Ctrl-C only while the
//! calling thread comes back to it.

use std::{
    panic,
    path::PathBuf,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use evomino::embed::{self, Remote, Status};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::{
    lookup::{experiment, model},
    raise,
    remote::Workers,
};

const TICK: Duration = Duration::from_millis(100);

#[pyclass(frozen, module = "evomino._native")]
pub struct Call {
    call: embed::Call,
    /// Is told the status every tick. An exception from it stops the work.
    watcher: Py<PyAny>,
}

impl Call {
    fn watch<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&embed::Call) -> evomino::Result<T> + Send,
    ) -> PyResult<T> {
        let (watched, outcome) = py.detach(|| {
            thread::scope(|scope| {
                // Dropping the sender ends the wait, even if the work panics.
                let (working, ended) = mpsc::channel::<()>();
                let worker = scope.spawn(|| {
                    let _working = working;
                    work(&self.call)
                });
                let mut watched = Ok(());
                while watched.is_ok() && ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout)
                {
                    watched = Python::attach(|py| self.report(py));
                }
                self.call.stop();
                (watched, worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
            })
        });
        watched?;
        self.report(py)?;
        outcome.map_err(raise)
    }

    fn report(&self, py: Python) -> PyResult<()> {
        py.check_signals()?;
        let Status { step, jobs, pieces, warnings } = self.call.status();
        self.watcher.call1(py, (step, jobs, pieces, warnings)).map(drop)
    }
}

#[pymethods]
impl Call {
    #[new]
    fn new(
        threads: Option<usize>,
        workers: Option<Py<PyAny>>,
        watcher: Py<PyAny>,
    ) -> PyResult<Self> {
        let remote = workers.map(|workers| Box::new(Workers(workers)) as Box<dyn Remote>);
        Ok(Self { call: embed::Call::new(threads, remote).map_err(raise)?, watcher })
    }

    fn run(&self, py: Python, toml: &str, dir: PathBuf) -> PyResult<()> {
        let experiment = experiment(toml)?;
        self.watch(py, |call| call.run(&experiment, &dir))
    }

    fn resume(&self, py: Python, dir: PathBuf, generations: Option<u64>) -> PyResult<()> {
        self.watch(py, |call| call.resume(&dir, generations))
    }

    fn compare(
        &self,
        py: Python,
        sources: Vec<PathBuf>,
        set: Vec<String>,
        dir: PathBuf,
    ) -> PyResult<()> {
        self.watch(py, |call| call.compare(&sources, &set, &dir))
    }

    fn evaluate(
        &self,
        py: Python,
        json: &str,
        games: u64,
        seed: u64,
        cap: u64,
    ) -> PyResult<String> {
        let model = model(json)?;
        Ok(self.watch(py, |call| call.evaluate(&model, games, seed, cap))?.to_string())
    }

    fn estimate(&self, py: Python, json: &str, seed: u64, options: &str) -> PyResult<String> {
        let model = model(json)?;
        Ok(self.watch(py, |call| call.estimate(&model, seed, options))?.to_string())
    }

    fn fitness<'py>(
        &self,
        py: Python<'py>,
        toml: &str,
        members: PyReadonlyArray2<f32>,
        leader: Option<Vec<f32>>,
        generation: u64,
    ) -> PyResult<(Bound<'py, PyArray1<f64>>, u64)> {
        let experiment = experiment(toml)?;
        let members = members.as_array().rows().into_iter().map(|row| row.to_vec()).collect();
        let (fitness, pieces) =
            self.watch(py, |call| call.fitness(&experiment, members, leader, generation))?;
        Ok((fitness.into_pyarray(py), pieces))
    }

    fn work(&self, py: Python, task: &[u8]) -> PyResult<Vec<u8>> {
        self.watch(py, |call| call.work(task))
    }
}
