//! Handles on the settings of a run and of a study.

use std::path::PathBuf;

use evomino::StudyBuilder;
use pyo3::{exceptions::PyValueError, prelude::*, types::PyType};
use pythonize::depythonize;

use crate::{
    convert::{raise, stored_settings},
    model::Model,
};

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

    /// The settings of the run in `dir`.
    #[staticmethod]
    fn stored(dir: PathBuf) -> PyResult<Self> {
        evomino::Experiment::stored(dir).map(Self).map_err(raise)
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        stored_settings(py, self.0.to_toml())
    }

    fn weight_count(&self) -> usize {
        self.0.weight_count()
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

#[derive(FromPyObject)]
enum Source<'py> {
    Arm(String, PyRef<'py, Experiment>),
    Path(PathBuf),
}

#[pyclass(frozen, module = "evomino._native")]
pub struct Study(pub evomino::Study);

#[pymethods]
impl Study {
    #[new]
    #[pyo3(signature = (sources, set, sweep, tests = Vec::new()))]
    fn new(
        sources: Vec<Source>,
        set: Vec<String>,
        sweep: Vec<(String, Bound<PyAny>)>,
        tests: Vec<(String, Vec<String>)>,
    ) -> PyResult<Self> {
        let study =
            sources.into_iter().fold(StudyBuilder::default(), |study, source| match source {
                Source::Path(path) => study.source(path),
                Source::Arm(name, experiment) => study.arm(&name, experiment.0.clone()),
            });
        let mut study = set.iter().map(String::as_str).fold(study, StudyBuilder::set);
        for (key, values) in sweep {
            let refuse = |cause: String| PyValueError::new_err(format!("`sweep.{key}`: {cause}"));
            study = match depythonize(&values).map_err(|cause| refuse(cause.to_string()))? {
                toml::Value::Array(values) => study.sweep(&key, values),
                // The library tells labels from nested keys.
                toml::Value::Table(table) => {
                    study.labelled_sweep(&key, table.iter().map(|(label, it)| (&**label, it)))
                }
                _ => return Err(refuse("expected a list or a dict".into())),
            };
        }
        let study = tests.iter().fold(study, |study, (name, changes)| study.test(name, changes));
        study.build().map(Self).map_err(raise)
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        stored_settings(py, self.0.to_toml())
    }

    /// Where it goes unless told otherwise, given any one `source` that it was read from.
    fn default_folder(&self, source: Option<PathBuf>) -> PyResult<PathBuf> {
        self.0.folder_after(source.as_deref()).map_err(raise)
    }
}
