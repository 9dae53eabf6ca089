//! Hard Drop's `aiscores.txt`: a line of weights per member, best first.

use super::{
    lines::{Fault, Line, record_index},
    numbering::without_numbering,
};
use crate::{features::Feature, player::PlayerSettings};

const WEIGHTS: usize = 8;

/// A numbered table, or an array wrapped over several lines, may have eight numbers a line too.
pub(super) fn is_scores(lines: &[Line]) -> bool {
    let is_wrapped = |line: &Line| line.text.matches('[').count() != line.text.matches(']').count();
    let is_numbered = matches!(without_numbering(lines), Ok(Some(_)));
    lines.iter().any(is_member) && !lines.iter().any(is_wrapped) && !is_numbered
}

pub(super) fn is_member(line: &Line) -> bool {
    line.numbers().is_ok_and(|weights| weights.len() == WEIGHTS)
}

/// The weights of member number `wanted`, or else of the best.
pub(super) fn read(
    lines: &[Line],
    wanted: Option<usize>,
    notes: &mut Vec<String>,
) -> Result<Vec<f32>, Fault> {
    let mut members = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let is_last = index > 0 && index + 1 == lines.len();
        match line.numbers() {
            Ok(weights) if weights.len() == WEIGHTS => members.push(weights),
            _ if is_last && line.text.split_whitespace().count() <= WEIGHTS => {
                notes.push(format!("left out the half-written record at line {}", line.number));
            }
            Ok(weights) => {
                return Err(
                    line.fault(format_args!("expected {WEIGHTS} weights, not {}", weights.len()))
                );
            }
            Err(fault) => return Err(fault),
        }
    }
    let index = record_index(wanted.unwrap_or(1), members.len())?;
    notes.push(format!("took record {} of {}; the best comes first", index + 1, members.len()));
    Ok(members.swap_remove(index))
}

/// The preset follows Hard Drop's description, but saved weights were evolved by its source code,
/// which measures two features differently.
pub(super) fn follow_the_source(player: &mut PlayerSettings) {
    for feature in &mut player.features {
        *feature = match *feature {
            Feature::Blockades => Feature::HoleDepth,
            Feature::WellDepths => Feature::DeepWellDepths,
            other => other,
        };
    }
}
