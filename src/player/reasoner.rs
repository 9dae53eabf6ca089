//! Sharing out the gap between two moves among the features that cause it.

use std::ops::Range;

use super::{
    ExplainedMove, Explanation, Model, Output, Player, PlayerSettings,
    reasons::{Reason, Reasons, Rival},
};
use crate::{
    features::SITES,
    game::{Piece, Position},
};

/// Finds the [`Reasons`] of a model's moves.
pub(crate) struct Reasoner {
    model: Model,
    /// The same player without its search or its beam, which values a move by two pieces at most.
    in_sight: Player,
    groups: Vec<InputGroup>,
}

/// The inputs of one feature, or of one kind of shared units.
struct InputGroup {
    name: String,
    inputs: Range<usize>,
    is_one_number: bool,
}

impl Model {
    /// The same player without a search past the queue, and with at most this `lookahead` and `beam`.
    pub(crate) fn without_search(&self, lookahead: u8, beam: u8) -> Self {
        let own = self.player();
        let (lookahead, beam) = (own.lookahead.min(lookahead), own.beam.min(beam));
        let player = PlayerSettings { search: 0, lookahead, beam, ..own.clone() };
        Self::new(*self.rules(), player, self.weights().into()).expect("no setting needs a search")
    }
}

impl Reasoner {
    pub fn new(model: &Model) -> Self {
        let (rules, shape) = (model.rules(), model.strategy.architecture(model.rules()));
        let features = model.strategy.layout(rules).places.into_iter().map(|place| InputGroup {
            name: place.feature.name().into(),
            is_one_number: place.feature.list_length(rules).is_none(),
            inputs: place.inputs,
        });
        let (mut groups, mut end) = (features.collect::<Vec<_>>(), shape.inputs);
        for (kind, (name, _)) in shape.shared.0.iter().zip(SITES).filter(|(kind, _)| kind.units > 0)
        {
            let inputs = end..end + kind.sites * (kind.inputs + 1);
            end = inputs.end;
            groups.push(InputGroup { name: format!("{name} units"), inputs, is_one_number: false });
        }
        let in_sight = Player::new(&model.without_search(1, model.player().beam));
        Self { model: model.clone(), in_sight, groups }
    }

    /// Sets some `moves` of an explanation against the first of them, which is the one that is played.
    pub fn compare(&mut self, explanation: &Explanation, moves: &[&ExplainedMove]) -> Reasons {
        let (position, played) = (&explanation.position, moves[0]);
        let in_sight = match played.searched {
            true => &self.in_sight.explain_position(position),
            false => explanation,
        };
        let value_in_sight = |of: &ExplainedMove| {
            let same = in_sight.placements.iter().find(|other| other.made == of.made);
            same.map_or(of.value, |same| same.value)
        };
        let gap_in_sight = |rival: &ExplainedMove| value_in_sight(rival) - value_in_sight(played);
        let gap = |rival: &ExplainedMove| match rival.searched {
            true => rival.value - played.value,
            false => gap_in_sight(rival),
        };

        let lines: Vec<_> = moves.iter().map(|first| self.scored_line(position, first)).collect();
        let mut rows = self.features(position, &lines);
        if self.model.strategy.meaning.is_priced() {
            let rest = moves.iter().enumerate().map(|(column, rival)| {
                gap_in_sight(rival) - rows.iter().map(|row| row.effects[column]).sum::<f32>()
            });
            let price = if self.model.player().output == Output::Attack {
                "attack"
            } else {
                "lines and points"
            };
            rows.push(Reason::of_effects(price, rest.collect()));
        }
        if played.searched {
            let later = moves.iter().map(|rival| gap(rival) - gap_in_sight(rival));
            let pieces =
                if self.model.player().search > 0 { "unseen pieces" } else { "later pieces" };
            rows.push(Reason::of_effects(pieces, later.collect()));
        }
        let rivals = moves.iter().map(|rival| Rival::new(&self.model, rival, played, gap(rival)));
        Reasons { rivals: rivals.collect(), rows }
    }

