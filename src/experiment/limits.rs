//! The limits that several of an experiment's tables share.

use crate::error::Invalid;

/// TOML's largest integer.
pub(crate) const MAX_INTEGER: u64 = i64::MAX as u64;
pub(super) const MAX_GENERATIONS: u64 = 10_000_000;
pub(super) const MAX_POPULATION: usize = 100_000;
pub(super) const MAX_GAMES_PER_GENERATION: u64 = 10_000_000;
pub(super) const MAX_WEIGHTS_PER_GENERATION: u64 = 50_000_000;

/// Refuses a `population` whose members together have more than `limit` of `what`.
pub(super) fn check_product(
    population: usize,
    what: &str,
    each: u64,
    limit: u64,
) -> Result<(), Invalid> {
    if population as u64 * each <= limit {
        return Ok(());
    }
    let problem = format!(
        "{population} members with {each} {what} each are past the limit of {limit} {what} a \
         generation; the nearest valid population is {}",
        limit / each
    );
    Err(Invalid::new("evolution.population", problem))
}
