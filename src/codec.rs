//! The binary encoding of saved state. No other file knows that it is bincode.

use bincode::config;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

/// The most that a decoded value may claim, so that a damaged length cannot exhaust memory.
const MAX_BYTES: usize = 1 << 29;

/// Encodes `value` with fixed-width little-endian numbers. Floats keep every bit.
pub(crate) fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    bincode::serde::encode_to_vec(value, config::legacy())
        .map_err(|cause| Error::Failed(format!("cannot encode the state: {cause}")))
}

/// Decodes a value that fills `bytes` exactly.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let damaged = |cause: String| Error::Input(format!("the saved state is damaged: {cause}"));
    let (value, used) =
        bincode::serde::decode_from_slice(bytes, config::legacy().with_limit::<MAX_BYTES>())
            .map_err(|cause| damaged(cause.to_string()))?;
    match bytes.len() - used {
        0 => Ok(value),
        extra => Err(damaged(format!("{extra} bytes follow its end"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_layout_is_fixed() {
        let value = (7u32, vec![1.0f32]);
        let bytes = [7, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x80, 0x3f];
        assert_eq!(encode(&value).unwrap(), bytes);
        assert_eq!(decode::<(u32, Vec<f32>)>(&bytes).unwrap(), value);
    }

    #[test]
    fn damage_is_an_error() {
        let bytes = encode("state").unwrap();
        assert!(decode::<String>(&bytes[..bytes.len() - 1]).is_err());
        assert!(decode::<String>(&[&bytes[..], &[0]].concat()).is_err());
        assert!(decode::<String>(&[0x7f; 16]).is_err());
        assert!(decode::<Vec<f64>>(&[0x7f; 16]).is_err());
    }
}
