//! Writing JSON, with this crate's errors.

use serde::Serialize;
use serde_json::Value;

use crate::{Error, Result};

/// On one line.
pub(crate) fn compact(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(failed)
}

/// Indented, and ending in a line break.
pub(crate) fn pretty(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value).map_err(failed)? + "\n")
}

/// As a tree, to be edited or searched.
pub(crate) fn tree(value: &impl Serialize) -> Result<Value> {
    serde_json::to_value(value).map_err(failed)
}

fn failed(cause: serde_json::Error) -> Error {
    Error::Failed(format!("cannot format JSON: {cause}"))
}
