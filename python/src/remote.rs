//! An `evomino._workers.Workers`, as the engine sees it.

use std::sync::Arc;

use evomino::{Error, Remote, Result, Ticket};
use pyo3::{exceptions::PyValueError, prelude::*};

pub struct Workers(pub Py<PyAny>);

/// What `--dask ADDRESS` does.
pub fn connect(address: &str) -> Result<Arc<dyn Remote>> {
    Python::attach(|py| {
        let module = py.import("evomino._workers");
        match module.and_then(|module| module.call_method1("connect", (address,))) {
            Ok(workers) => Ok(Arc::new(Workers(workers.unbind())) as Arc<dyn Remote>),
            Err(cause) => {
                let message = format!("--dask: {}", cause.value(py));
                let is_input = cause.is_instance_of::<PyValueError>(py);
                Err(if is_input { Error::Input(message) } else { Error::Failed(message) })
            }
        }
    })
}

impl Remote for Workers {
    fn slots(&self) -> usize {
        Python::attach(|py| self.0.call_method0(py, "slots")?.extract(py)).unwrap_or(1)
    }

    fn submit(&self, task: Vec<u8>, reply: evomino::Reply) -> Result<Ticket> {
        Python::attach(|py| match self.0.call_method1(py, "submit", (task, Reply(reply))) {
            Ok(withdraw) => Ok(Box::new(Withdrawal(withdraw)) as Ticket),
            Err(cause) => Err(Error::Failed(format!("cannot submit a task: {cause}"))),
        })
    }
}

#[pyclass(frozen, module = "evomino._native")]
struct Reply(evomino::Reply);

#[pymethods]
impl Reply {
    fn answer(&self, answer: &[u8]) {
        self.0(Ok(answer.into()));
    }

    fn fail(&self, reason: String) {
        self.0(Err(Error::Failed(reason)));
    }
}

/// Calls a function when it is dropped.
struct Withdrawal(Py<PyAny>);

impl Drop for Withdrawal {
    fn drop(&mut self) {
        // A task that cannot be withdrawn only wastes a worker's time.
        Python::attach(|py| drop(self.0.call0(py)));
    }
}
