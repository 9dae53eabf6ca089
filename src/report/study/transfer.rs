//! The transfer matrix: each arm's result under its own rules, and in each further test.

use super::style::subtitle;
use crate::{
    report::{
        Paper, TextTable,
        draw::{Align, Area, Picture, Type, palette},
        page::Plot,
        wording::{capitalised, figure, span},
    },
    study::{Comparison, StudyFiles},
};

const OWN_RULES: &str = "as trained";
const LINE: f64 = 15.0;
const GAP: f64 = 8.0;

/// An interquartile mean.
#[derive(Clone, Copy)]
struct Entry {
    value: f64,
    is_bound: bool,
    interval: Option<[f64; 2]>,
}

/// A test's name, and each arm's result in it.
type Column<'a> = (&'a str, Vec<Option<Entry>>);

/// The arms' own test first. There are none until some further test has been taken.
fn columns<'a>(files: &'a StudyFiles, comparison: &Comparison) -> Option<Vec<Column<'a>>> {
    let cells = Some(files.transfer_cells()).filter(|cells| !cells.is_empty())?;
    let own = comparison.arms.iter().map(|arm| {
        let mean = arm.interquartile_mean?;
        Some(Entry { value: mean.value, is_bound: mean.is_bound, interval: mean.interval })
    });
    let further = files.study.tests.iter().map(|test| {
        let entries = comparison.arms.iter().map(|arm| {
            let cell = cells.iter().find(|cell| cell.arm == arm.name && cell.test == test.name)?;
            let interval = cell.low.zip(cell.high).map(<[f64; 2]>::from);
            Some(Entry { value: cell.iqm, is_bound: cell.is_bound, interval })
        });
        (test.name.as_str(), entries.collect())
    });
    Some([(OWN_RULES, own.collect())].into_iter().chain(further).collect())
}

/// A row for each arm, and a column for each test.
pub(crate) fn table(files: &StudyFiles, comparison: &Comparison) -> Option<TextTable> {
    let columns = columns(files, comparison)?;
    let text = |entry: Entry| {
        let interval = entry.interval.map(|ends| format!(" ({})", span(ends)));
        figure(entry.value, entry.is_bound) + &interval.unwrap_or_default()
    };
    let rows = comparison.arms.iter().enumerate().map(|(row, arm)| {
        let cells = columns.iter().map(|(_, entries)| entries[row].map_or("-".into(), text));
        [arm.name.clone()].into_iter().chain(cells).collect()
    });
    let corner = format!("{} (IQM, 95% interval)", capitalised(&comparison.metric.label()));
    let headings = [corner].into_iter().chain(columns.iter().map(|&(name, _)| name.into()));
    Some(TextTable { headings: headings.collect(), rows: rows.collect() })
}

pub(super) fn plot(files: &StudyFiles, comparison: &Comparison, paper: Paper) -> Option<Plot> {
    let (study, columns) = (&files.study, columns(files, comparison)?);
    let mut picture = Picture::new(paper, &format!("{}: transfer", study.name), &subtitle(study));
    let Area { left, right, .. } = picture.extend(0.0);
    let wrap = |name: &str| Type::SMALL.wrap(name, 0.3 * (right - left));
    let names: Vec<Vec<String>> = comparison.arms.iter().map(|arm| wrap(&arm.name)).collect();
    let first = left + widest(names.iter().flatten().cloned()) + GAP;

    // Tests that do not fit side by side go on in another block below.
    let entries = columns.iter().flat_map(|(_, entries)| entries.iter().flatten());
    let least_width = widest(entries.flat_map(|&entry| lines_of(entry))).max(56.0) + 2.0 * GAP;
    let blocks = columns.len().div_ceil((((right - first) / least_width) as usize).max(1));
    let across = columns.len().div_ceil(blocks);
    for block in columns.chunks(across) {
        draw_block(&mut picture, block, &names, first, (right - first) / across as f64);
    }

    picture.note(&format!(
        "Each cell is the interquartile mean of the champions' {}, over its 95% interval. In each \
         column, the best arm is the darkest.",
        study.metric.label()
    ));
    let changes = study.tests.iter().map(|test| format!("{}: {}.", test.name, test.in_words()));
    picture.note(&changes.collect::<Vec<_>>().join(" "));
    Some(Plot::new("transfer", "Each arm's result in each further test", picture))
}

/// Draws some `columns` of this `width`, from `first` on, with the lines of each arm's name before them.
fn draw_block(
    picture: &mut Picture,
    columns: &[Column],
    names: &[Vec<String>],
    first: f64,
    width: f64,
) {
    let centred = Type::SMALL.aligned(Align::Middle);
    let left_of = |column: usize| first + width * column as f64;
    let headings: Vec<_> =
        columns.iter().map(|(name, _)| centred.wrap(name, width - GAP)).collect();
    let strip =
        picture.extend(LINE * headings.iter().map(Vec::len).max().unwrap_or(1) as f64 + GAP);
    for (column, lines) in headings.iter().enumerate() {
        write(picture, lines, left_of(column) + width / 2.0, strip, centred);
    }
    for (row, name) in names.iter().enumerate() {
        let strip = picture.extend(LINE * name.len().max(2) as f64 + 2.0 * GAP);
        write(picture, name, first - GAP, strip, Type::SMALL.aligned(Align::End));
        for (column, (_, entries)) in columns.iter().enumerate() {
            let Some(entry) = entries[row] else { continue };
            let (left, bottom) = (left_of(column), strip.bottom - 2.0);
            let cell = Area { left, right: left + width - 2.0, bottom, ..strip };
            picture.block(cell, palette::tint(palette::BLUE, 0.05 + 0.4 * share(entry, entries)));
            write(picture, &lines_of(entry), left + width / 2.0, cell, centred);
        }
    }
    picture.extend(GAP);
}

/// From 0 for a result of zero, or the worst if that is lower, to 1 for the best in its column.
fn share(entry: Entry, column: &[Option<Entry>]) -> f64 {
    let values = || column.iter().flatten().map(|entry| entry.value);
    let (low, high) = (values().fold(0.0, f64::min), values().fold(f64::MIN, f64::max));
    if high > low { (entry.value - low) / (high - low) } else { 1.0 }
}

fn lines_of(entry: Entry) -> Vec<String> {
    [figure(entry.value, entry.is_bound)].into_iter().chain(entry.interval.map(span)).collect()
}

fn widest(lines: impl Iterator<Item = String>) -> f64 {
    lines.map(|line| Type::SMALL.width(&line)).fold(0.0, f64::max)
}

/// Writes lines around the middle of a strip's height.
fn write(picture: &mut Picture, lines: &[String], x: f64, strip: Area, style: Type) {
    let top = (strip.top + strip.bottom - LINE * (lines.len() as f64 - 1.0)) / 2.0;
    for (index, line) in lines.iter().enumerate() {
        picture.text(line, (x, top + LINE * index as f64), style);
    }
}
