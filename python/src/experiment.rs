//! Handles on the settings of a run and of a study.

use std::path::PathBuf;

use evomino::StudyBuilder;
use pyo3::{exceptions::PyValueError, prelude::*, types::PyType};
use pythonize::depythonize;

use crate::{convert::raise, model::Model};

#[pyclass(frozen, module = "evomino._native")]
pub struct Experiment(pub evomino::Experiment);

#[pymethods]
impl Experiment {
    #[new]
    fn from_toml(text: &str) -> PyResult<Self> {
        evomino::Experiment::from_toml(text).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn load(source: PathBuf, set: Vec<String>) -> PyResult<Self> {
        evomino::Experiment::load_with(source, &set).map(Self).map_err(raise)
    }

    /// The experiment's player, with every weight zero.
    fn blank_model(&self) -> PyResult<Model> {
        self.0.model(vec![0.0; self.0.weight_count()]).map(Model).map_err(raise)
    }

    fn default_folder(&self) -> PyResult<PathBuf> {
        self.0.default_folder().map_err(raise)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (String,))> {
        Ok((py.get_type::<Self>(), (self.0.to_toml().map_err(raise)?,)))
    }
}

#[pyclass(frozen, module = "evomino._native")]
pub struct Study(pub evomino::Study);

#[pymethods]
impl Study {
    #[new]
    fn new(
        sources: Vec<PathBuf>,
        set: Vec<String>,
        sweep: Vec<(String, Bound<PyAny>)>,
    ) -> PyResult<Self> {
        let study = sources.iter().fold(StudyBuilder::default(), StudyBuilder::source);
        let mut study = set.iter().map(String::as_str).fold(study, StudyBuilder::set);
        for (key, values) in sweep {
            let values: Vec<toml::Value> = depythonize(&values)
                .map_err(|cause| PyValueError::new_err(format!("`sweep.{key}`: {cause}")))?;
            study = study.sweep(&key, values);
        }
        study.build().map(Self).map_err(raise)
    }

    fn default_folder(&self) -> PyResult<PathBuf> {
        self.0.default_folder().map_err(raise)
    }
}
