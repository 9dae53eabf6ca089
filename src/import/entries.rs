//! A file as names, each with its values, whether a heading gives them or the words before them.

use super::{
    lines::{Fault, Line, is_number, is_word},
    names::{Names, key},
};
use crate::settings::Cell;

pub(super) struct Entry<'a> {
    pub name: String,
    /// There is at least one.
    pub values: Vec<Line<'a>>,
}

impl Entry<'_> {
    /// The number in a heading such as `w0`, as the tables of a run have them.
    pub fn place(&self) -> Option<usize> {
        place(&self.name)
    }
}

fn place(name: &str) -> Option<usize> {
    key(name).strip_prefix('w')?.parse().ok()
}

/// The columns of names and of weights, in a table with a row for each feature.
fn name_and_weight(heading: &[&str]) -> Option<[usize; 2]> {
    let column = |words: [&str; 3]| {
        words.iter().find_map(|word| heading.iter().position(|field| key(field) == *word))
    };
    Some([column(["feature", "input", "name"])?, column(["weight", "coefficient", "value"])?])
}

/// An entry for each row or column, if some line is a heading that says where the weights are.
pub(super) fn of_table<'a>(
    lines: &[Line<'a>],
    names: &Names,
) -> Result<Option<Vec<Entry<'a>>>, Fault> {
    let is_heading = |pair: &[Line]| {
        let (fields, below) = (pair[0].fields(&pair[0]), pair[1].fields(&pair[0]));
        let named =
            fields.iter().filter(|field| place(field).is_some() || names.feature(field).is_some());
        // Spaces also part the words of a title.
        let has_columns = pair[0].separator().is_some() || below.len() >= fields.len();
        has_columns
            && !fields.iter().any(|field| is_number(field))
            && (named.count() > 1 || name_and_weight(&fields).is_some())
    };
    let Some(at) = lines.windows(2).position(is_heading) else { return Ok(None) };
    let (top, mut rows) = (&lines[at], Vec::<Vec<Line>>::new());
    let heading = top.fields(top);
    for row in lines[at + 1..].iter().filter(|row| row.text.contains(char::is_alphanumeric)) {
        let fields = row.fields(top);
        let (given, headed) = (fields.len(), heading.len());
        // A printed table has no heading over its row labels.
        let labels = usize::from(top.separator().is_none() && given > headed);
        if given != headed + labels {
            return Err(row.fault(format_args!("{given} columns, but the heading has {headed}")));
        }
        rows.push(fields[labels..].iter().map(|&text| Line { text, ..*row }).collect());
    }
    if rows.is_empty() {
        return Err(top.fault("the table has no rows"));
    }
    let of_column = |(column, name): (usize, &&str)| Entry {
        name: (*name).into(),
        values: rows.iter().map(|row| row[column]).collect(),
    };
    Ok(Some(match name_and_weight(&heading) {
        Some([name, weight]) => (rows.iter())
            .map(|row| Entry { name: row[name].text.into(), values: vec![row[weight]] })
            .collect(),
        None => heading.iter().enumerate().map(of_column).collect(),
    }))
}

/// Each name with the cells after it: those on its line, or in a bracket that opens after it.
pub(super) fn of_cells<'a>(mut cells: &[Cell<'a>], names: &Names) -> Vec<Entry<'a>> {
    let (mut entries, mut words) = (Vec::new(), Vec::new());
    while let Some(word) = cells.split_off_first() {
        if !is_word(word.text) {
            continue;
        }
        words.extend(word.text.rsplit('.').next());
        let mut index = String::new();
        match cells.first() {
            Some(next) if word.gap == " " && is_word(next.text) => continue,
            Some(next) if word.gap == "[" && next.gap == "]" => {
                (index, cells) = (format!("[{}]", next.text), &cells[1..]);
            }
            _ => {}
        }
        // The last few words may be one name, as in `double holes` and `rows with holes`.
        let mut endings =
            (words.len().saturating_sub(4)..words.len()).map(|at| words[at..].join(" "));
        let feature = endings.find(|ending| names.feature(ending).is_some());
        let name = feature.unwrap_or_else(|| words.join(" ")) + &index;
        words.clear();
        let follows = |cell: &&Cell| {
            !is_word(cell.text) && (cell.line == word.line || cell.depth > word.depth)
        };
        let values: Vec<_> = cells.iter().take_while(follows).map(Line::of).collect();
        entries.extend((!values.is_empty()).then_some(Entry { name, values }));
    }
    entries
}
