//! A plain list of weights for the player of a preset.

use super::lines::{Fault, Line};
use crate::experiment::Experiment;

/// The weights, on one line or many.
pub(super) fn read(
    lines: &[Line],
    preset: &Experiment,
    notes: &mut Vec<String>,
) -> Result<Vec<f32>, Fault> {
    let mut weights = lines.iter().map(Line::numbers).collect::<Result<Vec<_>, _>>()?.concat();
    let (given, needed) = (weights.len(), preset.weight_count());
    if given != needed {
        let (name, last) = (preset.name(), lines.last().map_or(1, |line| line.number));
        return Err(Fault(format!(
            "line {last}: the list ends after {given} weights, but the player of `{name}` has {needed}"
        )));
    }
    // A system with fixed signs publishes sizes. Read as signed, they would reward holes.
    let ga = preset.evolution.ga.as_ref().filter(|ga| ga.keep_signs && ga.signs.contains(&-1));
    if let Some(ga) = ga.filter(|_| weights.iter().all(|&weight| weight >= 0.0)) {
        for (group, _) in
            preset.genome().groups.into_iter().zip(&ga.signs).filter(|(_, sign)| **sign < 0)
        {
            weights[group].iter_mut().for_each(|weight| *weight = 0.0 - *weight);
        }
        notes.push(format!(
            "no weight was negative, so they took the preset's signs, {:?}",
            ga.signs
        ));
    }
    Ok(weights)
}
