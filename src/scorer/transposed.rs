//! A scorer's weights by input instead of by unit.
//!
//! An active input then adds one row to a layer, as in a chess engine's NNUE, and an idle one costs
//! nothing. Tables are scored in this form, and gradients are applied to it.

use super::{Activation, Architecture, Graph, Matrix, Quantised, ROW_UNITS, Row, Scorer, Shared};

/// The linear path has the same places as a [`Matrix`].
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Transposed {
    pub activation: Activation,
    /// The hidden layers and the output layer. A linear scorer has none.
    pub layers: Vec<Matrix>,
    /// Empty without a linear path. Its bias is zero in a [`Scorer`], since it changes no move.
    pub linear: Vec<f32>,
    /// A graph has no rows, and stays as it is. It is never learned.
    pub graph: Option<Graph>,
    /// The shared units' weights stay in their order too.
    pub shared: (Shared, Vec<f32>),
    /// The first layer again, for a scorer that adds it up in whole numbers.
    pub quantised: Option<Quantised>,
}

impl Transposed {
    pub fn of(scorer: &Scorer) -> Self {
        let Architecture { activation, shared, .. } = scorer.architecture();
        let linear = match scorer.architecture().has_linear_path() {
            true => [&[0.0], scorer.linear_path(), &[0.0]].concat(),
            false => Vec::new(),
        };
        let layers = scorer.layers().into_iter().map(Matrix::of).collect();
        let shared = (shared, scorer.shared_weights().into());
        Self { activation, layers, linear, graph: scorer.graph().cloned(), shared, quantised: None }
    }

    /// The weights in a [`Scorer`]'s order, without the linear path's bias.
    pub fn to_flat(&self) -> Vec<f32> {
        let mut flat = Vec::new();
        for layer in &self.layers {
            for unit in 0..layer.units {
                flat.extend((1..=layer.bias()).map(|place| layer.weight(place, unit)));
            }
        }
        flat.extend(self.linear.iter().skip(1).take(self.linear.len().saturating_sub(2)));
        flat.extend(&self.shared.1);
        flat
    }

    /// Takes the weights of a scorer of the same shape, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        for (ours, theirs) in self.layers.iter_mut().zip(&other.layers) {
            ours.planes.clone_from(&theirs.planes);
        }
        self.linear.clone_from(&other.linear);
        self.shared.1.clone_from(&other.shared.1);
    }

    /// Reads every row into this core's cache. Weights that a distant core has just written arrive
    /// sooner in order than as the tables ask for them.
    pub fn prefetch(&self) {
        let floats = &self.layers[usize::from(self.quantised.is_some())..];
        let rows = floats.iter().flat_map(|layer| &layer.planes).flatten();
        std::hint::black_box(rows.fold(0, |bits, row| bits ^ row.0[0].to_bits()));
    }

    /// The same shape, with `value` in every place.
    pub fn filled_with(&self, value: f32) -> Self {
        let mut filled = self.clone();
        let planes = filled.layers.iter_mut().flat_map(|layer| &mut layer.planes);
        planes.for_each(|plane| plane.fill(Row([value; ROW_UNITS])));
        filled.linear.fill(value);
        filled.shared.1.fill(value);
        filled
    }
}
