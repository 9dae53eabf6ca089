//! Averages and quantiles. Results depend on these, so they use `libm` and give the same bits on
//! every platform, which the statistics crates do not promise.

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Of a sample: with `n - 1` degrees of freedom, and zero for a single value.
pub(crate) fn standard_deviation(values: &[f64]) -> f64 {
    let mean = mean(values);
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    (squares / (values.len().max(2) - 1) as f64).sqrt()
}

/// Interpolates between the values of a sorted sample that is not empty.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

/// The same for a sample in any order, without the cost of sorting it.
pub(crate) fn select_quantile(values: &mut [f64], share: f64) -> f64 {
    let place = share * (values.len() - 1) as f64;
    let (_, &mut below, rest) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let above = rest.iter().copied().reduce(f64::min).unwrap_or(below);
    quantile(&[below, above], place.fract())
}

/// The median of a sample that is not empty, and its 95% interval if the sample is large enough.
pub(crate) fn median(mut values: Vec<f64>) -> (f64, Option<[f64; 2]>) {
    values.sort_by(f64::total_cmp);
    // How many values lie below the median is binomial, whatever their law.
    let count = values.len() as f64;
    let rank = ((count + 1.0 - 1.959_964 * count.sqrt()) / 2.0) as usize;
    (quantile(&values, 0.5), (rank > 0).then(|| [values[rank - 1], values[values.len() - rank]]))
}

pub(crate) fn normal_quantile(p: f64) -> f64 {
    solve(p, -40.0, 40.0, normal_cdf)
}

/// The chance that a standard normal variable is at most `z`.
pub(crate) fn normal_cdf(z: f64) -> f64 {
    libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0
}

/// Of Student's t distribution.
pub(crate) fn t_quantile(p: f64, degrees: f64) -> f64 {
    use std::f64::consts::FRAC_PI_2;
    libm::tan(solve(p, -FRAC_PI_2, FRAC_PI_2, |angle| t_cdf(libm::tan(angle), degrees)))
}

/// The chance that Student's t is at most `t`.
pub(crate) fn t_cdf(t: f64, degrees: f64) -> f64 {
    let tail = incomplete_beta(degrees / (degrees + t * t), degrees / 2.0, 0.5) / 2.0;
    if t < 0.0 { tail } else { 1.0 - tail }
}

/// Of the sum of `shape` exponentials of mean one.
pub(crate) fn gamma_quantile(p: f64, shape: u64) -> f64 {
    let k = shape as f64;
    if shape > 50 {
        // Wilson and Hilferty's cube, good to five digits here.
        let root = 1.0 - 1.0 / (9.0 * k) + normal_quantile(p) / (3.0 * k.sqrt());
        return k * root * root * root;
    }
    solve(p, 0.0, 200.0, |x| {
        let series = (1..shape).rev().fold(1.0, |sum, term| 1.0 + sum * x / term as f64);
        1.0 - series * libm::exp(-x)
    })
}

/// Wilson's 95% interval for a share, which stays honest near none and all.
pub(crate) fn share_interval(hits: u64, trials: u64) -> [f64; 2] {
    wilson(hits as f64, trials as f64)
}

/// The same for trials that come in pairs. A pair counts as two trials if its results are
/// independent, and as one if they always agree.
pub(crate) fn share_interval_of_pairs(results: &[bool]) -> [f64; 2] {
    let count = |results: &[bool]| results.iter().filter(|&&is_hit| is_hit).count() as f64;
    let (hits, trials) = (count(results), results.len() as f64);
    let share = hits / trials;
    let surprise = |pair: &[bool]| count(pair) - share * pair.len() as f64;
    let variance: f64 = results.chunks(2).map(|pair| surprise(pair) * surprise(pair)).sum();
    let if_independent = hits * (1.0 - share);
    let widest = trials / (trials / 2.0).ceil();
    let inflation = match if_independent > 0.0 {
        true => (variance / if_independent).clamp(1.0, widest),
        false => widest,
    };
    wilson(hits / inflation, trials / inflation)
}

fn wilson(hits: f64, trials: f64) -> [f64; 2] {
    let z = normal_quantile(0.975);
    let half_width = z * (hits * (trials - hits) / trials + z * z / 4.0).sqrt();
    let [low, high] =
        [-half_width, half_width].map(|side| (hits + z * z / 2.0 + side) / (trials + z * z));
    // Rounding must not leave the share itself outside.
    [low.max(0.0).min(hits / trials), high.min(1.0).max(hits / trials)]
}

/// Where a rising function takes the value `target`, by bisection.
fn solve(target: f64, mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        *if function(middle) < target { &mut low } else { &mut high } = middle;
    }
    (low + high) / 2.0
}

/// The regularised incomplete beta function, by its hypergeometric series (DLMF 8.17.8).
fn incomplete_beta(x: f64, a: f64, b: f64) -> f64 {
    if x > (a + 1.0) / (a + b + 2.0) {
        return 1.0 - incomplete_beta(1.0 - x, b, a);
    }
    let (mut sum, mut term, mut n) = (1.0, 1.0, 0.0);
    while term > sum * 1e-16 {
        term *= x * (a + b + n) / (a + 1.0 + n);
        sum += term;
        n += 1.0;
    }
    let log_beta = libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b);
    sum * libm::exp(a * libm::log(x) + b * libm::log1p(-x) - log_beta) / a
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_newcombes_worked_examples() {
        for (hits, trials, expected) in [(81, 263, [2553.0, 3662.0]), (0, 20, [0.0, 1611.0])] {
            assert_eq!(share_interval(hits, trials).map(|end| (end * 1e4).round()), expected);
        }
    }

    #[test]
    fn selecting_a_quantile_gives_the_bits_that_sorting_does() {
        let values = [0.3, -1.7, 0.3, 9.1, 2.2, -0.4, 5.0];
        let mut sorted = values;
        sorted.sort_by(f64::total_cmp);
        for share in (0..=60).map(|step| f64::from(step) / 60.0) {
            assert_eq!(select_quantile(&mut values.clone(), share), quantile(&sorted, share));
        }
    }

    #[test]
    fn the_median_of_a_hundred_lies_between_the_tabled_ranks() {
        assert_eq!(median((1..=100).map(f64::from).collect()), (50.5, Some([40.0, 61.0])));
        assert_eq!(median(vec![3.0, 1.0, 2.0, 5.0, 4.0]), (3.0, None));
    }

    #[test]
    fn quantiles_match_the_tables() {
        for (found, tabled) in [
            (normal_quantile(0.975), 1.959964),
            (t_quantile(0.975, 1.0), 12.706205),
            (t_quantile(0.975, 9.0), 2.262157),
            (t_quantile(0.005, 30.0), -2.749996),
            (t_quantile(0.975, 1000.0), 1.962339),
            (gamma_quantile(0.025, 1), 0.025318),
            (gamma_quantile(0.975, 10), 17.084803),
            (gamma_quantile(0.025, 100), 81.363991),
            (quantile(&[1.0, 2.0, 6.0], 0.75), 4.0),
            (standard_deviation(&[1.0, 3.0, 5.0]), 2.0),
        ] {
            assert!((found / tabled - 1.0).abs() < 5e-5, "{found} is not {tabled}");
        }
    }
}
