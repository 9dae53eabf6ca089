//! A game to step through.

use evomino::embed;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::{lookup, raise};

#[pyclass(module = "evomino._native")]
pub struct Environment(embed::Environment);

#[pymethods]
impl Environment {
    #[new]
    fn new(model: &str, seed: u64) -> PyResult<Self> {
        embed::Environment::new(lookup::model(model)?, seed).map(Self).map_err(raise)
    }

    fn step(&mut self, index: i64) -> PyResult<u64> {
        self.0.step(index).map_err(raise)
    }

    fn features<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        self.0.features().into_pyarray(py)
    }

    fn fatal<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        self.0.fatal().into_pyarray(py)
    }

    fn board(&self) -> Vec<Vec<bool>> {
        self.0.board()
    }

    fn queue(&self) -> (String, String) {
        self.0.queue()
    }

    fn tally(&self) -> (u64, u64, u64) {
        self.0.tally()
    }
}
