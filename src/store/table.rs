//! A table of typed cells, which becomes a CSV file or a data frame.

use serde::Serialize;
use serde_json::Value;

use super::tables::to_csv;
use crate::{Error, Result, json};

/// Rows under named columns.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    columns: Vec<(String, Vec<Cell>)>,
}

/// One value of a [`Table`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Cell {
    /// No value.
    Missing,
    /// Yes or no.
    Flag(bool),
    /// A count or a seed.
    Count(u64),
    /// Any other number.
    Number(f64),
    /// A name, just as it was given.
    Text(String),
}

impl Table {
    /// A table of rows that serialize as flat records, such as [`GameRecord`](crate::GameRecord).
    /// A row that lacks a column has a missing value there.
    pub fn of<T: Serialize>(rows: impl IntoIterator<Item = T>) -> Result<Self> {
        let mut columns: Vec<(String, Vec<Cell>)> = Vec::new();
        for (index, row) in rows.into_iter().enumerate() {
            let Ok(Value::Object(record)) = json::tree(&row) else {
                return Err(Error::Input("a table's rows must be records".into()));
            };
            for (heading, value) in record {
                let cell = Cell::of(value);
                match columns.iter_mut().find(|(known, _)| *known == heading) {
                    Some((_, cells)) => cells.push(cell),
                    None => {
                        columns.push((heading, [vec![Cell::Missing; index], vec![cell]].concat()))
                    }
                }
            }
            columns.iter_mut().for_each(|(_, cells)| cells.resize(index + 1, Cell::Missing));
        }
        Ok(Self { columns })
    }

    /// A table that was read from a file, under the headings that it had before they were guarded.
    pub(super) fn with_own_headings(mut self) -> Self {
        for (heading, _) in &mut self.columns {
            *heading = Cell::unguarded(heading).into();
        }
        self
    }

    /// Each column's heading and cells. A table without rows has no columns.
    pub fn columns(&self) -> impl Iterator<Item = (&str, &[Cell])> {
        self.columns.iter().map(|(heading, cells)| (heading.as_str(), cells.as_slice()))
    }

    /// The table as a CSV file. Text that a spreadsheet would run as a formula gets a leading `'`.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let Some((_, first)) = self.columns.first() else { return Ok(Vec::new()) };
        let headings = self.columns().map(|(heading, _)| Cell::Text(heading.into()).inert());
        let row = |index: usize| self.columns().map(|(_, cells)| cells[index].inert()).collect();
        to_csv([headings.collect::<Vec<_>>()].into_iter().chain((0..first.len()).map(row)), false)
    }
}

impl Cell {
    fn of(value: Value) -> Self {
        match value {
            Value::Null => Self::Missing,
            Value::Bool(flag) => Self::Flag(flag),
            Value::Number(number) => match number.as_u64() {
                Some(count) => Self::Count(count),
                None => number.as_f64().map_or(Self::Missing, Self::Number),
            },
            Value::String(text) => Self::Text(text),
            nested => Self::Text(nested.to_string()),
        }
    }

    /// Text that a spreadsheet will not run as a formula. Text that looks guarded is guarded again, so
    /// that no two names become one.
    pub(crate) fn guarded(text: &str) -> String {
        let bare = text.trim_start_matches('\'');
        let is_formula =
            bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(['=', '+', '-', '@']);
        format!("{}{text}", if is_formula { "'" } else { "" })
    }

    /// The text that [`Self::guarded`] was given.
    pub(crate) fn unguarded(text: &str) -> &str {
        text.strip_prefix('\'').filter(|own| Self::guarded(own) == text).unwrap_or(text)
    }

    fn inert(&self) -> Self {
        if let Self::Text(text) = self { Self::Text(Self::guarded(text)) } else { self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_file_guards_text_and_rows_may_differ_in_their_columns() {
        let rows = [json!({"arm": "+hidden", "runs": 3}), json!({"arm": "b", "loss": -2.0})];
        let table = Table::of(rows).unwrap();
        assert_eq!(table.columns().next().unwrap().1[0], Cell::Text("+hidden".into()));
        assert_eq!(table.to_csv().unwrap(), b"arm,runs,loss\n'+hidden,3,\nb,,-2.0\n");
    }

    #[test]
    fn the_guard_keeps_names_apart() {
        let names = ["+hidden", "'+hidden", "''+hidden", "'tis"];
        let guarded = names.map(Cell::guarded);
        assert_eq!(guarded, ["'+hidden", "''+hidden", "'''+hidden", "'tis"]);
        assert_eq!(guarded.each_ref().map(|text| Cell::unguarded(text)), names);
    }
}
