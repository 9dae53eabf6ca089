//! Weights that are known by their order alone. Every number is one, unless it only counts.

use super::{
    lines::{Fault, Line, Record, excerpt, is_number, is_word},
    names::{Names, feature_of, key, says_weights},
};
use crate::settings::{Cell, Printed};

/// A list or a line, with the last word before it.
pub(super) struct Row<'a> {
    name: &'a str,
    cells: &'a [Cell<'a>],
}

impl<'a> Row<'a> {
    /// Every list. One with no word before it belongs under the name of the last.
    pub fn lists(printed: &'a Printed<'a>) -> Vec<Self> {
        let row = |list: &std::ops::Range<usize>| {
            let word = printed.cells[..list.start].iter().rfind(|cell| is_word(cell.text));
            Self { name: word.map_or("", |word| word.text), cells: &printed.cells[list.clone()] }
        };
        printed.lists.iter().map(row).collect()
    }

    /// Whether it has as many numbers as the player has weights.
    fn is_whole(&self, names: &Names) -> bool {
        self.cells.iter().filter(|cell| is_number(cell.text)).count() == names.weights
    }

    /// Whether its name and its length both say that it is the weights.
    pub fn is_the_weights(&self, names: &Names) -> bool {
        says_weights(self.name) && self.is_whole(names) && !is_word(self.cells[0].text)
    }
}

/// The lists that may be weights, or else the lines.
fn rows<'a>(
    printed: &'a Printed<'a>,
    names: &Names,
    notes: &mut Vec<String>,
) -> Result<Vec<Row<'a>>, Fault> {
    let mut lists = Row::lists(printed);
    if lists.is_empty() {
        let rows = printed.rows().map_err(Fault)?;
        return Ok(rows.into_iter().map(|cells| Row { name: "", cells }).collect());
    }
    // Beside the weights, what has a name of its own is something else.
    let mut others = Vec::new();
    if lists.iter().any(|list| list.is_the_weights(names)) {
        let is_other = |list: &mut Row| !says_weights(list.name) && !list.is_whole(names);
        others.extend(lists.extract_if(.., is_other).map(|list| list.name));
    }
    for (at, cell) in printed.cells.iter().enumerate() {
        let next_list = printed.lists.partition_point(|list| list.end <= at);
        let is_listed = printed.lists.get(next_list).is_some_and(|list| list.contains(&at));
        if is_listed || !is_number(cell.text) || cell.count().is_some() {
            continue;
        }
        let name = printed.cells[..at].last().filter(|before| is_word(before.text));
        others.push(name.map(|name| name.text).ok_or_else(|| {
            let problem = "is outside the lists; move it into one, or take it out";
            Line::of(cell).fault(format_args!("`{:.40}` {problem}", cell.text))
        })?);
    }
    others.sort_unstable();
    others.dedup();
    notes.extend((!others.is_empty()).then(|| format!("left out `{:.200}`", others.join("`, `"))));
    Ok(lists)
}

/// Any features that the file names must be the player's, in its order.
fn check_order(cells: &[Cell], names: &Names) -> Result<(), Fault> {
    // A name with a number straight after it, such as `lines_cleared: 812`, heads nothing.
    let headings =
        cells.windows(2).filter(|pair| pair[0].line != pair[1].line || !is_number(pair[1].text));
    let headings = headings.map(|pair| &pair[0]).chain(cells.last());
    let mut named: Vec<_> =
        headings.filter_map(|cell| Some((names.feature(cell.text)?, cell))).collect();
    named.dedup_by_key(|(feature, _)| feature.clone());
    let mut rest = names.inputs.iter().map(|input| key(feature_of(input)));
    match named.into_iter().find(|(feature, _)| !rest.any(|input| input == *feature)) {
        Some((_, cell)) => {
            Err(Line::of(cell).fault(names.mismatch(format_args!(
                "`{}` is of another player, or in another order",
                cell.text
            ))))
        }
        None => Ok(()),
    }
}

