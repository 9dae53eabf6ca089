//! Numbers in any of their notations, converted exactly or not at all.

use std::str::FromStr;

use serde_json::Value;

/// The whole number that `value` stands for: `10000`, `1e4` and `"10_000"` are the same.
pub(super) fn whole(value: &Value) -> Option<i128> {
    let digits = digits(value)?;
    digits.parse().ok().or_else(|| {
        // A float prints with a point unless it is whole. Past 15 significant digits it may
        // already differ from what was written, which would silently change a seed.
        let plain = digits.parse::<f64>().ok()?.to_string();
        let exact = plain.trim_matches(['-', '0']).len() <= f64::DIGITS as usize;
        plain.parse().ok().filter(|_| exact)
    })
}

/// The float nearest to `value`, which may be infinite or NaN.
///
/// This goes through the decimal digits because narrowing an `f64` rounds a second time, which
/// turns `7.038531e-26` into its neighbour.
pub(super) fn float<F: FromStr>(value: &Value) -> Option<F> {
    digits(value)?.parse().ok()
}

fn digits(value: &Value) -> Option<String> {
    match value {
        Value::Number(number) => Some(number.to_string()),
        Value::String(text) => Some(text.trim().replace('_', "")),
        _ => None,
    }
}
