//! Numbers short enough for a panel.

/// About three significant digits in at most six characters: `3`, `-0.25`, `17.5`, `1.20M`.
pub(super) fn brief(number: impl Into<f64>) -> String {
    let number = number.into();
    let (scaled, unit) = match number.abs() {
        0.0 => return "0".into(),
        ..9_999.5 => (number, ""),
        ..999.5e3 => (number / 1e3, "k"),
        ..999.5e6 => (number / 1e6, "M"),
        ..999.5e9 => (number / 1e9, "G"),
        _ => return format!("{number:.0e}"),
    };
    let decimals = match scaled.abs() {
        _ if scaled.fract() == 0.0 => 0,
        ..9.995 => 2,
        ..99.95 => 1,
        _ => 0,
    };
    format!("{scaled:.decimals$}{unit}")
}

/// `value` as a share of the largest magnitude among `peers`, from 0 to 1.
pub(super) fn scale_of(peers: impl IntoIterator<Item = f32>) -> impl Fn(f32) -> f32 {
    let largest =
        peers.into_iter().fold(f32::MIN_POSITIVE, |largest, peer| largest.max(peer.abs()));
    move |value| (value.abs() / largest).min(1.0)
}
