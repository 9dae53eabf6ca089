//! Large counts as a reader wants them. The progress bars' library cannot be built for a browser.

/// "1,234,567".
pub(crate) fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