/// A row for each record, or else one record over all the rows.
pub(super) fn read(
    printed: &Printed,
    names: &Names,
    notes: &mut Vec<String>,
) -> Result<Vec<Record>, Fault> {
    check_order(&printed.cells, names)?;
    let found = rows(printed, names, notes)?;
    let (mut rows, mut row_names, mut labels) =
        (Vec::<Vec<&Cell>>::new(), Vec::new(), Vec::<&Cell>::new());
    for Row { name, cells: row } in found {
        let (label, cells) = row.split_at(row.iter().take_while(|it| is_word(it.text)).count());
        // Such as `3)`, `3:` or `[3]`, before the number that it counts.
        let is_marker = |at: usize| {
            let is_marked = [")", ":", "]"].contains(&cells[at].gap) && cells[at].count().is_some();
            is_marked && at + 1 < cells.len() && !printed.has_lists()
        };
        let cells: Vec<_> =
            (0..cells.len()).filter(|&at| !is_marker(at)).map(|at| &cells[at]).collect();
        let is_title = rows.is_empty() && !label.is_empty() && !is_data(&cells, names.weights);
        if cells.is_empty() || is_title {
            let words: Vec<_> = row.iter().map(|cell| cell.text).collect();
            notes.push(format!("left out `{}`", excerpt(&words.join(" "))));
        } else {
            labels.extend(label.last().filter(|it| !it.text.ends_with(char::is_numeric)));
            row_names.push(label.last().map_or(name, |word| word.text));
            rows.push(cells);
        }
    }
    let aside = if strip_numbering(&mut rows)? { ", not counting its numbering" } else { "" };
    notes.extend((!aside.is_empty()).then(|| "left out the numbering".into()));

    // Any row that has gone was the first.
    let row_names = &row_names[row_names.len() - rows.len()..];
    let record =
        |(row, name): (&Vec<&Cell>, &&str)| Record::of(name, row.iter().map(|cell| Line::of(cell)));
    let records = rows.iter().zip(row_names).map(record).collect::<Result<Vec<_>, _>>()?;
    let (given, needed) = (rows.iter().map(Vec::len).sum::<usize>(), names.weights);
    if !rows.iter().any(|row| row.len() == needed) {
        return match (&labels[..], rows.last()) {
            ([first, _, ..], _) => {
                let problem = format_args!("`{:.40}` is not a feature", first.text);
                Err(Line::of(first).fault(names.mismatch(problem)))
            }
            _ if given == needed => {
                Ok(vec![Record::of("", rows.iter().flatten().map(|cell| Line::of(cell)))?])
            }
            (_, last) => Err(Fault(format!(
                "line {}: the list ends after {given} weights{aside}, but the player has {needed}",
                last.map_or(1, |row| row[row.len() - 1].line)
            ))),
        };
    }
    match rows.iter().find(|row| row.len() != needed) {
        Some(row) => Err(Line::of(row[0])
            .fault(format_args!("the row has {} weights, but the player has {needed}", row.len()))),
        None => Ok(records),
    }
}

/// Whether what follows some words is weights, and not the rest of a title such as `Run 3 of 2024`.
fn is_data(cells: &[&Cell], weights: usize) -> bool {
    let numbers = cells.iter().filter(|cell| is_number(cell.text));
    numbers.clone().count() >= weights || numbers.into_iter().any(|cell| cell.count().is_none())
}

/// Removes a first column and a first row that count up by one, and tells whether there was either.
pub(super) fn strip_numbering(rows: &mut Vec<Vec<&Cell>>) -> Result<bool, Fault> {
    // pandas numbers the columns from 0.
    let has_heading = matches!(&rows[..], [first, second, ..]
        if second.len() > 1 && first.iter().zip(0..).all(|(it, at)| it.text == at.to_string()));
    rows.drain(..usize::from(has_heading));

    let number = |row: &Vec<&Cell>| row[0].count().filter(|_| row.len() > 1);
    let numbers = rows.iter().map(number).collect::<Option<Vec<_>>>().unwrap_or_default();
    match numbers.array_windows().position(|&[number, next]| next.checked_sub(number) != Some(1)) {
        None if numbers.len() > 1 => {
            rows.iter_mut().for_each(|row| _ = row.remove(0));
            Ok(true)
        }
        Some(at) if rows.len() > 2 && rows.iter().all(|row| row.len() == 2) => {
            let (number, next) = (numbers[at], numbers[at + 1]);
            Err(Line::of(rows[at + 1][0]).fault(format_args!(
                "the lines look numbered, but {next} follows {number}; if these are weights, write \
                 them as {number}.0 and {next}.0"
            )))
        }
        _ => Ok(has_heading),
    }
}
