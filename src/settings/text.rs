//! Text files, in the encodings that editors and shells save them in.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use crate::{Error, Result};

/// Reads UTF-8, or UTF-16 that has a byte-order mark. Every line ends in `\n` afterwards.
pub(crate) fn read_text(path: impl AsRef<Path>, max_bytes: u64) -> Result<String> {
    let path = path.as_ref();
    // This also keeps the decoder's large tables out of the browser's download.
    if cfg!(target_family = "wasm") {
        return Err(Error::Input(format!(
            "cannot read {}: a browser has no files",
            path.display()
        )));
    }
    read_bytes(path, max_bytes)
        .and_then(decode)
        .map_err(|cause| Error::Input(format!("cannot read {}: {cause}", path.display())))
}

/// The same for all of the standard input.
pub(crate) fn read_standard_input(max_bytes: u64) -> Result<String> {
    read_to_end(io::stdin(), max_bytes)
        .and_then(decode)
        .map_err(|cause| Error::Input(format!("cannot read the standard input: {cause}")))
}

fn too_large(max_bytes: u64) -> String {
    format!("it is larger than the limit of {max_bytes} bytes")
}

fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, String> {
    let metadata = path.metadata().map_err(|cause| cause.to_string())?;
    if metadata.is_dir() {
        return Err("it is a folder, not a file".into());
    }
    if metadata.len() > max_bytes {
        return Err(too_large(max_bytes));
    }
    read_to_end(File::open(path).map_err(|cause| cause.to_string())?, max_bytes)
}

/// Pipes and devices claim a length of zero, and may never end.
fn read_to_end(source: impl Read, max_bytes: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    source
        .take(max_bytes.saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(|cause| cause.to_string())?;
    if bytes.len() as u64 > max_bytes { Err(too_large(max_bytes)) } else { Ok(bytes) }
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let is_fault = |c| c == '\0' || malformed && c == char::REPLACEMENT_CHARACTER;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.lines().position(|line| line.contains(is_fault)) {
        Some(index) => {
            Err(format!("line {} is not UTF-8, or UTF-16 with a byte-order mark", index + 1))
        }
        None => Ok(text),
    }
}
