//! What each feature has to do with the gap between the move that is played and others.

use super::{ExplainedMove, Model, Output};
use crate::features::SITES;

/// What one feature, or one kind of shared units, makes of some moves.
pub(crate) struct Reason {
    pub name: String,
    /// In each move, if the feature is one number.
    pub values: Vec<Option<f64>>,
    /// For each move, its score less the one that it would have with the first move's value of this
    /// feature. In a network, the effects of all features add up to the gap only roughly.
    pub effects: Vec<f32>,
}

impl Model {
    /// One for each feature and kind of shared units, and one for what lookahead and search add.
    pub(crate) fn reasons(&self, moves: &[&ExplainedMove]) -> Vec<Reason> {
        let (shape, first) = (self.scorer.architecture(), moves[0]);
        let places = self.player.layout(&self.game).places.into_iter();
        let mut parts: Vec<_> =
            places.map(|it| (it.feature.name().to_owned(), it.inputs)).collect();
        let mut end = shape.inputs;
        for (kind, (name, _)) in shape.shared.0.iter().zip(SITES).filter(|it| it.0.units > 0) {
            let start = end;
            end += kind.sites * (kind.inputs + 1);
            parts.push((format!("{name} units"), start..end));
        }

        let gives_costs = self.player.output == Output::LostPoints;
        let score = |inputs: &[f32]| match self.scorer.scores(inputs)[0] {
            output if gives_costs => -libm::expf(-output),
            output => output,
        };
        let scores: Vec<f32> = moves.iter().map(|it| score(&it.inputs)).collect();
        let mut reasons = Vec::new();
        for (index, (name, part)) in parts.into_iter().enumerate() {
            let effect = |(it, own): (&&ExplainedMove, &f32)| {
                let mut inputs = it.inputs.clone();
                inputs[part.clone()].copy_from_slice(&first.inputs[part.clone()]);
                if inputs == it.inputs { 0.0 } else { own - score(&inputs) }
            };
            let value = |it: &&ExplainedMove| match it.features.get(index) {
                Some((feature, values)) if feature.list_length(&self.game).is_none() => {
                    Some(values[0])
                }
                _ => None,
            };
            let effects = moves.iter().zip(&scores).map(effect).collect();
            reasons.push(Reason { name, values: moves.iter().map(value).collect(), effects });
        }
        if gives_costs || self.player.preview {
            let rest =
                |(it, own): (&&ExplainedMove, &f32)| (it.score - first.score) - (own - scores[0]);
            let (values, effects) =
                (vec![None; moves.len()], moves.iter().zip(&scores).map(rest).collect());
            reasons.push(Reason { name: "points and preview".into(), values, effects });
        }
        if moves.iter().any(|it| it.value != it.score) {
            let later = |it: &&ExplainedMove| (it.value - first.value) - (it.score - first.score);
            let (values, effects) = (vec![None; moves.len()], moves.iter().map(later).collect());
            reasons.push(Reason { name: "later pieces".into(), values, effects });
        }
        reasons
    }
}

impl Reason {
    /// The largest size of its effects.
    pub fn weight(&self) -> f32 {
        self.effects.iter().fold(0.0, |largest, effect| effect.abs().max(largest))
    }

    /// Its name, and for each move its value and any effect, such as `3 (-1.2)`.
    pub fn cells(&self) -> Vec<String> {
        let cell = |(value, &effect): (&Option<f64>, &f32)| {
            let (value, sign) =
                (value.map(brief).unwrap_or_default(), if effect > 0.0 { "+" } else { "" });
            if effect == 0.0 {
                value
            } else {
                format!("{value} ({sign}{})", brief(effect.into())).trim().into()
            }
        };
        [self.name.clone()]
            .into_iter()
            .chain(self.values.iter().zip(&self.effects).map(cell))
            .collect()
    }

    /// A row like [`Self::cells`] for the moves' values.
    pub fn values_of(moves: &[&ExplainedMove]) -> Vec<String> {
        let cell = |it: &&ExplainedMove| match it.value - moves[0].value {
            _ if it.fatal => "fatal".into(),
            _ if it.excluded => "excluded".into(),
            // Its value is of another depth, and cannot be set against the first one.
            _ if moves[0].searched && !it.searched => "not searched".into(),
            0.0 => brief(it.value.into()),
            gap => format!("{} ({})", brief(it.value.into()), brief(gap.into())),
        };
        ["value".into()].into_iter().chain(moves.iter().map(cell)).collect()
    }
}

/// Three significant digits, without zeros at the end.
fn brief(number: f64) -> String {
    let scientific = format!("{number:.2e}");
    let is_plain = number == 0.0 || (1e-4..1e7).contains(&number.abs());
    scientific.parse::<f64>().ok().filter(|_| is_plain).map_or(scientific, |it| it.to_string())
}

#[cfg(test)]
mod tests {
    use crate::{
        game::{Board, Piece},
        player::Model,
    };

    #[test]
    fn the_effects_of_a_linear_player_add_up_to_the_gap() {
        let model = Model::builtin("lee").unwrap();
        let board = Board::parse("##.####...\n#########.", model.rules()).unwrap();
        let explanation = model.explain(&board, Piece::S, Some(Piece::I)).unwrap();
        let moves = explanation.ranked();
        let reasons = model.reasons(&moves);
        assert_eq!(reasons.last().unwrap().name, "later pieces");
        for (index, explained) in moves.iter().enumerate() {
            let total: f32 = reasons.iter().map(|reason| reason.effects[index]).sum();
            assert!((total - (explained.value - moves[0].value)).abs() < 1e-4);
        }
        let holes = &reasons[2];
        let extra = holes.values[moves.len() - 1].unwrap() - holes.values[0].unwrap();
        assert!(extra > 0.0);
        assert!((holes.effects[moves.len() - 1] - extra as f32 * model.weights()[2]).abs() < 1e-4);
    }
}
