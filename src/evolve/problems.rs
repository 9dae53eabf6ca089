//! The usual test functions, on which strategies are held to their authors' packages.

use super::{
    EvolverSettings, Genome,
    tests::{genome, step},
};

/// A function to minimise. Each has its minimum of zero at the origin.
pub(super) type Problem = fn(&[f64]) -> f64;

pub(super) fn sphere(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x).sum()
}

pub(super) fn ellipsoid(x: &[f64]) -> f64 {
    let steepness = |i: usize| libm::pow(1e6, i as f64 / (x.len() - 1) as f64);
    x.iter().enumerate().map(|(i, x)| steepness(i) * x * x).sum()
}

pub(super) fn rosenbrock(x: &[f64]) -> f64 {
    let valley = |a: f64, b: f64| (a + 1.0) * (a + 1.0) - (b + 1.0);
    x.windows(2).map(|x| 100.0 * valley(x[0], x[1]) * valley(x[0], x[1]) + x[0] * x[0]).sum()
}

/// The median over 21 seeds of the evaluations from (-1, ..., -1) to a value below 1e-8.
pub(super) fn median_evaluations(
    problem: Problem,
    settings: &dyn EvolverSettings,
    n: usize,
    population: usize,
) -> usize {
    let genome = Genome { centre: vec![-1.0; n], has_start: true, ..genome(&[n]) };
    let mut counts = Vec::from_iter((1..=21).map(|seed| {
        let mut optimizer = settings.build(population, &genome);
        let (mut best, mut count) = (f64::INFINITY, 0);
        while best >= 1e-8 && count < 30_000 {
            step(&mut *optimizer, seed << 32 | count as u64, |member| {
                let value = problem(&Vec::from_iter(member.iter().copied().map(f64::from)));
                best = best.min(value);
                -value
            });
            count += population;
        }
        count
    }));
    counts.sort_unstable();
    counts[10]
}
