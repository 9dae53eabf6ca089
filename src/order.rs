//! Sorting by a floating-point key.

/// Sorts by rising `key`, in the order of [`f64::total_cmp`]. Equal items keep their order.
///
/// All callers share one compiled sort of whole numbers, where `sort_by` would compile one for each.
pub(crate) fn sort_by_float<T, K: Into<f64>>(items: &mut [T], key: impl Fn(&T) -> K) {
    items.sort_by_cached_key(|item| {
        let bits = key(item).into().to_bits() as i64;
        if bits < 0 { bits ^ i64::MAX } else { bits }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_stable_sort_by_total_order() {
        let keys = [2.0, -1.0, f64::INFINITY, 0.0, -3.5, -0.0, 2.0, -1.0, 1e-310, f64::MIN];
        let (mut ours, mut theirs): (Vec<_>, Vec<_>) = (0..keys.len()).map(|it| (it, it)).unzip();
        sort_by_float(&mut ours, |&at| keys[at]);
        theirs.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
        assert_eq!(ours, theirs);
    }
}
