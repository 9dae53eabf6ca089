//! Tetro's `weights.txt`: a record per generation, with the weights of its best member.

use super::lines::{Fault, Line, excerpt, record_index};

/// The length of the hole group and of the step group.
const COUNTS: usize = 5;

#[derive(Debug)]
pub(super) struct Record {
    lines_cleared: f64,
    /// The number of the line that says so.
    line: usize,
    pub width: usize,
    /// The row, hole and step weights. Tetro logs their sizes, and subtracts the last two groups.
    pub weights: Vec<f32>,
}

pub(super) fn is_log(lines: &[Line]) -> bool {
    lines.iter().any(|line| is_heading(line) || line.after_label("lines cleared").is_some())
}

/// Record number `wanted`, or else the latest of those that cleared the most lines.
pub(super) fn read(
    lines: &[Line],
    wanted: Option<usize>,
    notes: &mut Vec<String>,
) -> Result<Record, Fault> {
    let (mut records, unfinished) = records(lines)?;
    if let Some(line) = unfinished {
        if records.is_empty() {
            return Err(line.fault("the only record is half-written"));
        }
        notes.push(format!("left out the half-written record at line {}", line.number));
    }
    let count = records.len();
    let by_lines =
        |a: &usize, b: &usize| records[*a].lines_cleared.total_cmp(&records[*b].lines_cleared);
    let index = match wanted {
        Some(wanted) => record_index(wanted, count)?,
        None => (0..count).max_by(by_lines).unwrap_or(0),
    };
    let record = records.swap_remove(index);
    let Record { lines_cleared, line, .. } = record;
    notes.push(format!(
        "took record {} of {count}, which cleared {lines_cleared} lines (line {line})",
        index + 1
    ));
    Ok(record)
}

/// The complete records, and the first line of a last one that was cut short.
fn records<'a>(mut lines: &[Line<'a>]) -> Result<(Vec<Record>, Option<Line<'a>>), Fault> {
    let mut records = Vec::new();
    while let Some(&first) = lines.first() {
        // The timestamp and the heading say nothing that a model needs.
        for is_preamble in [is_timestamp, is_heading] {
            lines = &lines[usize::from(lines.first().is_some_and(is_preamble))..];
        }
        match lines {
            [result, rows, holes, steps, rest @ ..] if !rest.is_empty() || !is_cut(steps) => {
                records.push(record(result, [rows, holes, steps])?);
                lines = rest;
            }
            _ => return Ok((records, Some(first))),
        }
    }
    Ok((records, None))
}

fn record(result: &Line, [rows, holes, steps]: [&Line; 3]) -> Result<Record, Fault> {
    let count = result.after_label("lines cleared").ok_or_else(|| {
        result.fault(format_args!("expected `Lines cleared: N`, not `{}`", excerpt(result.text)))
    })?;
    let lines_cleared = result.count_in(count)?;
    let mut weights = sizes(rows, "row")?;
    // A row has from none to all of its cells filled.
    let width = weights.len().saturating_sub(1);
    if !(4..=crate::game::MAX_WIDTH).contains(&width) {
        let problem = format!(
            "{} row weights mean a board {width} wide, which is not supported",
            weights.len()
        );
        return Err(rows.fault(problem));
    }
    for (line, group) in [(holes, "hole"), (steps, "step")] {
        let sizes = sizes(line, group)?;
        if sizes.len() != COUNTS {
            return Err(
                line.fault(format_args!("expected {COUNTS} {group} weights, not {}", sizes.len()))
            );
        }
        weights.extend(sizes.iter().map(|size| 0.0 - size));
    }
    Ok(Record { lines_cleared, line: result.number, width, weights })
}

fn sizes(line: &Line, group: &str) -> Result<Vec<f32>, Fault> {
    if !line.text.starts_with('[') || is_cut(line) {
        let found = excerpt(line.text);
        return Err(
            line.fault(format_args!("expected the {group} weights in [brackets], not `{found}`"))
        );
    }
    let sizes = line.numbers()?;
    match sizes.iter().find(|&&size| size < 0.0) {
        Some(size) => {
            Err(line
                .fault(format_args!("{size} is negative, but Tetro logs weights without signs")))
        }
        None => Ok(sizes),
    }
}

fn is_timestamp(line: &Line) -> bool {
    line.text.starts_with(|c: char| c.is_ascii_digit()) && line.text.contains(':')
}

fn is_heading(line: &Line) -> bool {
    line.after_label("generation").is_some()
}

fn is_cut(line: &Line) -> bool {
    !line.text.contains(']')
}
