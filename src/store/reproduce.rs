//! Running a stored run again, and finding where the two first differ.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde::Serialize;
use serde_json::Value;

use super::{
    Run, folder,
    integrity::CheckedFolder,
    manifest::Manifest,
    names::{FINALS, GENERATIONS, LOGS, SUMMARY, is_written},
    tables,
};
use crate::{
    Error, Result,
    experiment::Past,
    json,
    train::{Context, OwnParts},
};

/// What came of running a stored run again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reproduction {
    /// The files that were compared. An unfinished run has fewer.
    pub files: Vec<&'static str>,
    /// `None` if they are identical, but for line ends, quoting and a byte-order mark.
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
    /// The faults, since fixed, that the stored result may rest on, and the version that has them.
    pub cause: Option<String>,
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
            return write!(f, ": the line is spaced differently");
        }
        let (stored, reproduced) = (quote(&self.stored), quote(&self.reproduced));
        write!(f, ": the folder has {stored}, and running it again gives {reproduced}")?;
        self.cause.iter().try_for_each(|cause| write!(f, "; {cause}"))
    }
}

/// Runs the run in `dir` again in a temporary folder. An unfinished run is checked as far as it got.
pub(crate) fn reproduce(dir: &Path, own: OwnParts, context: Context) -> Result<Reproduction> {
    let mut experiment = folder::stored_experiment(dir)?;
    let checked = CheckedFolder::open(dir);
    let finished = checked.manifest.finished || dir.join(SUMMARY).exists();
    let mut files = LOGS.to_vec();
    if finished {
        files.extend(FINALS);
    } else {
        let lines = checked.read(GENERATIONS)?.text.lines().count();
        if lines < 2 {
            let dir = dir.display();
            return Err(Error::Input(format!(
                "the run in {dir} has not finished a generation yet"
            )));
        }
        experiment.training.generations = Some(lines as u64 - 1);
    }

    let scratch =
        tempfile::tempdir().map_err(Error::io("create a folder in", std::env::temp_dir()))?;
    let mut run = Run::open(&experiment, scratch.path(), own)?;
    if finished { run.complete(context) } else { run.train(context) }?;

    files.retain(|name| is_written(name, &experiment));
    let past = Manifest::past_of(dir);
    let difference = first_difference(dir, scratch.path(), &files, finished, past.as_ref())?;
    Ok(Reproduction { files, difference })
}

/// Compares the clean forms of some files in two folders. Unless they are `finished`, the stored
/// ones may go on for longer. If they have a `past` in an earlier version, only the
/// values that they hold are compared.
pub(crate) fn first_difference(
    stored: &Path,
    fresh: &Path,
    files: &[&'static str],
    finished: bool,
    past: Option<&Past>,
) -> Result<Option<Difference>> {
    // A missing file reads as empty, and so differs at its first line.
    let read =
        |path: PathBuf| if path.exists() { tables::read_clean(&path) } else { Ok(String::new()) };
    for &file in files {
        let (mut stored, mut fresh) = (read(stored.join(file))?, read(fresh.join(file))?);
        if let Some(past) = past.filter(|_| !stored.is_empty()) {
            (stored, fresh) =
                (values_in(&stored, &stored, file, past)?, values_in(&fresh, &stored, file, past)?);
        }
        let limit = if finished { usize::MAX } else { fresh.lines().count() };
        if let Some(difference) = compare(file, &stored, &fresh, limit) {
            return Ok(Some(Difference { cause: past.and_then(Past::in_words), ..difference }));
        }
    }
    Ok(None)
}

/// The `text` of a file, cut down to those columns or keys of an `older` one that are comparable.
fn values_in(text: &str, older: &str, file: &str, past: &Past) -> Result<String> {
    fn cut(value: &Value, older: &Value, past: &Past) -> Value {
        match (value, older) {
            (Value::Object(_), Value::Object(keys)) => {
                let kept = keys.iter().filter(|(key, _)| past.is_comparable(key));
                kept.map(|(key, older)| (key.clone(), cut(&value[key], older, past))).collect()
            }
            (Value::Array(items), _) => items
                .iter()
                .enumerate()
                .map(|(index, item)| cut(item, &older[index], past))
                .collect(),
            _ => value.clone(),
        }
    }
    if file.ends_with(".csv") {
        let names = older.lines().next().unwrap_or_default().split(',');
        let header = names.filter(|name| past.is_comparable(name)).collect::<Vec<_>>().join(",");
        return Ok(
            String::from_utf8_lossy(&tables::select_columns(text.as_bytes(), &header)?).into()
        );
    }
    match [text, older].map(serde_json::from_str::<Value>) {
        [Ok(value), Ok(older)] => json::pretty(&cut(&value, &older, past)),
        _ => Ok(text.into()),
    }
}

fn compare(file: &'static str, stored: &str, fresh: &str, limit: usize) -> Option<Difference> {
    fn lines(text: &str) -> impl Iterator<Item = Option<&str>> {
        text.lines().map(Some).chain([None])
    }
    let text = |line: Option<&str>| Some(line?.trim().to_string());
    let mut pairs = lines(stored).zip(lines(fresh)).take(limit).enumerate();
    let (index, (old, new)) = pairs.find(|(_, (old, new))| old != new)?;

    let row = (file.ends_with(".csv") && index > 0).then_some(index);
    let (stored, reproduced) = (text(old), text(new));
    let mut difference =
        Difference { file, line: index + 1, row, column: None, stored, reproduced, cause: None };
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
            compare("t.csv", stored, "a,b\n1,2\n3,4\n", usize::MAX).map(|d| d.to_string())
        };
        assert_eq!(told("a,b\n1,2\n3,4\n"), None);
        for (stored, start) in [
            ("a,b\n1,2\n3,5\n", "t.csv, row 2 (line 3), column `b`: the folder has `5`"),
            ("a,b\n1,2\n", "t.csv, row 2 (line 3): the folder has nothing"),
            ("a,b\n1,2\n3,4\n5,6\n", "t.csv, row 3 (line 4): the folder has `5,6`"),
            ("a,b \n", "t.csv, line 1: the line is spaced"),
            ("", "t.csv, line 1: the folder has nothing"),
        ] {
            assert!(told(stored).unwrap().starts_with(start), "{:?}", told(stored));
        }
    }
}
