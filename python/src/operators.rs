//! An `evomino._operators.Adapter`, as the engine sees it.

use std::sync::Arc;

use evomino::{Operators, Result};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::caller::Caller;

/// Those operators that the adapter has.
pub fn of(adapter: &Arc<Py<PyAny>>, caller: &Caller) -> Operators {
    let call = |name: &'static str| {
        let has_it = Python::attach(|py| adapter.call_method1(py, "has", (name,))?.is_truthy(py));
        let (adapter, caller) = (adapter.clone(), caller.clone());
        has_it.unwrap_or_default().then_some(
            move |parents: &[&[f64]], seed: u64| -> Result<Vec<f64>> {
                let parents: Vec<Vec<f64>> = parents.iter().map(|parent| parent.to_vec()).collect();
                let adapter = adapter.clone();
                caller.run(move |py| {
                    let arrays: Vec<_> =
                        parents.into_iter().map(|it| PyArray1::from_vec(py, it)).collect();
                    let child = adapter.bind(py).call1((name, arrays, seed))?;
                    Ok(child.extract::<PyReadonlyArray1<f64>>()?.as_array().to_vec())
                })
            },
        )
    };
    let mut operators = Operators::default();
    if let Some(mutate) = call("mutate") {
        operators = operators.mutate(move |child, seed| mutate(&[child], seed));
    }
    if let Some(cross) = call("crossover") {
        operators = operators.crossover(move |parents, seed| cross(&parents, seed));
    }
    operators
}
