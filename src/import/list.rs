//! Weights for the player of a preset: one set, or a row for each member.

use serde::{Deserialize, Serialize};

use super::{
    entries::{self, Entry},
    lines::{Fault, Line, Record, is_number, printed, record_index},
    named,
    names::Names,
    unnamed::{self, Row},
};
use crate::{
    experiment::{BuiltIn, Experiment},
    game::Rules,
    player::{Inputs, Model, PlayerSettings},
    settings::{Document, Override, is_within},
};

/// What decides how many weights there are.
#[derive(Serialize, Deserialize)]
struct Shape {
    game: Rules,
    player: PlayerSettings,
}

impl Shape {
    /// The preset's, changed by those overrides that concern it.
    fn of(preset: &Experiment, overrides: &[Override]) -> crate::Result<Self> {
        let shape = Self { game: preset.game, player: preset.player.clone() };
        let mut overrides = overrides.to_vec();
        overrides.retain(|it| ["game", "player"].iter().any(|table| is_within(&it.key(), table)));
        let mut document = Document::of(&shape, preset.name())?;
        document.apply(&overrides)?;
        document.parse()
    }
}

pub(super) fn read(
    lines: &[Line],
    preset: &Experiment,
    overrides: &[Override],
    record: Option<usize>,
    notes: &mut Vec<String>,
) -> Result<Model, Fault> {
    let Shape { game, player } = Shape::of(preset, overrides)?;
    let is_said = !preset.origin.implied.contains(&"player.inputs")
        || overrides.iter().any(|it| is_within("player.inputs", &it.key()));
    if player.inputs == Inputs::Centred && !is_said {
        let problem = "the experiment does not say what inputs these weights were made for; add \
                       --set player.inputs=raw, or centred if a run of it made them";
        return Err(Fault(problem.into()));
    }
    let names =
        Names { inputs: player.strategy().input_names(&game), weights: player.weight_count(&game) };
    let printed = printed(lines)?;
    let table = if printed.has_lists() { None } else { entries::of_table(lines, &names)? };
    let has_places = table.iter().flatten().filter_map(Entry::place).count() > 1;
    let records = match table {
        Some(columns) if has_places => named::by_place(columns, &names)?,
        table => {
            let entries = table.unwrap_or_else(|| entries::of_cells(&printed.cells, &names));
            let is_named = |entry: &Entry| {
                names.feature(&entry.name).is_some() && is_number(entry.values[0].text)
            };
            let has_list = Row::lists(&printed).iter().any(|list| list.is_the_weights(&names));
            match entries.iter().any(is_named) && !has_list {
                true => named::by_feature(&entries, &names, notes)?,
                false => unnamed::read(&printed, &names, notes)?,
            }
        }
    };
    let mut weights = choose(records, record, notes)?;
    // The preset's signs say nothing about other features or units, and a run's table has its own.
    let is_alike =
        (&player.features, &player.hidden) == (&preset.player.features, &preset.player.hidden);
    if is_alike && weights.len() == preset.weight_count() && !has_places {
        apply_signs(&mut weights, preset, notes);
    }
    Ok(Model::new(game, player, weights)?)
}

/// The weights of record number `wanted`, or of the only one.
fn choose(
    mut records: Vec<Record>,
    wanted: Option<usize>,
    notes: &mut Vec<String>,
) -> Result<Vec<f32>, Fault> {
    const LISTED: usize = 3;
    let count = records.len();
    if count > 1 && wanted.is_none() {
        let first = records.iter().take(LISTED).zip(1..);
        let first = first.map(|(record, number)| format!("{number} is {}", record.origin));
        return Err(Fault(format!(
            "there are {count} sets of weights, and nothing says which is best; add --record N, \
             from 1 to {count} ({}{})",
            first.collect::<Vec<_>>().join(", "),
            if count > LISTED { ", ..." } else { "" }
        )));
    }
    let index = record_index(wanted.unwrap_or(1), count)?;
    let Record { origin, weights } = records.swap_remove(index);
    notes.extend((count > 1).then(|| format!("took record {} of {count}: {origin}", index + 1)));
    Ok(weights)
}

/// The sign of each feature, if the preset's system keeps only the sizes of its weights.
fn fixed_signs(preset: &Experiment) -> Option<&[i8]> {
    // Lee's code subtracts all but the lines, though its evolution binds no weight to a sign.
    const LEE_SIGNS: [i8; 4] = [-1, 1, -1, -1];
    let lee = Model::builtin("lee").filter(|_| preset.name() == "lee");
    let is_lee = lee.is_some_and(|lee| lee.player().features == preset.player.features)
        && preset.player.hidden.is_empty();
    match preset.method.built_in() {
        Some(BuiltIn::Ga(ga)) if ga.keep_signs && ga.signs.contains(&-1) => Some(&ga.signs),
        _ => is_lee.then_some(&LEE_SIGNS),
    }
}

/// Read as signed, sizes would reward holes.
fn apply_signs(weights: &mut [f32], preset: &Experiment, notes: &mut Vec<String>) {
    let are_sizes = weights.iter().all(|&weight| weight >= 0.0);
    let Some(signs) = fixed_signs(preset).filter(|_| are_sizes) else { return };
    for (group, _) in preset.genome().groups.into_iter().zip(signs).filter(|(_, sign)| **sign < 0) {
        weights[group].iter_mut().for_each(|weight| *weight = 0.0 - *weight);
    }
    notes.push(format!("no weight was negative, so they took the system's signs, {signs:?}"));
}
