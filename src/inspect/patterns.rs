//! The entries of each table that a scorer likes most and least.

use serde::Serialize;

use super::sample::{Inputs, Sample};
use crate::{
    features::{Place, Sketch},
    measure::stats,
    player::Model,
};

/// How many are shown at each end.
pub(super) const SHOWN: usize = 5;
/// An entry that came up in fewer positions is left out. Training has hardly touched its weights.
pub(super) const FEWEST_POSITIONS: usize = 12;
/// An entry is judged on at most this many of its placements, evenly spread.
const MOST_PLACEMENTS: usize = 100;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Pattern {
    /// A shape that a unit responds to is no entry of a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<usize>,
    /// What the entry adds to the score, on average. In a linear scorer, that is its weight.
    pub effect: f64,
    #[serde(flatten)]
    pub sketch: Sketch,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct TablePatterns {
    /// The name of a table, or of a unit of a column network.
    pub table: String,
    pub best: Vec<Pattern>,
    pub worst: Vec<Pattern>,
}

impl TablePatterns {
    /// The best and the worst, each with that word, where there are any.
    pub fn ends(&self) -> impl Iterator<Item = (&str, &[Pattern])> {
        let ends = [("best", &self.best[..]), ("worst", &self.worst)];
        ends.into_iter().filter(|(_, patterns)| !patterns.is_empty())
    }
}

pub(super) fn survey(model: &Model, sample: &Sample) -> Vec<TablePatterns> {
    let mut tables = model.strategy.layout(&model.game).places;
    tables.retain(|place| place.feature.is_table());
    let mut sightings = vec![Vec::new(); sample.means.len()];
    for (index, row) in sample.inputs.iter().enumerate().filter(|_| !tables.is_empty()) {
        row.iter().for_each(|&(input, _)| sightings[input].push(index));
    }
    let forward = model.scorer.forward();
    let score = |inputs: &Inputs| {
        let mut outputs = Vec::new();
        forward(inputs, &mut outputs);
        f64::from(outputs[outputs.len() - 1])
    };
    let effect = |input: usize| {
        let rows = &sightings[input];
        let effect_in = |&index: &usize| {
            let row = &sample.inputs[index];
            let one_fewer = row.iter().map(|&(at, value)| (at, value - f32::from(at == input)));
            score(row) - score(&one_fewer.collect())
        };
        let positions = rows.chunk_by(|&a, &b| sample.positions[a] == sample.positions[b]).count();
        let step = (positions >= FEWEST_POSITIONS).then(|| rows.len().div_ceil(MOST_PLACEMENTS))?;
        let spread = rows.iter().step_by(step);
        Some(stats::mean(&spread.map(effect_in).collect::<Vec<_>>()))
    };
    let extremes = |Place { feature, inputs, .. }: Place| {
        let pattern = |(entry, input)| {
            Some(Pattern {
                entry: Some(entry),
                sketch: feature.sketch(entry, &model.game)?,
                effect: effect(input)?,
            })
        };
        let mut all: Vec<Pattern> = inputs.enumerate().filter_map(pattern).collect();
        all.sort_by(|a, b| b.effect.total_cmp(&a.effect));
        let shown = SHOWN.min(all.len() / 2);
        let worst = all.iter().rev().take(shown).cloned().collect();
        all.truncate(shown);
        (shown > 0).then_some(TablePatterns { table: feature.name().into(), best: all, worst })
    };
    tables.into_iter().filter_map(extremes).collect()
}
