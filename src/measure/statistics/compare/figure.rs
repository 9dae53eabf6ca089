//! The result of one run, and the interquartile mean of an arm's runs.

use serde::Serialize;

use crate::measure::stats::{mean, standard_deviation, t_quantile};

/// What one run achieved. Higher is better.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Figure {
    pub value: f64,
    /// The truth is only known to be at least `value`.
    pub is_bound: bool,
}

impl Figure {
    pub fn measured(value: f64) -> Self {
        Self { value, is_bound: false }
    }

    pub fn at_least(value: f64) -> Self {
        Self { value, is_bound: true }
    }

    /// 1 if this is known to beat `other`, a half for a tie, else 0. Nothing beats a bound.
    pub(super) fn points_against(self, other: Self) -> f64 {
        match (self.is_bound, other.is_bound) {
            (_, false) if self.value > other.value => 1.0,
            (_, false) if self.value == other.value => 0.5,
            _ => 0.0,
        }
    }
}

/// The mean of the runs that remain when the best and the worst quarter are set aside.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct InterquartileMean {
    pub value: f64,
    /// Some run that counts gave only a lower bound, so this is one too.
    pub is_bound: bool,
    /// 95%. There is none for a single run or for a bound.
    pub interval: Option<[f64; 2]>,
    /// The standard error of the logarithm and its degrees of freedom, if it has one.
    #[serde(skip)]
    pub(super) error: Option<(f64, f64)>,
}

impl InterquartileMean {
    /// `None` without figures.
    pub fn of(figures: &[Figure]) -> Option<Self> {
        let mut sorted = figures.to_vec();
        sorted.sort_by(|a, b| a.value.total_cmp(&b.value));
        let trimmed = sorted.len() / 4;
        let (counted, _) = sorted.split_at(sorted.len() - trimmed);
        // A bound in the top quarter does no harm: it would stay there however high it really is.
        let is_bound = counted.iter().any(|figure| figure.is_bound);
        let middle: Vec<f64> = counted[trimmed..].iter().map(|figure| figure.value).collect();
        let (&low, &high) = (middle.first()?, middle.last()?);
        let value = mean(&middle);

        // Tukey and McLaughlin's interval, from the winsorized variance, and on a log scale, as
        // results are positive and skewed. Of the two ways to get a relative error it takes the
        // larger: either alone covers too seldom when one run is several times another.
        let winsorized: Vec<f64> = sorted.iter().map(|f| f.value.clamp(low, high)).collect();
        let (all, kept) = (sorted.len() as f64, middle.len() as f64);
        let factor = ((all - 1.0) / (kept * (kept - 1.0))).sqrt();
        let has_interval = middle.len() > 1 && !is_bound;
        // A formula may be negative, and then has no logarithm.
        if has_interval && low < 0.0 {
            let margin = t_quantile(0.975, kept - 1.0) * standard_deviation(&winsorized) * factor;
            let interval = Some([value - margin, value + margin]);
            return Some(Self { value, is_bound, interval, error: None });
        }
        let error = has_interval.then(|| {
            let logs: Vec<f64> = winsorized.iter().copied().map(libm::log).collect();
            let spreads = [standard_deviation(&winsorized) / value, standard_deviation(&logs)];
            let spread =
                spreads.into_iter().filter(|spread| spread.is_finite()).fold(0.0, f64::max);
            (spread * factor, kept - 1.0)
        });
        let interval = error.map(|(error, degrees)| around(value, error, degrees));
        Some(Self { value, is_bound, interval, error })
    }
}

/// The 95% interval of a value whose logarithm has this standard error.
pub(super) fn around(value: f64, error: f64, degrees: f64) -> [f64; 2] {
    let factor = libm::exp(t_quantile(0.975, degrees) * error);
    [value / factor, value * factor]
}
