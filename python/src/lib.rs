//! `evomino._native`: carries values between Python and `evomino::embed`, and decides nothing.
//! `_native.pyi` has the signatures, and the package's other modules are the API.

mod call;
mod environment;
mod lookup;
mod remote;

use std::ffi::OsString;

use evomino::Error;
use pyo3::{
    exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError},
    prelude::*,
};

/// The exception for an error, with the message that the command line gives.
fn raise(error: Error) -> PyErr {
    match error {
        Error::Input(message) => PyValueError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        other => PyRuntimeError::new_err(other.to_string()),
    }
}

/// Runs a command line, and returns its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    evomino::cli::provide_dask(remote::connect);
    py.detach(|| evomino::cli::main(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        call::Call,
        environment::Environment,
        lookup::{
            blank_model, describe, find_experiment, find_model, input_names, parse_model, reweigh,
            run_folder, signature, study_folder, weights,
        },
        main,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
