//! An `evomino._scorer.Adapter`, as the engine sees it.

use std::sync::Arc;

use evomino::{Error, Options, OwnScorer, Result, ScorerBatch, ScorerSettings};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;
use pythonize::depythonize;

use crate::convert::plain;

/// It is called on the thread that plays, since a call for each move cannot afford to change threads.
/// The adapter keeps any exception, to be raised again once the work has ended.
pub struct Adapter {
    object: Py<PyAny>,
    settings: ScorerSettings,
}

impl Adapter {
    pub fn of(object: Bound<PyAny>) -> PyResult<Arc<dyn OwnScorer>> {
        let settings = depythonize(&object.getattr("description")?)?;
        Ok(Arc::new(Self { object: object.unbind(), settings }))
    }
}

/// Has `make`, which is an `evomino._scorers.Scorers`, supply each scorer that the work needs.
pub fn add_scorers<'a>(options: Options<'a>, make: Option<&Arc<Py<PyAny>>>) -> Options<'a> {
    let Some(make) = make.cloned() else { return options };
    options.scorer_factory(move |wanted| {
        Python::attach(|py| Adapter::of(make.bind(py).call1((plain(py, wanted)?,))?))
            .map_err(failure)
    })
}

fn failure(cause: PyErr) -> Error {
    Error::Failed(cause.to_string())
}

impl OwnScorer for Adapter {
    fn settings(&self) -> ScorerSettings {
        self.settings.clone()
    }

    fn score(&self, batch: ScorerBatch, scores: &mut [f32]) -> Result<()> {
        let ScorerBatch { members, rows, weights, inputs, .. } = batch;
        let call = |py: Python| {
            let shapes =
                ([members, weights.len() / members], [members, rows, inputs.len() / scores.len()]);
            let weights = PyArray1::from_slice(py, weights).reshape(shapes.0)?;
            let inputs = PyArray1::from_slice(py, inputs).reshape(shapes.1)?;
            let given = self.object.bind(py).call1((weights, inputs))?;
            scores.copy_from_slice(given.extract::<PyReadonlyArray2<f32>>()?.as_slice()?);
            Ok(())
        };
        Python::attach(call).map_err(failure)
    }

    /// Python would otherwise make and drop its record of this thread at every call.
    fn host(&self, work: &mut (dyn FnMut() + Send)) {
        Python::attach(|py| py.detach(work));
    }
}
