//! A handle on a page: a report, a replay, an inspection or a model.

use std::{path::PathBuf, sync::Arc};

use evomino::{Options, Shown};
use pyo3::prelude::*;

use crate::{convert::raise, model::Model, scorer::add_scorers};

#[pyclass(frozen, module = "evomino._native")]
pub struct Page(pub Shown);

#[pymethods]
impl Page {
    #[staticmethod]
    fn of_folders(
        py: Python,
        dirs: Vec<PathBuf>,
        width: Option<&str>,
        scorers: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let scorers = scorers.map(Arc::new);
        py.detach(|| {
            Shown::of_folders(&dirs, width, add_scorers(Options::default(), scorers.as_ref()))
        })
        .map(Self)
        .map_err(raise)
    }

    #[staticmethod]
    fn of_model(model: &Model) -> Self {
        Self(Shown::of_model(&model.0))
    }

    fn figures(&self) -> Vec<&str> {
        self.0.figures()
    }

    fn html(&self) -> PyResult<String> {
        self.0.html().map_err(raise)
    }

    fn excerpt(&self, figures: Vec<String>) -> PyResult<String> {
        self.0.excerpt(&figures).map_err(raise)
    }

    fn save(&self, path: PathBuf, figure: Option<String>, plain: bool) -> PyResult<()> {
        self.0.save(&path, figure, plain).map_err(raise)
    }
}
