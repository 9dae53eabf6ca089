//! Text files, in the encodings that editors and shells save them in.

use std::{fs::File, io::Read, path::Path};

use crate::{Error, Result};

/// Reads UTF-8 or UTF-16, with or without a byte-order mark. Every line ends in `\n` afterwards.
pub(crate) fn read_text(path: impl AsRef<Path>, max_bytes: u64) -> Result<String> {
    let path = path.as_ref();
    read_bytes(path, max_bytes)
        .and_then(decode)
        .map_err(|cause| Error::Input(format!("cannot read {}: {cause}", path.display())))
}

fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, String> {
    let too_large = || format!("it is larger than the limit of {max_bytes} bytes");
    let metadata = path.metadata().map_err(|cause| cause.to_string())?;
    if metadata.is_dir() {
        return Err("it is a folder, not a file".into());
    }
    if metadata.len() > max_bytes {
        return Err(too_large());
    }
    // Pipes and devices claim a length of zero, and may never end.
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes))
        .map_err(|cause| cause.to_string())?;
    if bytes.len() as u64 > max_bytes { Err(too_large()) } else { Ok(bytes) }
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    // Without a mark, UTF-16 shows in the zero half of its first character, which is ASCII.
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => decode_utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|cause| {
            let valid = &cause.as_bytes()[..cause.utf8_error().valid_up_to()];
            let line = valid.split(|&byte| byte == b'\n').count();
            format!("line {line} is not UTF-8 or UTF-16 text")
        })?,
    };
    if text.contains('\0') {
        return Err("it is not UTF-8 or UTF-16 text".into());
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, rest) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok().filter(|_| rest.is_empty()).ok_or_else(|| "it is not UTF-8 or UTF-16 text".into())
}
