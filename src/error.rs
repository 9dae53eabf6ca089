//! The one error type, sorted by whose fault it is.

use std::{fmt, io, path::PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. The message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument, setting or file is wrong.
    #[error("{0}")]
    Input(String),
    /// The input was fine, but the work could not be finished.
    #[error("{0}")]
    Failed(String),
    /// The caller asked the work to stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// For `map_err`: a failure to do `action` ("write", "create") to `path`.
    pub(crate) fn io(action: &str, path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Failed(format!("cannot {action} {}: {cause}", path.into().display()))
    }
}

/// A setting whose value is not allowed, before it is known which file it came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Invalid {
    /// The dotted key, such as `game.width`.
    pub key: String,
    pub problem: String,
}

impl Invalid {
    pub fn new(key: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { key: key.into(), problem: problem.into() }
    }

    /// Checks that `value` lies in `range`, and names the nearest value that does.
    pub fn unless_in<T: PartialOrd + fmt::Display>(
        key: &str,
        value: T,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        let (low, high) = range.into_inner();
        let nearest = if value > high { &high } else { &low };
        let problem =
            format!("{value} is not in {low} to {high}; the nearest valid value is {nearest}");
        Err(Self::new(key, problem))
    }

    /// The same fault, seen from the table that holds this one as `table`.
    pub fn within(self, table: &str) -> Self {
        Self { key: format!("{table}.{}", self.key), ..self }
    }

    /// [`Self::within`], for `map_err`.
    pub fn inside(table: &str) -> impl Fn(Self) -> Self {
        move |invalid| invalid.within(table)
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`: {}", self.key, self.problem)
    }
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::Input(invalid.to_string())
    }
}
