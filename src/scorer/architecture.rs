//! The shape of a scorer, and where each weight lies in the flat vector.

use std::ops::Range;

use super::{Activation, Shared};

/// A scorer without its weights.
///
/// A network lists its units layer by layer, each unit's input weights and then its bias. A linear
/// path, one weight per input and no bias, comes last: it is all of a linear scorer, and the skip
/// path of a network that has one. A graph lists its units likewise, with a weight for each link.
/// Any [`Shared`] units follow all that, and so do their inputs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Architecture<'a> {
    /// Without those of the shared units.
    pub inputs: usize,
    pub hidden: &'a [usize],
    /// The units of a network's last layer. The plain score is their mean.
    pub outputs: usize,
    pub activation: Activation,
    pub skip: bool,
    /// A [`Topology`](super::Topology) in place of layers, or nothing.
    pub graph: &'a [Vec<usize>],
    pub shared: Shared,
}

/// The weights of one layer of a network.
#[derive(Debug, Clone)]
pub(super) struct LayerShape {
    pub inputs: usize,
    pub weights: Range<usize>,
}

impl LayerShape {
    pub fn units(&self) -> impl Iterator<Item = Range<usize>> {
        self.weights.clone().step_by(self.inputs + 1).map(|start| start..start + self.inputs + 1)
    }
}

impl Architecture<'_> {
    pub fn linear(inputs: usize) -> Self {
        let (activation, shared) = (Activation::Relu, Shared::default());
        Self { inputs, hidden: &[], outputs: 1, activation, skip: false, graph: &[], shared }
    }

    pub fn all_inputs(&self) -> usize {
        self.inputs + self.shared.input_count()
    }

    pub fn has_hidden_units(&self) -> bool {
        !self.hidden.is_empty() || self.graph.len() > 1 || self.shared.unit_count() > 0
    }

    /// The hidden layers and the output layer. A linear scorer has none.
    pub(super) fn layer_shapes(&self) -> Vec<LayerShape> {
        let output = (!self.hidden.is_empty()).then_some(&self.outputs);
        let (mut inputs, mut start) = (self.inputs, 0_usize);
        let layer = |&units: &usize| {
            // Saturating, since sizes are counted before they are checked.
            let end = start.saturating_add(units.saturating_mul(inputs.saturating_add(1)));
            let shape = LayerShape { inputs, weights: start..end };
            (inputs, start) = (units, end);
            shape
        };
        self.hidden.iter().chain(output).map(layer).collect()
    }

    /// The weights of each unit of a graph.
    fn graph_units(&self) -> impl Iterator<Item = Range<usize>> {
        self.graph.iter().scan(0, |end, sources| {
            let start = std::mem::replace(end, *end + sources.len() + 1);
            Some(start..*end)
        })
    }

    pub fn has_linear_path(&self) -> bool {
        self.graph.is_empty() && (self.hidden.is_empty() || self.skip)
    }

    /// The weights of the linear path, which may be none.
    pub(super) fn linear_path(&self) -> Range<usize> {
        let layers = self.layer_shapes().into_iter().map(|layer| layer.weights);
        let start = layers.chain(self.graph_units()).last().map_or(0, |weights| weights.end);
        start..start.saturating_add(if self.has_linear_path() { self.inputs } else { 0 })
    }

    pub fn weight_count(&self) -> usize {
        self.linear_path().end.saturating_add(self.shared.weight_count())
    }

    /// The output weights of the shared units, and then the weights of each.
    pub(super) fn shared_parts(&self) -> (Range<usize>, Vec<Range<usize>>) {
        let start = self.linear_path().end;
        let units = self.shared.units().into_iter().map(|unit| unit.weights);
        let outputs = start..start + self.shared.unit_count();
        (outputs, units.map(|own| start + own.start..start + own.end).collect())
    }

    /// The weights into each hidden unit, with its bias last. Those of a graph are left out.
    pub fn hidden_units(&self) -> Vec<Range<usize>> {
        let mut layers = self.layer_shapes();
        layers.pop();
        layers.iter().flat_map(LayerShape::units).chain(self.shared_parts().1).collect()
    }

    /// The weights of each layer, then those of the linear path, and last those of the shared units.
    /// A graph's units count as layers.
    pub fn layers(&self) -> Vec<Range<usize>> {
        let outputs = self.shared_parts().0;
        let layers = self.layer_shapes().into_iter().map(|layer| layer.weights);
        layers
            .chain(self.graph_units())
            .chain([self.linear_path(), outputs.clone(), outputs.end..self.weight_count()])
            .filter(|weights| !weights.is_empty())
            .collect()
    }

    /// The parts whose lengths can be fixed without ruling out any player: the weights into the
    /// score, and those into each unit whose output grows in step with them.
    pub fn scalable(&self) -> Vec<Range<usize>> {
        let is_plain = self.hidden.len() == 1 && !self.skip && self.shared.unit_count() == 0;
        let layers = self.layer_shapes().into_iter().map(|layer| layer.weights);
        let output = layers.chain(self.graph_units()).last().map_or(0, |weights| weights.start);
        let (units, start) = match self.activation {
            // Such a network grows as a whole.
            Activation::Relu if is_plain => (Vec::new(), 0),
            Activation::Relu | Activation::Identity => (self.hidden_units(), output),
            Activation::Tanh | Activation::Sigmoid => (Vec::new(), output),
        };
        std::iter::once(start..self.shared_parts().0.end).chain(units).collect()
    }

    /// The weights of each unit, then those on the linear path of each group of inputs, and last the
    /// output weights and the own weights of the shared units.
    pub fn groups(&self, input_groups: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
        let mut groups: Vec<_> = self.graph_units().collect();
        groups.extend(self.layer_shapes().iter().flat_map(LayerShape::units));
        if self.has_linear_path() {
            let start = self.linear_path().start;
            groups.extend(input_groups.map(|inputs| start + inputs.start..start + inputs.end));
        }
        let (outputs, units) = self.shared_parts();
        groups.extend(Some(outputs).filter(|it| !it.is_empty()).into_iter().chain(units));
        groups
    }
}
