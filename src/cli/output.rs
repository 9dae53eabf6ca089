//! Results go to standard output, and everything else to standard error.

use std::{
    io::{self, Write},
    path::Path,
};

use serde::Serialize;
use serde_json::json;

use crate::{Error, Result, json, report::TextTable, store::names::REPORT};

/// Exit statuses.
pub(super) const FAILED: u8 = 1;
pub(super) const BAD_INPUT: u8 = 2;
pub(super) const INTERRUPTED: u8 = 130;

/// Prints a result, ending it with one line break. The command goes on if no one reads it.
pub(super) fn print(text: &str) -> Result<()> {
    offer(text).map(drop)
}

/// Prints as [`print`] does, and tells whether anyone still reads.
pub(super) fn offer(text: &str) -> Result<bool> {
    let mut out = io::stdout().lock();
    was_read(writeln!(out, "{}", text.trim_end()).and_then(|()| out.flush()))
}

pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    print(&json::pretty(value)?)
}

/// Prints names with their descriptions.
pub(super) fn print_list(entries: Vec<(String, String)>, as_json: bool) -> Result<()> {
    let entries = entries.into_iter();
    if as_json {
        let objects = entries.map(|(name, text)| json!({"name": name, "description": text}));
        print_json(&objects.collect::<Vec<_>>())
    } else {
        print(&table(entries.map(|(name, description)| vec![name, description])))
    }
}

/// Judges a write to standard output. A reader such as `head` may leave when it has had enough.
pub(super) fn was_read(written: io::Result<()>) -> Result<bool> {
    match written {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => Err(Error::Failed(format!("cannot write to standard output: {cause}"))),
    }
}

/// Prints a line for whoever is watching. If no one is, the work goes on.
pub(super) fn note(line: &str) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Lines of left-aligned columns.
pub(super) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_string() + "\n"
    };
    rows.iter().map(line).collect()
}

/// The same, under headings.
pub(super) fn text_table(TextTable { headings, rows }: TextTable) -> String {
    table([headings].into_iter().chain(rows))
}

/// A path as it can be pasted into a shell.
pub(super) fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into() };
    let is_plain =
        |c: char| c.is_alphanumeric() || "-_.:/".contains(c) || std::path::is_separator(c);
    if text.chars().all(is_plain) {
        text
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// Says where the results of a run or a study are, and how to see them.
pub(super) fn whereabouts(dir: &Path) -> String {
    let advice = match dir.join(REPORT).exists() {
        true => format!("Open {REPORT} to see them."),
        false => format!("To draw them: evomino plot {}", quoted(dir)),
    };
    format!("\nThe files are in {}. {advice}\n", dir.display())
}
