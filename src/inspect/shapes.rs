//! The shapes that each unit of a column network responds to most.

use std::collections::BTreeMap;

use super::{
    patterns::{FEWEST_POSITIONS, Pattern, SHOWN, TablePatterns},
    sample::Sample,
};
use crate::{
    features::{SITES, Sketch},
    player::Model,
    scorer::SharedUnit,
};

/// How often a shape came up, and what a unit made of it.
#[derive(Default)]
struct Tally {
    positions: usize,
    last_position: Option<u64>,
    sites: f64,
    outputs: f64,
}

pub(super) fn survey(model: &Model, sample: &Sample) -> Vec<TablePatterns> {
    let units = model.scorer.architecture().shared.units();
    let names = model.strategy.shared_unit_names(&model.game);
    let patterns = |(unit, table): (&SharedUnit, String)| {
        let strongest = strongest(model, unit, sample);
        let (best, worst) = strongest.into_iter().partition(|it| it.effect > 0.0);
        TablePatterns { table, best, worst }
    };
    let all = units.iter().zip(names).map(patterns);
    all.filter(|it| it.best.len() + it.worst.len() > 0).collect()
}

fn strongest(model: &Model, unit: &SharedUnit, sample: &Sample) -> Vec<Pattern> {
    let (shape, weights) = (model.scorer.architecture(), model.scorer.shared_weights());
    let mut tallies: BTreeMap<Vec<i16>, Tally> = BTreeMap::new();
    for (index, &position) in sample.positions.iter().enumerate() {
        for (site, _) in unit.sites(&sample.dense(index)[shape.inputs..]) {
            let values = SITES[unit.kind].1.iter().zip(site).map(|(input, &it)| input.value(it));
            let tally = tallies.entry(Sketch::shown_of_site(values.collect())).or_default();
            tally.positions += usize::from(tally.last_position.replace(position) != Some(position));
            tally.sites += 1.0;
            tally.outputs += f64::from(shape.activation.of(unit.sum(weights, site)));
        }
    }
    tallies.retain(|_, tally| tally.positions >= FEWEST_POSITIONS && tally.outputs != 0.0);
    let pattern = |(values, tally): (Vec<i16>, Tally)| Pattern {
        entry: None,
        effect: f64::from(weights[unit.output]) * tally.outputs / tally.sites,
        sketch: Sketch::of_site(&values, &model.game),
    };
    let mut all: Vec<Pattern> = tallies.into_iter().map(pattern).collect();
    all.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
    all.truncate(SHOWN);
    all
}
