//! `evomino._native`: handles on the library's values, and arrays of their numbers. It decides
//! nothing. `_native.pyi` has the signatures, and the package's other modules are the API.

mod call;
mod caller;
mod convert;
mod environment;
mod experiment;
mod folders;
mod games;
mod hooks;
mod model;
mod observer;
mod operators;
mod optimizer;
mod page;
mod remote;
mod scorer;
mod state;
mod status;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs a command line, and returns its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    evomino::cli::provide_dask(remote::connect);
    py.detach(|| evomino::cli::main(arguments))
}

/// What a driver and its workers must agree on.
#[pyfunction]
fn signature(py: Python) -> PyResult<String> {
    py.detach(evomino::signature).map_err(convert::raise)
}

#[pyfunction]
fn cap_of_run(source: std::path::PathBuf) -> Option<u64> {
    evomino::cap_of_run(&source)
}

#[pyfunction]
fn changed_files(folder: std::path::PathBuf) -> Vec<String> {
    evomino::changed_files(folder)
}

#[pyfunction]
fn check_export(path: std::path::PathBuf) -> PyResult<()> {
    evomino::check_export(&path).map_err(convert::raise)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        call::Call,
        cap_of_run, changed_files, check_export,
        environment::Environment,
        experiment::{Experiment, Study},
        folders::{is_study, list_runs, read_run, read_study},
        games::Games,
        hooks::Hooks,
        main,
        model::Model,
        page::Page,
        signature,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