    /// The placements whose scores make up the value of `first`, by the pieces in sight: itself, the
    /// next piece's best one after it, or both.
    fn scored_line(&mut self, position: &Position, first: &ExplainedMove) -> Vec<ExplainedMove> {
        let settings = self.model.player();
        if settings.lookahead == 0
            || position.queue.len() <= position.spare_previews(&self.model.rules().parts())
        {
            return vec![first.clone()];
        }
        // Nothing follows a fatal move, so its own score stands in for the second.
        let second = match first.fatal {
            true => first.clone(),
            false => self.in_sight.best_reply(position, first.made),
        };
        if self.model.strategy.meaning.sums_scores() {
            vec![first.clone(), second]
        } else {
            vec![second]
        }
    }

    /// A reason for each group of inputs, with a column for each of the `lines`.
    fn features(&self, position: &Position, lines: &[Vec<ExplainedMove>]) -> Vec<Reason> {
        let mut rows: Vec<Reason> = (self.groups.iter())
            .map(|group| Reason::of_effects(&group.name, vec![0.0; lines.len()]))
            .collect();
        let previews = position.next_pieces(&self.model.rules().parts());
        let scores = |inputs: &[f32]| self.scores(inputs, &previews);
        for (column, line) in lines.iter().enumerate() {
            for (placement, played) in line.iter().zip(&lines[0]) {
                let effects = self.effects(&played.inputs, &placement.inputs, scores);
                for (index, row) in rows.iter_mut().enumerate() {
                    row.effects[column] += effects[index];
                    if self.groups[index].is_one_number {
                        row.values[column].extend(&placement.features[index].1);
                    }
                }
            }
        }
        rows
    }

    /// What each group adds to the score, as the groups change one by one `from` some inputs `to`
    /// others. In a network that depends on the order, so this is the mean over the groups' own order
    /// and its reverse. Either way, the effects add up to the whole change.
    fn effects(&self, from: &[f32], to: &[f32], scores: impl Fn(&[f32]) -> Vec<f32>) -> Vec<f32> {
        let differs = |(_, group): &(usize, &InputGroup)| {
            from[group.inputs.clone()] != to[group.inputs.clone()]
        };
        let forwards: Vec<_> = self.groups.iter().enumerate().filter(differs).collect();
        let orders = [forwards.clone(), forwards.into_iter().rev().collect()];
        // Every step is scored in one call, which is dear if the scorer is the caller's.
        let mut steps = Vec::new();
        for order in &orders {
            let mut inputs = from.to_vec();
            steps.extend(&inputs);
            for (_, group) in order {
                inputs[group.inputs.clone()].copy_from_slice(&to[group.inputs.clone()]);
                steps.extend(&inputs);
            }
        }
        let (scores, mut effects) = (scores(&steps), vec![0.0; self.groups.len()]);
        for (order, scores) in orders.iter().zip(scores.chunks(scores.len() / 2)) {
            for (&(index, _), step) in order.iter().zip(scores.windows(2)) {
                effects[index] += (step[1] - step[0]) / 2.0;
            }
        }
        effects
    }

    /// The scorer's part of a move's score, for each row of `inputs`. The `previews` count if it has
    /// an output for each.
    fn scores(&self, inputs: &[f32], previews: &[(Piece, f32)]) -> Vec<f32> {
        let as_score = |output: f32| self.model.strategy.meaning.of_one_board(output);
        if !self.model.player().preview {
            return self.model.unchecked_scores(inputs).into_iter().map(as_score).collect();
        }
        let expected = |outputs: &[f32]| {
            previews.iter().map(|&(next, chance)| chance * as_score(outputs[next as usize])).sum()
        };
        self.model.scorer.all_outputs(inputs).chunks(Piece::ALL.len()).map(expected).collect()
    }
}

#[cfg(test)]
mod tests;
