//! An `evomino._optimizer.Adapter`, as the engine sees it.

use std::sync::Arc;

use evomino::{Behaviours, Optimizer, Result};
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::{prelude::*, types::PyBytes};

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

    /// Calls a method with one array.
    fn give<T: numpy::Element + 'static>(
        &self,
        method: &'static str,
        values: Vec<T>,
    ) -> Result<bool> {
        self.run(move |it| it.call_method1(method, (values.into_pyarray(it.py()),))?.is_truthy())
    }
}

impl Optimizer for Adapter {
    fn ask(&mut self, seed: u64) -> Vec<Vec<f32>> {
        let members = self.run(move |it| {
            Ok(vectors(&it.call_method1("ask", (seed,))?.extract::<PyReadonlyArray2<f32>>()?))
        });
        members.unwrap_or_default()
    }

    fn observes(&self) -> bool {
        self.run(|it| it.getattr("observes")?.is_truthy()).unwrap_or_default()
    }

    fn observe(&mut self, behaviours: &[Behaviours]) {
        let behaviours = behaviours.to_vec();
        let _ = self
            .run(move |it| it.call_method1("observe", (rows(it.py(), &behaviours)?,)).map(drop));
    }

    /// The adapter has kept the members, as they were before rounding.
    fn tell(&mut self, _: &[Vec<f32>], fitness: &[f64]) -> Result<()> {
        self.give("tell", fitness.into()).map(drop)
    }

    fn mean(&self) -> Option<Vec<f32>> {
        self.run(|it| {
            Ok(it.call_method0("mean")?.extract::<PyReadonlyArray1<f32>>()?.as_array().to_vec())
        })
        .ok()
    }

    fn start_from(&mut self, weights: &[f32]) -> bool {
        self.give("start_from", weights.into()).unwrap_or_default()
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
