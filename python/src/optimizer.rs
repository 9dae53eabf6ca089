//! An `evomino._optimizer.Adapter`, as the engine sees it.

use std::sync::Arc;

use evomino::{Fitness, Generation, Optimizer, Progress, Result};
use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2, ToPyArray};
use pyo3::{
    prelude::*,
    types::{PyBytes, PyDict},
};

use crate::{
    caller::Caller,
    convert::{rows, vectors},
};

/// A method that cannot return an error gives nothing instead. Every later call fails too, so the
/// generation is never saved.
pub struct Adapter {
    pub object: Arc<Py<PyAny>>,
    pub caller: Caller,
}

impl Adapter {
    fn run<T: Send + 'static>(
        &self,
        code: impl FnOnce(&Bound<PyAny>) -> PyResult<T> + Send + 'static,
    ) -> Result<T> {
        let object = self.object.clone();
        self.caller.run(move |py| code(object.bind(py)))
    }
}

/// The columns of `Fitness.outcomes`, or only the fitness and the rank if no games were followed.
pub fn outcomes<'py>(py: Python<'py>, fitness: &Fitness) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    columns.set_item("fitness", fitness.values.to_pyarray(py))?;
    columns.update(rows(py, &fitness.behaviours)?.as_mapping())?;
    let ranks = fitness.ranks().into_iter().map(|rank| rank as i64 + 1);
    columns.set_item("rank", PyArray1::from_iter(py, ranks))?;
    Ok(columns)
}

impl Optimizer for Adapter {
    fn ask(&mut self, seed: u64) -> Vec<Vec<f32>> {
        self.ask_generation(seed).weights
    }

    fn tell(&mut self, members: &[Vec<f32>], fitness: &[f64]) -> Result<()> {
        self.tell_generation(&Generation::new(members.into()), &Fitness::new(fitness)).map(drop)
    }

    fn ask_generation(&mut self, seed: u64) -> Generation {
        let members = self.run(move |it| {
            let weights = it.call_method1("ask", (seed,))?.extract::<PyReadonlyArray2<f32>>()?;
            let mut members = Generation::new(vectors(&weights));
            members.needs_behaviours = it.getattr("takes_outcomes")?.is_truthy()?;
            Ok(members)
        });
        members.unwrap_or_default()
    }

    /// The adapter has kept the members, as they were before rounding.
    fn tell_generation(&mut self, _: &Generation, fitness: &Fitness) -> Result<Progress> {
        let fitness = fitness.clone();
        self.run(move |it| it.call_method1("tell", (outcomes(it.py(), &fitness)?,)).map(drop))?;
        Ok(Progress::default())
    }

    fn mean(&self) -> Option<Vec<f32>> {
        self.run(|it| {
            Ok(it.call_method0("mean")?.extract::<PyReadonlyArray1<f32>>()?.as_array().to_vec())
        })
        .ok()
    }

    fn start_from(&mut self, weights: &[f32]) -> bool {
        let weights = weights.to_vec();
        self.run(move |it| {
            it.call_method1("start_from", (weights.to_pyarray(it.py()),))?.is_truthy()
        })
        .unwrap_or_default()
    }

    fn step_size(&self) -> Option<f64> {
        self.run(|it| it.call_method0("step_size")?.extract()).unwrap_or_default()
    }

    fn save(&self) -> Result<Vec<u8>> {
        self.run(|it| Ok(it.call_method0("save")?.cast::<PyBytes>()?.as_bytes().into()))
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let state = state.to_vec();
        self.run(move |it| it.call_method1("restore", (PyBytes::new(it.py(), &state),)).map(drop))
    }
}
