//! How a run's CSV and JSON files are written and read.

use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result, settings};

const MAX_FILE_BYTES: u64 = 4 << 30;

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

/// The columns of the CSV `text` that `header` names, in its order and under it. One that the text
/// lacks is empty.
pub(super) fn select_columns(text: &[u8], header: &str) -> Result<Vec<u8>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text);
    let rows: Vec<csv::StringRecord> = reader.records().flatten().collect();
    let place = |name| rows.first()?.iter().position(|own| own == name);
    let places: Vec<Option<usize>> = header.split(',').map(place).collect();
    let cells = rows.iter().skip(1).map(|row| {
        places.iter().map(|place| place.and_then(|it| row.get(it)).unwrap_or("")).collect()
    });
    to_csv([header.split(',').collect::<Vec<_>>()].into_iter().chain(cells), false)
}

pub(super) fn read(path: &Path) -> Result<String> {
    settings::read_text(path, MAX_FILE_BYTES)
}

/// A file in the form that evomino writes it, however it was saved since.
pub(crate) fn read_clean(path: &Path) -> Result<String> {
    Ok(clean(&read(path)?, &path.to_string_lossy()))
}

/// The `text` of the file `name`, with no needless quotes or spaces and with a last line end.
pub(super) fn clean(text: &str, name: &str) -> String {
    if !name.ends_with(".csv") {
        return format!("{}\n", text.trim_end());
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    // Neither side can fail, on text in memory and with rows of any length.
    for record in reader.records().flatten().filter(|record| !record.as_slice().is_empty()) {
        let _ = writer.write_record(&record);
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
}

/// Parses the CSV that was read from `path`.
pub(crate) fn from_csv<T: DeserializeOwned>(text: &str, path: &Path) -> Result<Vec<T>> {
    let rows = csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>();
    rows.map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))
}
