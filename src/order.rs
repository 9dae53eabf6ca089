//! Sorts that share their code. The standard ones are compiled anew for each caller, which adds
//! seconds to a build, so they are kept for long lists of plain numbers.

use std::cmp::Ordering;

/// In all of these, equal items keep their order.
pub(crate) trait StableSort<T> {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn stable_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.stable_sort_by(|a, b| key(a).cmp(&key(b)));
    }

    /// By rising `key`, in the order of [`f64::total_cmp`].
    fn stable_sort_by_float<K: Into<f64>>(&mut self, key: impl Fn(&T) -> K) {
        self.stable_sort_by(|a, b| key(a).into().total_cmp(&key(b).into()));
    }
}

impl<T> StableSort<T> for [T] {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps_that_sort(self.len(), &|a, b| compare(&self[a], &self[b]));
        for (place, other) in swaps.into_iter().enumerate() {
            self.swap(place, other);
        }
    }
}

/// For each place in turn, the one to swap it with.
fn swaps_that_sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..count {
        // An item from an earlier place has been swapped away since.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random;

    #[test]
    fn it_agrees_with_a_stable_sort_by_total_order() {
        let keys = [2.0, -1.0, f64::INFINITY, 0.0, -3.5, -0.0, 2.0, -1.0, 1e-310, f64::MIN];
        let mut stream = random::stream(1);
        for count in 0..60 {
            let item = |index| (keys[random::below(&mut stream, keys.len())], index);
            let mut ours: Vec<(f64, usize)> = (0..count).map(item).collect();
            let mut theirs = ours.clone();
            ours.stable_sort_by_float(|it| it.0);
            theirs.sort_by(|a, b| a.0.total_cmp(&b.0));
            assert_eq!(ours, theirs);
        }
    }
}
