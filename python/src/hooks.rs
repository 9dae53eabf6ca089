//! The user's own code in a run or a study.

use std::sync::Arc;

use evomino::{GenerationRow, Options, Trial};
use pyo3::prelude::*;

use crate::{caller::Caller, convert::plain, operators, optimizer::Adapter};

#[pyclass(frozen, from_py_object, module = "evomino._native")]
#[derive(Clone, Default)]
pub struct Hooks {
    /// The adapter of a run's optimizer.
    optimizer: Option<Arc<Py<PyAny>>>,
    /// The adapter of a run's operators.
    operators: Option<Arc<Py<PyAny>>>,
    /// Makes either for a run of a study, given its arm's name, its number of weights and its table
    /// `[evolution.custom]`.
    optimizers: Option<Arc<Py<PyAny>>>,
    /// Is given each generation's row, and in a study its arm's name and its seed.
    callback: Option<Arc<Py<PyAny>>>,
}

#[pymethods]
impl Hooks {
    #[new]
    fn new(
        optimizer: Option<Py<PyAny>>,
        operators: Option<Py<PyAny>>,
        optimizers: Option<Py<PyAny>>,
        callback: Option<Py<PyAny>>,
    ) -> Self {
        let [optimizer, operators, optimizers, callback] =
            [optimizer, operators, optimizers, callback].map(|it| it.map(Arc::new));
        Self { optimizer, operators, optimizers, callback }
    }
}

impl Hooks {
    pub fn add_optimizers<'a>(&self, mut options: Options<'a>, caller: &'a Caller) -> Options<'a> {
        let adapter = |object| Box::new(Adapter { object, caller: caller.clone() });
        if let Some(object) = self.optimizer.clone() {
            options = options.optimizer(adapter(object));
        }
        if let Some(object) = &self.operators {
            options = options.operators(operators::of(object, caller));
        }
        let Some(make) = self.optimizers.clone() else { return options };
        let make = move |trial: &Trial| {
            let (arm, experiment) = (trial.arm_name().to_owned(), trial.experiment());
            let (count, settings) =
                (experiment.weight_count(), experiment.custom_settings().clone());
            let make = make.clone();
            caller.run(move |py| make.call1(py, (arm, count, plain(py, &settings)?))).map(Arc::new)
        };
        let make_again = make.clone();
        options
            .optimizer_factory(move |trial| Ok(adapter(make(trial)?)))
            .operator_factory(move |trial| Ok(operators::of(&make_again(trial)?, caller)))
    }

    pub fn call_back(&self, caller: &Caller, row: &GenerationRow, trial: Option<&Trial>) {
        let Some(callback) = self.callback.clone() else { return };
        let run = trial.map(|trial| (trial.arm_name().to_owned(), trial.experiment().seed()));
        let row = row.clone();
        // An exception has stopped the job already.
        let _ = caller.run(move |py| callback.call1(py, (plain(py, &row)?, run)).map(drop));
    }
}
