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

/// What is in doubt about a count such as `32.000`, whose point may mark thousands or decimals.
pub(crate) fn doubt_about_count(text: &str) -> Option<String> {
    let text = text.trim();
    let (first, rest) = text.strip_prefix(['+', '-']).unwrap_or(text).split_once(['.', ','])?;
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
    let follow = rest.split(['.', ',']).all(|group| group.len() == 3 && is_digits(group));
    (leads && follow && text.len() < 30).then(|| {
        format!(
            "`{text}` is ambiguous, since a point or a comma may mark decimals or thousands; write \
             the count without them, such as {first} or {}",
            text.replace(['.', ','], "_")
        )
    })
}

/// Whether a number must stay text in a tree: as a float, `32.000` would look like `32.0`.
pub(super) fn stays_text(number: &str) -> bool {
    number.ends_with('0') && doubt_about_count(number).is_some()
}

/// The value for display, in which a number that had to stay text is a number again.
pub(crate) fn with_plain_numbers(value: &Value) -> Value {
    match value {
        Value::String(text) if stays_text(text) => {
            float::<f64>(value).map_or(value.clone(), Value::from)
        }
        Value::Array(items) => items.iter().map(with_plain_numbers).collect(),
        _ => value.clone(),
    }
}

/// The float nearest to `value`, which may be infinite or NaN.
///
/// This goes through the decimal digits because narrowing an `f64` rounds a second time, which
/// turns `7.038531e-26` into its neighbour.
pub(super) fn float<F: FromStr>(value: &Value) -> Option<F> {
    digits(value)?.parse().ok()
}

pub(super) fn digits(value: &Value) -> Option<String> {
    match value {
        Value::Number(number) => Some(number.to_string()),
        Value::String(text) => Some(text.trim().replace('_', "")),
        _ => None,
    }
}
