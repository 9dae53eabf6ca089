//! A model at play, and the reasons for its moves.

use crate::{
    game::{Game, Key, Move},
    player::{Model, Player},
    scorer::{Graph, Scorer},
};

pub(super) struct Inspector {
    model: Model,
    player: Player,
}

/// One decision.
pub(super) struct Decision {
    /// The move that is played, then the others from best to worst.
    pub moves: Vec<Choice>,
    /// The features of the move that is played, before any scaling.
    pub features: Vec<f32>,
    /// For that move: the scorer's inputs, each hidden layer's outputs, and the score.
    pub activations: Vec<Vec<f32>>,
    /// The weights that this move met.
    pub wiring: Wiring,
}

pub(super) struct Choice {
    pub made: Move,
    pub keys: Vec<Key>,
    pub score: f32,
    /// The score, with lookahead taken in.
    pub value: f32,
    pub fatal: bool,
    /// Whether the value takes in pieces that are not seen yet.
    pub searched: bool,
    pub excluded: bool,
}

impl Inspector {
    pub fn new(model: &Model) -> Self {
        Self { model: model.clone(), player: Player::new(model) }
    }

    /// The move alone, at full speed.
    pub fn choose(&mut self, game: &Game) -> Move {
        self.player.choose_unchecked(game)
    }

    /// The same move, with its reasons.
    pub fn decide(&self, game: &Game) -> Decision {
        let explanation = Player::new(&self.model).explain_position(game.position());
        let ranked = explanation.ranked();
        let moves = ranked.iter().map(|each| Choice {
            made: each.made,
            keys: each.made.keys(game.rules(), game.position()),
            score: each.score,
            value: each.value,
            fatal: each.fatal,
            searched: each.searched,
            excluded: each.excluded,
        });

        // A table is drawn as one input: the count of its active entries, with their mean weights.
        let (mut mixes, mut names, mut features, mut inputs) = (vec![], vec![], vec![], vec![]);
        let layout = self.model.player.layout(&self.model.game);
        for (place, (feature, values)) in layout.places.iter().zip(&ranked[0].features) {
            if feature.is_table() {
                let count = values.len() as f32;
                let share = |&entry: &f64| (place.inputs.start + entry as usize, 1.0 / count);
                mixes.push(values.iter().map(share).collect());
                names.push(feature.name().into());
                features.push(count);
                inputs.push(count);
            } else {
                mixes.extend(place.inputs.clone().map(|input| vec![(input, 1.0)]));
                names.extend(feature.input_names(&self.model.game));
                features.extend(values.iter().map(|&value| value as f32));
                inputs.extend(&ranked[0].inputs[place.inputs.clone()]);
            }
        }
        // So is a unit of a column network: its outputs at all its sites, summed.
        let pooled = self.model.scorer.pooled(&ranked[0].inputs);
        names.extend(self.model.player.shared_unit_names(&self.model.game));
        features.extend(&pooled);
        inputs.extend(pooled);
        let scorer = self.model.scorer.with_inputs(&mixes);
        Decision {
            moves: moves.collect(),
            features,
            activations: [vec![inputs.clone()], scorer.activations(&inputs)].concat(),
            wiring: Wiring::of(&scorer, names, ranked[0].inputs.len()),
        }
    }
}

impl Decision {
    pub fn choice(&self) -> &Choice {
        &self.moves[0]
    }

    pub fn score(&self) -> f32 {
        self.activations[self.activations.len() - 1][0]
    }
}

/// A model's scorer as the screens draw it, with a linear one as a single unit.
pub(super) struct Wiring {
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

pub(super) struct Unit {
    pub weights: Vec<f32>,
    pub bias: Option<f32>,
}

/// A weight at work.
pub(super) struct Link {
    /// The layer that it comes from, with the inputs as 0.
    pub depth: usize,
    pub from: usize,
    pub to: usize,
    pub weight: f32,
    /// The weight times the activation that it carries.
    pub flow: f32,
}

impl Wiring {
    fn of(scorer: &Scorer, input_names: Vec<String>, all_inputs: usize) -> Self {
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

    /// The links into layer `depth`.
    pub fn links(&self, decision: &Decision, depth: usize) -> impl Iterator<Item = Link> {
        self.layers[depth].iter().enumerate().flat_map(move |(to, unit)| {
            let sources = (if self.is_graph { 0 } else { depth }..=depth).flat_map(|depth| {
                decision.activations[depth].iter().enumerate().map(move |source| (depth, source))
            });
            let links =
                unit.weights.iter().zip(sources).map(move |(&weight, (depth, (from, input)))| {
                    Link { depth, from, to, weight, flow: weight * input }
                });
            links.filter(|link| !self.is_graph || self.is_linear() || link.weight != 0.0)
        })
    }
}
