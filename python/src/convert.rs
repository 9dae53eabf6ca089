//! The library's errors, settings and tables, as Python values.

use evomino::{Cell, Error, Measurement, Table};
use numpy::{IntoPyArray, PyReadonlyArray2};
use pyo3::{
    IntoPyObjectExt,
    exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError},
    prelude::*,
    types::PyDict,
};
use pythonize::pythonize;
use serde::Serialize;

/// The exception for an error, with the message that the command line gives.
pub fn raise(error: Error) -> PyErr {
    match error {
        Error::Input(message) => PyValueError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        other => PyRuntimeError::new_err(other.to_string()),
    }
}

/// Dicts, lists and numbers, laid out as `value` serializes.
pub fn plain<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize(py, value)?)
}

/// Settings just as their file has them: no unset keys, and a weight as its short decimal.
pub fn stored_settings(
    py: Python<'_>,
    file: evomino::Result<String>,
) -> PyResult<Bound<'_, PyAny>> {
    let settings = file.map_err(raise)?.parse::<toml::Table>();
    plain(py, &settings.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?)
}

/// A measurement's figures, and its games under `table`.
pub fn measurement<'py>(py: Python<'py>, measured: &Measurement) -> PyResult<Bound<'py, PyAny>> {
    let figures = plain(py, measured)?;
    figures.set_item("table", rows(py, measured.games())?)?;
    Ok(figures)
}

/// The rows of a matrix.
pub fn vectors(matrix: &PyReadonlyArray2<f32>) -> Vec<Vec<f32>> {
    matrix.as_array().outer_iter().map(|row| row.to_vec()).collect()
}

/// The columns of some records.
pub fn rows<'py>(py: Python<'py>, rows: &[impl Serialize]) -> PyResult<Bound<'py, PyDict>> {
    columns(py, &Table::of(rows).map_err(raise)?)
}

/// Each column of a table under its heading.
pub fn columns<'py>(py: Python<'py>, table: &Table) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    for (heading, cells) in table.columns() {
        columns.set_item(heading, column(py, cells)?)?;
    }
    Ok(columns)
}

/// An array of the type that pandas would read from the CSV file, or a list if there is none.
/// A missing value is NaN.
fn column<'py>(py: Python<'py>, cells: &[Cell]) -> PyResult<Bound<'py, PyAny>> {
    fn all<T>(cells: &[Cell], value: impl Fn(&Cell) -> Option<T>) -> Option<Vec<T>> {
        cells.iter().map(value).collect()
    }
    let flag = |cell: &Cell| if let Cell::Flag(flag) = *cell { Some(flag) } else { None };
    let count = |cell: &Cell| if let Cell::Count(count) = *cell { Some(count) } else { None };
    let number = |cell: &Cell| match *cell {
        Cell::Missing => Some(f64::NAN),
        Cell::Count(count) => Some(count as f64),
        Cell::Number(number) => Some(number),
        _ => None,
    };
    if let Some(flags) = all(cells, flag) {
        Ok(flags.into_pyarray(py).into_any())
    } else if let Some(counts) = all(cells, |cell| i64::try_from(count(cell)?).ok()) {
        Ok(counts.into_pyarray(py).into_any())
    } else if let Some(seeds) = all(cells, count) {
        Ok(seeds.into_pyarray(py).into_any())
    } else if let Some(numbers) = all(cells, number) {
        Ok(numbers.into_pyarray(py).into_any())
    } else {
        let item = |cell: &Cell| match cell {
            Cell::Missing => f64::NAN.into_bound_py_any(py),
            cell => plain(py, cell),
        };
        cells.iter().map(item).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
    }
}
