//! Plain weights for the player of a preset: one set, or a row for each member.

use serde::{Deserialize, Serialize};

use super::{
    lines::{Fault, Line, excerpt, record_index},
    numbering::{without_column_numbers, without_numbering},
};
use crate::{
    experiment::Experiment,
    features::Feature,
    game::Rules,
    player::{Model, PlayerSettings},
    settings::{Document, Override, canonical, is_within},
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
    let needed = player.weight_count(&game);
    let lines = without_heading(lines, &player.input_names(&game), notes)?;
    let lines = without_column_numbers(lines, needed);
    let unnumbered = without_numbering(lines)?;
    let mut rows = rows(unnumbered.as_deref().unwrap_or(lines))?;
    let aside = if unnumbered.is_some() { ", not counting its numbering" } else { "" };
    notes.extend(unnumbered.map(|_| "left out the numbering".into()));

    let has = format!("the player of `{}` has {needed}", preset.name());
    let given: usize = rows.iter().map(|(_, row)| row.len()).sum();
    let mut weights = if given == needed {
        record_index(record.unwrap_or(1), 1)?;
        rows.into_iter().flat_map(|(_, row)| row).collect()
    } else if rows.iter().any(|(_, row)| row.len() == needed) {
        if let Some((line, row)) = rows.iter().find(|(_, row)| row.len() != needed) {
            return Err(line.fault(format_args!("the row has {} weights, but {has}", row.len())));
        }
        let count = rows.len();
        let record = record.ok_or_else(|| {
            Fault(format!(
                "there are {count} sets of weights, and nothing says which is best; add --record \
                 N, from 1 to {count}"
            ))
        })?;
        notes.push(format!("took record {record} of {count}"));
        rows.swap_remove(record_index(record, count)?).1
    } else {
        let last = lines.last().map_or(1, |line| line.number);
        return Err(Fault(format!(
            "line {last}: the list ends after {given} weights{aside}, but {has}"
        )));
    };
    // The preset's signs say nothing about other features or units.
    if (&player.features, &player.hidden) == (&preset.player.features, &preset.player.hidden) {
        apply_signs(&mut weights, preset, player.groups(&game), notes);
    }
    Ok(Model::new(game, player, weights)?)
}

/// Skips a first line of words. If they name features, they must be the player's, in its order.
fn without_heading<'a, 'b>(
    lines: &'a [Line<'b>],
    inputs: &[String],
    notes: &mut Vec<String>,
) -> Result<&'a [Line<'b>], Fault> {
    let [first, rest @ ..] = lines else { return Ok(lines) };
    let words = first.text.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let is_word =
        |word: &&str| word.starts_with(char::is_alphabetic) && word.parse::<f32>().is_err();
    if rest.is_empty() || !words.iter().all(is_word) {
        return Ok(lines);
    }
    let is_feature = |word: &String| {
        Feature::ALL.iter().any(|feature| word.split('[').next() == Some(feature.name()))
    };
    let features: Vec<_> = words.into_iter().map(canonical).filter(is_feature).collect();
    let mut remaining = inputs.iter();
    if !features.iter().all(|feature| remaining.any(|input| input == feature)) {
        return Err(first.fault(format_args!(
            "the heading names other features or another order than the player's, which is {}; \
             change that with --set player.features=...",
            inputs.join(", ")
        )));
    }
    notes.push(format!("left out the heading `{}`", excerpt(first.text)));
    Ok(rest)
}

/// The numbers of each row, with its first line. A row ends with its bracket, or else its line.
fn rows<'a>(lines: &[Line<'a>]) -> Result<Vec<(Line<'a>, Vec<f32>)>, Fault> {
    let has_brackets = lines.iter().any(|line| line.text.contains(']'));
    let mut rows: Vec<(Line, Vec<f32>)> = Vec::new();
    let mut is_open = false;
    for line in lines {
        for text in line.text.split_inclusive(']') {
            let numbers = Line { text, ..*line }.numbers()?;
            let is_blank = numbers.is_empty();
            match rows.last_mut() {
                Some((_, row)) if is_open => row.extend(numbers),
                _ if is_blank => {}
                _ => rows.push((*line, numbers)),
            }
            is_open = has_brackets && !text.ends_with(']') && (is_open || !is_blank);
        }
    }
    Ok(rows)
}

/// A system with fixed signs publishes sizes. Read as signed, they would reward holes.
fn apply_signs(
    weights: &mut [f32],
    preset: &Experiment,
    groups: Vec<std::ops::Range<usize>>,
    notes: &mut Vec<String>,
) {
    let ga = preset.evolution.ga.as_ref().filter(|ga| ga.keep_signs && ga.signs.contains(&-1));
    let Some(ga) = ga.filter(|_| weights.iter().all(|&weight| weight >= 0.0)) else { return };
    for (group, _) in groups.into_iter().zip(&ga.signs).filter(|(_, sign)| **sign < 0) {
        weights[group].iter_mut().for_each(|weight| *weight = 0.0 - *weight);
    }
    notes.push(format!("no weight was negative, so they took the preset's signs, {:?}", ga.signs));
}
