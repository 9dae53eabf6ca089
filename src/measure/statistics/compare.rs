//! Statistics across training runs. The unit is the run: games of one champion are not independent
//! evidence about the method that produced it.

mod figure;
mod ratio;

use serde::Serialize;

pub(crate) use self::{
    figure::{Figure, InterquartileMean},
    ratio::Sample,
};
use super::stats::{normal_cdf, normal_quantile};

/// The most that the chance of naming any false winner may be, over all the pairs of a study.
pub(crate) const SIGNIFICANCE: f64 = 0.05;
/// The chance of a verdict that `seeds_to_settle` aims for.
const POWER: f64 = 0.8;
/// No study has more seeds than this.
pub(crate) const MAX_SEEDS: usize = 1000;

/// What the runs of two arms show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Finding {
    FirstWins,
    SecondWins,
    /// A single run says nothing about a method.
    OneSeed,
    /// The champions that outlived their games could tip the result.
    HiddenByBounds,
    Inconclusive,
}

/// The evidence about one pair of arms.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Evidence {
    pub finding: Finding,
    /// The share of pairings, of a run from each arm, that each arm wins, with ties split. The two
    /// fall short of 1 by the pairings that bounds leave undecided.
    pub chances: [f64; 2],
    /// Of the two-sided Mann-Whitney test.
    pub p_value: f64,
    /// After Holm's correction for the number of pairs.
    pub adjusted_p_value: f64,
    /// The seeds an arm that would likely give a verdict, if the difference is as it now looks.
    /// `None` when there is a verdict, or when more seeds are unlikely to bring one.
    pub seeds_to_settle: Option<usize>,
}

/// Judges each pair of arms, which are given by their indices.
pub(crate) fn judge(arms: &[Vec<Figure>], pairs: &[[usize; 2]]) -> Vec<Evidence> {
    let all_pairings: Vec<Pairings> =
        pairs.iter().map(|&[a, b]| Pairings::of(&arms[a], &arms[b])).collect();
    let p_values: Vec<f64> =
        all_pairings.iter().map(|pairings| pairings.p_value(pairings.lead())).collect();
    let level = SIGNIFICANCE / pairs.len() as f64;
    let judge_one = |((pairings, &p_value), adjusted_p_value): ((&Pairings, &f64), f64)| {
        let [first, second] = pairings.points;
        let if_bounds_fell_one_way = pairings.count() - first.min(second);
        let finding = if pairings.runs.iter().any(|&runs| runs < 2) {
            Finding::OneSeed
        } else if adjusted_p_value <= SIGNIFICANCE {
            if first > second { Finding::FirstWins } else { Finding::SecondWins }
        } else if if_bounds_fell_one_way - pairings.lead() > pairings.count() / 10.0 {
            Finding::HiddenByBounds
        } else {
            Finding::Inconclusive
        };
        Evidence {
            finding,
            chances: pairings.points.map(|points| points / pairings.count().max(1.0)),
            p_value,
            adjusted_p_value,
            seeds_to_settle: pairings.seeds_for(level).filter(|_| finding == Finding::Inconclusive),
        }
    };
    all_pairings.iter().zip(&p_values).zip(holm(&p_values)).map(judge_one).collect()
}

/// The fewest seeds with which a clean sweep names a winner, among so many pairs.
pub(crate) fn fewest_seeds(pairs: usize) -> usize {
    let suffices = |&seeds: &usize| {
        let sweep = Pairings { runs: [seeds; 2], points: [0.0; 2] };
        sweep.p_value(sweep.count()) * pairs as f64 <= SIGNIFICANCE
    };
    (2..MAX_SEEDS).find(suffices).unwrap_or(MAX_SEEDS)
}

/// Every run of one arm set against every run of another.
struct Pairings {
    runs: [usize; 2],
    points: [f64; 2],
}

impl Pairings {
    fn of(first: &[Figure], second: &[Figure]) -> Self {
        let points = |us: &[Figure], them: &[Figure]| {
            let pairings = us.iter().flat_map(|a| them.iter().map(|&b| a.points_against(b)));
            pairings.fold(0.0, |sum, points| sum + points)
        };
        Self {
            runs: [first.len(), second.len()],
            points: [points(first, second), points(second, first)],
        }
    }

    fn count(&self) -> f64 {
        (self.runs[0] * self.runs[1]) as f64
    }

    /// The points of the arm in front. Undecided pairings count against it, so a bound can hide a
    /// winner but never make one.
    fn lead(&self) -> f64 {
        self.points[0].max(self.points[1])
    }

    /// The chance that either arm would get so many points if both were the same method.
    fn p_value(&self, points: f64) -> f64 {
        // The number of orderings fits an i128 up to here.
        const EXACT_RUNS: usize = 100;
        let [m, n] = self.runs;
        let tail = if m + n <= EXACT_RUNS {
            let counts = orderings_by_points(m, n);
            counts[points as usize..].iter().sum::<i128>() as f64
                / counts.iter().sum::<i128>() as f64
        } else {
            let deviation = (self.count() * (m + n + 1) as f64 / 12.0).sqrt();
            let z = (points.floor() - 0.5 - self.count() / 2.0) / deviation;
            normal_cdf(-z)
        };
        (2.0 * tail).min(1.0)
    }

    /// Noether's sample size for the Mann-Whitney test at a level.
    fn seeds_for(&self, level: f64) -> Option<usize> {
        // One more win and one more loss, or a clean sweep of few runs would count as certainty.
        let edge = (self.lead() + 1.0) / (self.count() + 2.0) - 0.5;
        let z = normal_quantile(1.0 - level / 2.0) + normal_quantile(POWER);
        let seeds = (z * z / (6.0 * edge * edge)).ceil();
        let seeds = (seeds as usize).max(self.runs[0].min(self.runs[1]) + 1);
        (edge > 0.0 && seeds <= MAX_SEEDS).then_some(seeds)
    }
}

/// How many orderings of `m` and `n` runs give the first arm 0, 1, ... `m * n` points. These are
/// the coefficients of the product of (1 - q^(n+i)) / (1 - q^i) for i from 1 to `m`.
fn orderings_by_points(m: usize, n: usize) -> Vec<i128> {
    let mut counts = vec![0; m * n + 1];
    counts[0] = 1;
    for i in 1..=m {
        for points in (n + i..counts.len()).rev() {
            counts[points] -= counts[points - n - i];
        }
        for points in i..counts.len() {
            counts[points] += counts[points - i];
        }
    }
    counts
}

/// Holm's step-down correction, in the order given.
fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; order.len()];
    let mut highest: f64 = 0.0;
    for (rank, &index) in order.iter().enumerate() {
        highest = highest.max(p_values[index] * (order.len() - rank) as f64);
        adjusted[index] = highest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests;
