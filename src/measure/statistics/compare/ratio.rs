//! The ratio of two arms' interquartile means, and its interval.

use super::figure::{Figure, InterquartileMean, around};
use crate::{
    measure::stats::{
        normal_cdf, normal_quantile, select_quantile, standard_deviation, t_quantile,
    },
    random,
};

// Stored studies depend on these three.
const RESAMPLES: usize = 4000;
const SEED: u64 = 0;
/// Fewer runs have too few distinct resamples to reach into the tails.
const FEWEST_RUNS: usize = 5;

/// One arm's interquartile mean over another's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Ratio {
    pub value: f64,
    /// 95%. There is none unless both means have one, and the runs vary.
    pub interval: Option<[f64; 2]>,
}

/// The runs of one arm, ready to be set against those of any other.
pub(crate) struct Sample {
    mean: InterquartileMean,
    bootstrap: Option<Bootstrap>,
}

impl Sample {
    /// `None` without figures.
    pub fn of(figures: &[Figure]) -> Option<Self> {
        Some(Self { mean: InterquartileMean::of(figures)?, bootstrap: Bootstrap::of(figures) })
    }

    /// `None` if the other's mean is zero, if either is negative, or if both are only bounds.
    pub fn over(&self, other: &Self) -> Option<Ratio> {
        let value = self.mean.value / other.mean.value;
        let interval = match (&self.bootstrap, &other.bootstrap) {
            (Some(ours), Some(theirs)) => ours.interval_over(theirs),
            _ => self.yuen_interval(other, value),
        };
        let is_known = value.is_finite()
            && self.mean.value >= 0.0
            && other.mean.value > 0.0
            && !(self.mean.is_bound && other.mean.is_bound);
        is_known.then_some(Ratio { value, interval })
    }

    /// A t interval for trimmed means, on a log scale. It is too wide when runs of both arms fail.
    fn yuen_interval(&self, other: &Self, ratio: f64) -> Option<[f64; 2]> {
        let (error, degrees) = welch(self.mean.error?, other.mean.error?)?;
        (ratio > 0.0).then(|| around(ratio, error, degrees))
    }
}

/// The standard error of a difference and its degrees of freedom, from those of its two sides.
/// `None` if neither varies.
fn welch(first: (f64, f64), second: (f64, f64)) -> Option<(f64, f64)> {
    let [a, b] = [first.0 * first.0, second.0 * second.0];
    let degrees = (a + b) * (a + b) / (a * a / first.1 + b * b / second.1);
    (a + b > 0.0).then(|| ((a + b).sqrt(), degrees))
}

/// The logarithm of an arm's interquartile mean, as observed and in resamples of its runs.
struct Bootstrap {
    observed: f64,
    resampled: Vec<f64>,
    /// The standard error and its degrees of freedom.
    error: (f64, f64),
}

impl Bootstrap {
    /// `None` for few runs, and if a resample could give a bound or zero.
    fn of(figures: &[Figure]) -> Option<Self> {
        let runs = figures.len();
        if runs < FEWEST_RUNS || figures.iter().any(|it| it.is_bound || it.value <= 0.0) {
            return None;
        }
        let mut sorted: Vec<f64> = figures.iter().map(|figure| figure.value).collect();
        sorted.sort_by(f64::total_cmp);
        let mut copies = vec![1; runs];
        let observed = log_mean(&sorted, &copies);
        let mut stream = random::stream(SEED);
        let resample = |_| {
            copies.fill(0);
            (0..runs).for_each(|_| copies[random::below(&mut stream, runs)] += 1);
            log_mean(&sorted, &copies)
        };
        let resampled: Vec<f64> = (0..RESAMPLES).map(resample).collect();
        // Rounding would give equal runs a tiny error.
        let error = if sorted[0] < sorted[runs - 1] { standard_deviation(&resampled) } else { 0.0 };
        Some(Self { observed, resampled, error: (error, (runs - 1) as f64) })
    }

    /// Efron's bias-corrected percentile interval. A bootstrap of few runs is too narrow, so Welch's
    /// t quantile takes the place of the normal one.
    fn interval_over(&self, other: &Self) -> Option<[f64; 2]> {
        let (_, degrees) = welch(self.error, other.error)?;
        // Every arm has the same stream, so resamples with the same index are not independent.
        let pairs = self.resampled.iter().zip(other.resampled.iter().rev());
        let mut differences: Vec<f64> = pairs.map(|(ours, theirs)| ours - theirs).collect();

        let observed = self.observed - other.observed;
        let below = differences.iter().filter(|&&it| it < observed).count();
        let up_to = differences.iter().filter(|&&it| it <= observed).count();
        let share = (below + up_to) as f64 / (2 * RESAMPLES) as f64;
        let (bias, t) = (normal_quantile(share.clamp(0.01, 0.99)), t_quantile(0.975, degrees));
        let shares = [-t, t].map(|side| normal_cdf(2.0 * bias + side));
        Some(shares.map(|share| libm::exp(select_quantile(&mut differences, share))))
    }
}

/// The logarithm of the interquartile mean of a sample with so many copies of each sorted value.
fn log_mean(sorted: &[f64], copies: &[usize]) -> f64 {
    let trimmed = sorted.len() / 4;
    let rank_in_middle = |rank: usize| rank.clamp(trimmed, sorted.len() - trimmed);
    let (mut sum, mut rank) = (0.0, 0);
    for (value, count) in sorted.iter().zip(copies) {
        sum += value * (rank_in_middle(rank + count) - rank_in_middle(rank)) as f64;
        rank += count;
    }
    libm::log(sum / (sorted.len() - 2 * trimmed) as f64)
}
