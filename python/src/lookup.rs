//! The quick functions. A model is its JSON, and an experiment is its TOML.

use std::path::PathBuf;

use evomino::{Experiment, Model, embed};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::raise;

pub fn model(json: &str) -> PyResult<Model> {
    embed::parse_model(json, &[]).map_err(raise)
}

pub fn experiment(toml: &str) -> PyResult<Experiment> {
    Experiment::from_toml(toml).map_err(raise)
}

fn as_json(model: evomino::Result<Model>) -> PyResult<String> {
    model.map(|model| model.to_json()).map_err(raise)
}

#[pyfunction]
pub fn signature(py: Python) -> PyResult<String> {
    py.detach(embed::signature).map_err(raise)
}

#[pyfunction]
pub fn find_model(source: PathBuf, generation: Option<u64>, set: Vec<String>) -> PyResult<String> {
    as_json(embed::find_model(&source, generation, &set))
}

#[pyfunction]
pub fn parse_model(json: &str, set: Vec<String>) -> PyResult<String> {
    as_json(embed::parse_model(json, &set))
}

#[pyfunction]
pub fn weights<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyArray1<f32>>> {
    Ok(model(json)?.weights().to_vec().into_pyarray(py))
}

#[pyfunction]
pub fn reweigh(json: &str, weights: PyReadonlyArray1<f32>) -> PyResult<String> {
    as_json(embed::reweigh(&model(json)?, weights.as_array().to_vec()))
}

#[pyfunction]
pub fn input_names(json: &str) -> PyResult<Vec<String>> {
    Ok(embed::input_names(&model(json)?))
}

#[pyfunction]
pub fn find_experiment(source: PathBuf, set: Vec<String>) -> PyResult<String> {
    embed::find_experiment(&source, &set).and_then(|found| found.to_toml()).map_err(raise)
}

#[pyfunction]
pub fn blank_model(toml: &str) -> PyResult<String> {
    as_json(embed::blank_model(&experiment(toml)?))
}

#[pyfunction]
pub fn run_folder(toml: &str) -> PyResult<PathBuf> {
    embed::run_folder(&experiment(toml)?).map_err(raise)
}

#[pyfunction]
pub fn study_folder(sources: Vec<PathBuf>, set: Vec<String>) -> PyResult<PathBuf> {
    embed::study_folder(&sources, &set).map_err(raise)
}

#[pyfunction]
pub fn describe(py: Python, dir: PathBuf) -> PyResult<String> {
    py.detach(|| embed::describe(&dir).map(|value| value.to_string())).map_err(raise)
}
