//! A scorer as units and links, ready to be drawn.

use crate::scorer::{Graph, Scorer};

/// A model's scorer as the screens draw it, with a linear one as a single unit.
pub(crate) struct Wiring {
    pub input_names: Vec<String>,
    /// With every entry of a table counted.
    all_inputs: usize,
    /// The last layer is the one unit that gives the score. A linear scorer has no other.
    pub layers: Vec<Vec<Unit>>,
    /// A network's direct path from the inputs to the score.
    pub skip: Option<Unit>,
    /// A graph's units have a weight for each input and each unit of every earlier layer, which is
    /// zero where there is no link.
    pub is_graph: bool,
}

pub(crate) struct Unit {
    pub weights: Vec<f32>,
    pub bias: Option<f32>,
}

/// A weight at work.
pub(crate) struct Link {
    /// The layer that it comes from, with the inputs as 0.
    pub depth: usize,
    pub from: usize,
    pub to: usize,
    pub weight: f32,
    /// The weight times the activation that it carries.
    pub flow: f32,
}

impl Wiring {
    pub(super) fn of(scorer: &Scorer, input_names: Vec<String>, all_inputs: usize) -> Self {
        if let Some(graph) = scorer.graph() {
            let layers = Self::layers_of(graph);
            return Self { input_names, all_inputs, layers, skip: None, is_graph: true };
        }
        let unit = |weights: &[f32], bias| Unit { weights: weights.to_vec(), bias };
        let layers = scorer
            .layers()
            .into_iter()
            .map(|layer| layer.units().map(|each| unit(each.weights, Some(each.bias))).collect());
        let mut layers: Vec<Vec<_>> = layers.collect();
        let linear = scorer.linear_path();
        let mut skip = (!linear.is_empty()).then(|| unit(linear, None));
        if layers.is_empty() {
            layers.push(skip.take().into_iter().collect());
        }
        Self { input_names, all_inputs, layers, skip, is_graph: false }
    }

    fn layers_of(graph: &Graph) -> Vec<Vec<Unit>> {
        let (nodes, mut earlier): (Vec<_>, Vec<_>) =
            (graph.nodes().collect(), (0..graph.inputs).collect());
        let layer = |column: Vec<usize>| {
            let unit = |&number: &usize| {
                let node = nodes[number - graph.inputs];
                let weight = |from| {
                    node.sources.iter().position(|it| it == from).map_or(0.0, |it| node.weights[it])
                };
                Unit { weights: earlier.iter().map(weight).collect(), bias: Some(node.bias) }
            };
            let units = column.iter().map(unit).collect();
            earlier.extend(column);
            units
        };
        graph.columns().into_iter().map(layer).collect()
    }

    pub fn is_linear(&self) -> bool {
        self.layers.len() == 1
    }

    /// Such as `5-4-1`.
    pub fn shape(&self) -> String {
        let layers: String = self.layers.iter().map(|units| format!("-{}", units.len())).collect();
        let skip = if self.skip.is_some() { " + skip" } else { "" };
        format!("{}{layers}{skip}", self.all_inputs)
    }

    /// The links into layer `depth`, under the `activations` of every layer from the inputs on.
    pub(super) fn links(
        &self,
        activations: &[Vec<f32>],
        depth: usize,
    ) -> impl Iterator<Item = Link> {
        self.layers[depth].iter().enumerate().flat_map(move |(to, unit)| {
            let sources = (if self.is_graph { 0 } else { depth }..=depth).flat_map(|depth| {
                activations[depth].iter().enumerate().map(move |source| (depth, source))
            });
            let links =
                unit.weights.iter().zip(sources).map(move |(&weight, (depth, (from, input)))| {
                    Link { depth, from, to, weight, flow: weight * input }
                });
            links.filter(|link| !self.is_graph || self.is_linear() || link.weight != 0.0)
        })
    }
}
