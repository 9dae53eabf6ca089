//! A handle on a model.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
};

use evomino::{Board, DenseLayers, ExplainedMove, Move};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::{
    prelude::*,
    types::{PyDict, PyType},
};
use serde::Serialize;

use crate::{
    convert::{plain, raise, rows},
    scorer::Adapter,
    state::Around,
};

type Floats<'py> = Bound<'py, PyArray1<f32>>;

#[pyclass(frozen, module = "evomino._native")]
pub struct Model(pub evomino::Model);

#[pymethods]
impl Model {
    #[new]
    fn from_json(text: &str) -> PyResult<Self> {
        evomino::Model::from_json(text).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn load(source: PathBuf, generation: Option<u64>, set: Vec<String>) -> PyResult<Self> {
        evomino::Model::load_with(source, generation, &set).map(Self).map_err(raise)
    }

    fn with_overrides(&self, set: Vec<String>) -> PyResult<Self> {
        let mut model = self.0.clone();
        if !set.is_empty() {
            model.set(&set).map_err(raise)?;
        }
        Ok(Self(model))
    }

    fn with_weights(&self, weights: PyReadonlyArray1<f32>) -> PyResult<Self> {
        self.0.with_weights(weights.as_array().to_vec()).map(Self).map_err(raise)
    }

    fn with_scorer(&self, adapter: Bound<PyAny>) -> PyResult<Self> {
        self.0.with_scorer(Adapter::of(adapter)?).map(Self).map_err(raise)
    }

    fn check_built_in(&self, work: &str) -> PyResult<()> {
        self.0.check_built_in(work).map_err(raise)
    }

    /// For each kind of shared units: its sites, and its flat matrix, biases and output weights.
    fn shared<'py>(&self, py: Python<'py>) -> Vec<(usize, [Floats<'py>; 3])> {
        let arrays =
            |(sites, parts): (_, [_; 3])| (sites, parts.map(|it| PyArray1::from_vec(py, it)));
        self.0.layers().shared.into_iter().map(arrays).collect()
    }

    /// Each layer's flat matrix and its biases, and the skip path.
    fn layers<'py>(&self, py: Python<'py>) -> (Vec<[Floats<'py>; 2]>, Option<Floats<'py>>) {
        let DenseLayers { layers, skip, .. } = self.0.layers();
        let array = |values| PyArray1::from_vec(py, values);
        let layers = layers.into_iter().map(|(weights, biases)| [weights, biases].map(array));
        (layers.collect(), skip.map(array))
    }

    fn with_layers(
        &self,
        layers: Vec<(Vec<f32>, Vec<f32>)>,
        skip: Option<Vec<f32>>,
    ) -> PyResult<Self> {
        self.0
            .with_layers(&DenseLayers { layers, skip, shared: Vec::new() })
            .map(Self)
            .map_err(raise)
    }

    /// The score of each row of inputs. The rows are end to end.
    fn scores<'py>(
        &self,
        py: Python<'py>,
        inputs: PyReadonlyArray1<f32>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        Ok(PyArray1::from_vec(py, self.0.scores(inputs.as_slice()?).map_err(raise)?))
    }

    /// Seven for each row.
    fn scores_by_preview<'py>(
        &self,
        py: Python<'py>,
        inputs: PyReadonlyArray1<f32>,
    ) -> PyResult<Floats<'py>> {
        Ok(PyArray1::from_vec(py, self.0.scores_by_preview(inputs.as_slice()?).map_err(raise)?))
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn text_for(&self, path: PathBuf) -> PyResult<String> {
        self.0.text_for(&path).map_err(raise)
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn weights<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_slice(py, self.0.weights())
    }

    fn input_count(&self) -> usize {
        self.0.input_count()
    }

    fn input_names(&self) -> Vec<String> {
        self.0.input_names()
    }

    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, self.0.rules())
    }

    fn player<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, self.0.player())
    }

    fn explain<'py>(
        &self,
        py: Python<'py>,
        drawing: &str,
        piece: &str,
        around: Around,
    ) -> PyResult<Explanation<'py>> {
        let explain = || {
            let board = Board::parse(drawing, self.0.rules())?;
            let explanation = self.0.explain_in(&board, piece.parse()?, &around.situation()?)?;
            Ok((evomino::cli::review(&self.0, &explanation, None), explanation))
        };
        let (review, explanation) = py.detach(explain).map_err(raise)?;
        let placements = &explanation.placements;
        let mut features = Vec::new();
        for placement in placements {
            let start = features.len();
            for (feature, values) in &placement.features {
                // A table's values name its active entries, and a column is wanted for every entry.
                if feature.is_table() {
                    let count = feature.input_count(self.0.rules());
                    let entries = &placement.inputs[features.len() - start..][..count];
                    features.extend(entries.iter().copied().map(f64::from));
                } else {
                    features.extend(values);
                }
            }
            features
                .extend(placement.inputs[features.len() - start..].iter().copied().map(f64::from));
        }
        let columns = rows(py, &placements.iter().map(PlacementRow::of).collect::<Vec<_>>())?;
        // Not in the rows, since a table has no cell for an infinite number.
        columns.set_item("score", PyArray1::from_iter(py, placements.iter().map(|it| it.score)))?;
        columns.set_item("value", PyArray1::from_iter(py, placements.iter().map(|it| it.value)))?;
        Ok(Explanation {
            chosen: explanation.chosen,
            pieces: placements.iter().map(|each| explanation.piece(each).to_string()).collect(),
            keys: placements.iter().map(|each| explanation.keys(each)).collect(),
            review,
            placements: columns,
            features: PyArray1::from_vec(py, features),
            cells: placements.iter().map(|each| each.cells.clone()).collect(),
        })
    }

    /// Equal models have equal files, in which 0.0 is not -0.0.
    fn __eq__(&self, other: &Self) -> bool {
        self.0 == other.0 && self.bits().eq(other.bits())
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.0.name(), self.0.player(), self.bits().collect::<Vec<_>>()).hash(&mut hasher);
        hasher.finish()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.to_json(),))
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        Self(self.0.clone())
    }
}

impl Model {
    fn bits(&self) -> impl Iterator<Item = u32> {
        self.0.weights().iter().map(|weight| weight.to_bits())
    }
}

#[derive(IntoPyObject)]
struct Explanation<'py> {
    chosen: usize,
    review: String,
    placements: Bound<'py, PyDict>,
    /// The placements' values, end to end.
    features: Bound<'py, PyArray1<f64>>,
    cells: Vec<Vec<(u8, u8)>>,
    pieces: Vec<String>,
    keys: Vec<Vec<&'static str>>,
}

#[derive(Serialize)]
struct PlacementRow {
    turns: Option<u8>,
    column: Option<u8>,
    spin: bool,
    mini: bool,
    fatal: bool,
    excluded: bool,
}

impl PlacementRow {
    fn of(explained: &ExplainedMove) -> Self {
        let placement = explained.made.placement();
        Self {
            turns: placement.map(|at| at.turns()),
            column: placement.map(|at| at.x()),
            spin: matches!(explained.made, Move::Spin(_) | Move::MiniSpin(_)),
            mini: matches!(explained.made, Move::MiniSpin(_)),
            fatal: explained.fatal,
            excluded: explained.excluded,
        }
    }
}
