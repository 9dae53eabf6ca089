//! The checkpoint file: a tag, a format version, a checksum and the encoded state.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize};

use super::{log::Mark, training::State};
use crate::{Result, codec};

const TAG: &[u8; 8] = b"evomino\0";
const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 30;

/// All that a run needs to go on after a generation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    /// The experiment's identity as TOML. A hash would change when a later version adds a key.
    pub settings: String,
    pub state: State,
    pub optimizer: Vec<u8>,
    /// How far `generations.csv` and `leaders.csv` had come.
    pub logs: [Mark; 2],
}

impl Checkpoint {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let body = codec::encode(self)?;
        let checksum = crc32fast::hash(&body);
        Ok([&TAG[..], &FORMAT.to_le_bytes(), &checksum.to_le_bytes(), &body].concat())
    }

    /// The error says what is wrong with the file.
    pub fn read(path: &Path) -> Result<Self, String> {
        let unreadable = |cause| format!("cannot be read: {cause}");
        if fs::metadata(path).map_err(unreadable)?.len() > MAX_BYTES {
            return Err("is too large to be a checkpoint".into());
        }
        Self::from_bytes(&fs::read(path).map_err(unreadable)?)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |how: &str| format!("is damaged ({how})");
        let rest = bytes.strip_prefix(TAG).ok_or_else(|| damaged("it has no header"))?;
        let (format, rest) = rest.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
        let (checksum, body) =
            rest.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
        let format = u32::from_le_bytes(*format);
        if format != FORMAT {
            return Err(format!("has format {format}, and this version reads format {FORMAT}"));
        }
        if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
            return Err(damaged("its checksum is wrong"));
        }
        codec::decode(body).map_err(|cause| damaged(&cause.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_changed_byte_and_any_cut_is_noticed() {
        let checkpoint = Checkpoint { optimizer: vec![1, 2, 3], ..Checkpoint::default() };
        let bytes = checkpoint.to_bytes().unwrap();
        assert_eq!(Checkpoint::from_bytes(&bytes), Ok(checkpoint));
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 4;
            assert!(Checkpoint::from_bytes(&changed).is_err());
            assert!(Checkpoint::from_bytes(&bytes[..index]).is_err());
        }
    }
}
