//! Lets a working thread run Python code on the thread that made the call. There Ctrl-C reaches the
//! code, its exception ends the work, and no two runs of a study are in it at once.

use std::sync::mpsc::{self, Receiver, Sender};

use evomino::{Error, JobControl, Result};
use pyo3::prelude::*;

pub type Request = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

#[derive(Clone)]
pub struct Caller {
    requests: Sender<Request>,
    control: JobControl,
}

impl Caller {
    /// The calling thread serves the requests, and drops the receiver at the first that fails.
    pub fn new(control: &JobControl) -> (Self, Receiver<Request>) {
        let (requests, receiver) = mpsc::channel();
        (Self { requests, control: control.clone() }, receiver)
    }

    /// Waits for the result of `code`. If that raises, the job is stopped.
    pub fn run<T: Send + 'static>(
        &self,
        code: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = mpsc::channel();
        let _ = self.requests.send(Box::new(move |py| code(py).map(|it| drop(reply.send(it)))));
        answer.recv().map_err(|_| {
            self.control.stop();
            Error::Interrupted
        })
    }
}
