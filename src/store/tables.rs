//! How a run's CSV and JSON files are written and read.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result, train::GenerationRow};

/// The text of a JSON file.
pub(crate) fn to_json(value: &impl Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value);
    Ok(text.map_err(|cause| Error::Failed(format!("cannot format JSON: {cause}")))? + "\n")
}

/// Rows as CSV, under a header if asked.
pub(super) fn to_csv<T: Serialize>(
    rows: impl IntoIterator<Item = T>,
    header: bool,
) -> Result<Vec<u8>> {
    let failed = |cause: String| Error::Failed(format!("cannot format a table: {cause}"));
    let mut writer = csv::WriterBuilder::new().has_headers(header).from_writer(Vec::new());
    rows.into_iter()
        .try_for_each(|row| writer.serialize(row))
        .map_err(|e| failed(e.to_string()))?;
    writer.into_inner().map_err(|e| failed(e.to_string()))
}

/// A generation's line of `leaders.csv`, after the header if it is the first.
pub(super) fn leader_csv(generation: u64, weights: &[f32]) -> String {
    let mut text = String::new();
    if generation == 1 {
        text += "generation";
        text.extend((0..weights.len()).map(|index| format!(",w{index}")));
        text += "\n";
    }
    text += &generation.to_string();
    // Rust prints the shortest digits that read back as the same bits.
    text.extend(weights.iter().map(|weight| format!(",{weight}")));
    text + "\n"
}

/// A file's lines, each with its line break. A last line without one is left out: it is still being
/// written, or a crash cut it short.
pub(super) fn whole_lines(path: &Path) -> Result<impl Iterator<Item = Result<Vec<u8>>>> {
    let unreadable = |e: io::Error| Error::Input(format!("cannot read {}: {e}", path.display()));
    let mut reader = BufReader::new(File::open(path).map_err(unreadable)?);
    Ok(std::iter::from_fn(move || {
        let mut line = Vec::new();
        match reader.read_until(b'\n', &mut line) {
            Ok(_) => line.ends_with(b"\n").then_some(Ok(line)),
            Err(cause) => Some(Err(unreadable(cause))),
        }
    }))
}

/// Parses the CSV that was read from `path`.
pub(super) fn from_csv<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<Vec<T>> {
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(bytes);
    let rows = reader.deserialize().collect::<Result<_, _>>();
    rows.map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))
}

/// The rows of a `generations.csv`. A run that has finished no generation may have no such file.
pub(super) fn read_generations(path: &Path) -> Result<Vec<GenerationRow>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    from_csv(&whole_lines(path)?.collect::<Result<Vec<_>>>()?.concat(), path)
}

/// The weights of one generation in a `leaders.csv`.
pub(super) fn read_leader(path: &Path, generation: u64) -> Result<Vec<f32>> {
    let start = format!("{generation},");
    for (index, line) in whole_lines(path)?.enumerate() {
        if let Some(weights) = String::from_utf8_lossy(&line?).strip_prefix(&start) {
            let parse = |cell: &str| {
                cell.parse().map_err(|_| {
                    let (path, line) = (path.display(), index + 1);
                    Error::Input(format!("{path}, line {line}: `{cell}` is not a number"))
                })
            };
            return weights.split(',').map(str::trim).map(parse).collect();
        }
    }
    Err(Error::Input(format!("{} has no row for generation {generation}", path.display())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaders_read_back_bit_for_bit_and_a_torn_row_is_no_row() {
        let weights = [0.1, -0.0, f32::MIN_POSITIVE, f32::MAX, 1.0 / 3.0, 1e-45];
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = leader_csv(1, &[0.0; 6]) + &leader_csv(2, &weights) + "3,0.5,0.2";
        std::fs::write(&file, text).unwrap();
        let read = read_leader(file.path(), 2).unwrap();
        assert!(read.into_iter().map(f32::to_bits).eq(weights.map(f32::to_bits)));
        assert!(read_leader(file.path(), 3).is_err());
    }
}
