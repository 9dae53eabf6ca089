//! What JSON's parser must not see of a number, or would forget.

use super::numbers::stays_text;

/// Cuts JSON into strings, single marks and the words between them, such as numbers.
fn tokens(mut json: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_mark = |c: char| c.is_ascii_whitespace() || "[]{},:\"".contains(c);
        let mut escaped = false;
        let closes = |c| {
            let is_end = c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            is_end
        };
        let length = match json.chars().next()? {
            '"' => json[1..].find(closes).map(|end| end + 2),
            first if is_mark(first) => Some(1),
            _ => json.find(is_mark),
        };
        let token;
        (token, json) = json.split_at(length.unwrap_or(json.len()));
        Some(token)
    })
}

/// Rewrites `10_000` outside strings as `10000 `, which keeps later columns where they were.
pub(super) fn without_digit_separators(json: &str) -> String {
    let mut plain = String::with_capacity(json.len());
    for token in tokens(json) {
        let between_digits = |(at, _)| {
            let is_digit = |c: char| c.is_ascii_digit();
            token[..at].ends_with(is_digit) && token[at + 1..].starts_with(is_digit)
        };
        if token.starts_with('"') || !token.match_indices('_').all(between_digits) {
            plain += token;
        } else {
            plain.extend(token.split('_').chain(token.matches('_').map(|_| " ")));
        }
    }
    plain
}

/// Turns the numbers that must stay text into strings.
pub(super) fn with_doubtful_numbers_quoted(json: &str) -> String {
    let quote = |token| if stays_text(token) { "\"" } else { "" };
    tokens(json).flat_map(|token| [quote(token), token, quote(token)]).collect()
}
