//! Carrying a model's weights over to a wider player.

use super::{Model, PlayerSettings};
use crate::{game::Rules, scorer::Destination};

impl Model {
    /// Weights with which `player` scores as this model does. It may have more features, scale them
    /// differently, or add a network beside this model's linear path; new weights are zero.
    pub(crate) fn weights_for(
        &self,
        rules: &Rules,
        player: &PlayerSettings,
    ) -> Result<Vec<f32>, String> {
        if self.player.scorer.is_some() || player.scorer.is_some() {
            return self.own_weights_for(player);
        }
        let strategy = player.strategy();
        let (from, to) = (self.scorer.architecture(), strategy.architecture(rules));
        if let ([sources], []) = (from.graph, to.graph) {
            // A graph of one unit is a linear scorer, whose bias changes no move.
            let mut weights = vec![0.0; from.inputs];
            sources
                .iter()
                .zip(self.weights())
                .for_each(|(&input, &weight)| weights[input] = weight);
            let linear = PlayerSettings { graph: Vec::new(), ..self.player().clone() };
            let linear =
                Self::new(self.game, linear, weights).map_err(|error| error.to_string())?;
            return linear.weights_for(rules, player);
        }
        if !from.graph.is_empty() || !to.graph.is_empty() {
            let (own, other) = (self.player(), player);
            let fits = (&own.graph, &own.features, own.inputs, own.activation, from.inputs)
                == (&other.graph, &other.features, other.inputs, other.activation, to.inputs);
            let problem = "a graph carries over only to the same `player.graph`, `features`, `inputs` and \
                           `activation`, under an optimizer of weights; NEAT starts from a linear player only";
            return if fits { Ok(self.weights().into()) } else { Err(problem.into()) };
        }
        if !from.hidden.is_empty() && (from.hidden, from.activation) != (to.hidden, to.activation) {
            let (hidden, activation) =
                (from.hidden, format!("{:?}", from.activation).to_lowercase());
            return Err(format!(
                "its network needs `player.hidden` = {hidden:?} with {activation}"
            ));
        }
        if from.outputs != to.outputs {
            return Err(format!("it needs `player.preview` = {}", self.player.preview));
        }
        let mut kinds = from.shared.0.iter().zip(to.shared.0);
        let is_kept =
            from.activation == to.activation && kinds.all(|(own, new)| own.units <= new.units);
        if self.player.has_shared_units() && !is_kept {
            return Err(
                "it needs its own `player.activation`, and at least its column and row units"
                    .into(),
            );
        }
        if from.has_linear_path() && !to.has_linear_path() {
            return Err(
                "its linear weights need `player.hidden` = [] or `player.skip` = true".into()
            );
        }

        let (mut destinations, layout) = (Vec::new(), strategy.layout(rules));
        for &feature in &self.player.features {
            let name = feature.name();
            let place = layout.places.iter().find(|place| place.feature == feature);
            let missing = || format!("it uses `{name}`, which `player.features` lacks");
            let inputs = place.ok_or_else(missing)?.inputs.clone();
            if inputs.len() != feature.input_count(&self.game) {
                let Rules { width, height, .. } = self.game;
                let size = if width == rules.width {
                    format!("{height} high")
                } else {
                    format!("{width} wide")
                };
                return Err(format!("its `{name}` is for a board {size}"));
            }
            if self.player.formula_text(feature) != player.formula_text(feature) {
                return Err(format!("its `{name}` has another formula"));
            }
            let factor = strategy.scale(feature) / self.strategy.scale(feature);
            let shift =
                factor * strategy.offset(feature, rules) - self.strategy.offset(feature, rules);
            destinations.extend(inputs.map(|input| Destination { input, factor, shift }));
        }
        Ok(self.scorer.carried_into(to, &destinations))
    }
}
