//! Running a stored run again, and finding where the two first differ.

use std::{fmt, fs, io::ErrorKind, path::Path};

use serde::Serialize;

use super::{
    Run, folder,
    manifest::Manifest,
    names::{FINALS, GENERATIONS, LOGS, SUMMARY},
    tables,
};
use crate::{Error, Result, evolve::Optimizer, train::Context};

/// What came of running a stored run again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reproduction {
    /// The files that were compared. An unfinished run has fewer.
    pub files: Vec<&'static str>,
    /// `None` if they are byte-identical.
    pub difference: Option<Difference>,
}

/// The first place where a stored file is not what its settings produce.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The file's name in the run folder.
    pub file: &'static str,
    /// Counted from 1, a header included.
    pub line: usize,
    /// In a CSV file, counted from 1 below the header.
    pub row: Option<usize>,
    /// In a CSV file, the heading of the first cell that differs.
    pub column: Option<String>,
    /// That cell, or else the line. `None` if the file or the line is missing.
    pub stored: Option<String>,
    /// The same, from the new run.
    pub reproduced: Option<String>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.row {
            Some(row) => write!(f, "{}, row {row} (line {})", self.file, self.line)?,
            None => write!(f, "{}, line {}", self.file, self.line)?,
        }
        if let Some(column) = &self.column {
            write!(f, ", column `{column}`")?;
        }
        let quote = |text: &Option<String>| match text {
            Some(text) => format!("`{}`", text.chars().take(100).collect::<String>()),
            None => "nothing".into(),
        };
        if self.stored == self.reproduced {
            return write!(f, ": the line ends or is spaced differently");
        }
        let (stored, reproduced) = (quote(&self.stored), quote(&self.reproduced));
        write!(f, ": the folder has {stored}, and running it again gives {reproduced}")
    }
}

/// Runs the run in `dir` again in a temporary folder. An unfinished run is checked as far as it got.
pub(crate) fn reproduce(
    dir: &Path,
    custom: Option<Box<dyn Optimizer>>,
    context: Context,
) -> Result<Reproduction> {
    let mut experiment = folder::stored_experiment(dir)?;
    let finished = Manifest::read(dir).finished || dir.join(SUMMARY).exists();
    let mut files = LOGS.to_vec();
    let mut line_limit = usize::MAX;
    if finished {
        files.extend(FINALS);
    } else {
        let log = dir.join(GENERATIONS);
        line_limit = if log.exists() { tables::whole_lines(&log)?.count() } else { 0 };
        if line_limit < 2 {
            let dir = dir.display();
            return Err(Error::Input(format!(
                "the run in {dir} has not finished a generation yet"
            )));
        }
        experiment.evolution.generations = Some(line_limit as u64 - 1);
    }

    let scratch =
        tempfile::tempdir().map_err(Error::io("create a folder in", std::env::temp_dir()))?;
    let mut run = Run::open(&experiment, scratch.path(), custom)?;
    if finished { run.complete(context) } else { run.train(context) }?;

    let difference = first_difference(dir, scratch.path(), &files, line_limit)?;
    Ok(Reproduction { files, difference })
}

/// Compares the first `line_limit` lines of some files in two folders.
pub(crate) fn first_difference(
    stored: &Path,
    fresh: &Path,
    files: &[&'static str],
    line_limit: usize,
) -> Result<Option<Difference>> {
    for &file in files {
        let (stored, fresh) = (read(&stored.join(file))?, read(&fresh.join(file))?);
        if let Some(difference) = compare(file, &stored, &fresh, line_limit) {
            return Ok(Some(difference));
        }
    }
    Ok(None)
}

/// A missing file reads as empty, and so differs at its first line.
fn read(path: &Path) -> Result<Vec<u8>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        result => result.map_err(Error::io("read", path)),
    }
}

fn compare(file: &'static str, stored: &[u8], fresh: &[u8], limit: usize) -> Option<Difference> {
    fn lines(bytes: &[u8]) -> impl Iterator<Item = Option<&[u8]>> {
        bytes.split_inclusive(|&byte| byte == b'\n').map(Some).chain([None])
    }
    let text = |line: Option<&[u8]>| Some(String::from_utf8_lossy(line?).trim().to_string());
    let mut pairs = lines(stored).zip(lines(fresh)).take(limit).enumerate();
    let (index, (old, new)) = pairs.find(|(_, (old, new))| old != new)?;

    let row = (file.ends_with(".csv") && index > 0).then_some(index);
    let (stored, reproduced) = (text(old), text(new));
    let mut difference =
        Difference { file, line: index + 1, row, column: None, stored, reproduced };
    if let (Some(_), Some(old), Some(new)) = (row, text(old), text(new)) {
        let header = text(lines(fresh).next()?)?;
        let mut cells = header.split(',').zip(old.split(',').zip(new.split(',')));
        if let Some((column, (old, new))) = cells.find(|(_, (old, new))| old != new) {
            difference.column = Some(column.into());
            (difference.stored, difference.reproduced) = (Some(old.into()), Some(new.into()));
        }
    }
    Some(difference)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_told_by_row_and_column() {
        let told = |stored: &str| {
            compare("t.csv", stored.as_bytes(), b"a,b\n1,2\n3,4\n", usize::MAX)
                .map(|d| d.to_string())
        };
        assert_eq!(told("a,b\n1,2\n3,4\n"), None);
        for (stored, start) in [
            ("a,b\n1,2\n3,5\n", "t.csv, row 2 (line 3), column `b`: the folder has `5`"),
            ("a,b\n1,2\n", "t.csv, row 2 (line 3): the folder has nothing"),
            ("a,b\n1,2\n3,4\n5,6\n", "t.csv, row 3 (line 4): the folder has `5,6`"),
            ("a,b\r\n", "t.csv, line 1: the line ends"),
            ("", "t.csv, line 1: the folder has nothing"),
        ] {
            assert!(told(stored).unwrap().starts_with(start), "{:?}", told(stored));
        }
    }
}
