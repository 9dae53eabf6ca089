//! How a strategy calms down in a long run, so that it goes on improving under noise.
//!
//! Near the top, a generation's ranking is mostly luck. Updates of full size would then only shake
//! the mean, and bend the shape at random. Members close to the mean would still win a little more
//! often, so the step size would shrink until members differed by less than their luck.

use super::genome::MIN_SIGMA;

/// Until then, a search is still on its way, and updates are of full size.
pub(crate) const UNDAMPED_GENERATIONS: u64 = 400;
/// A small search can freeze before then. Its step size is brought back to this share of the first.
const LEAST_STEP_SIZE: f64 = 0.2;

/// The share of its usual update that each part of a strategy makes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Damping {
    /// It falls slowly enough for the mean to travel any distance still.
    pub(super) mean: f64,
    /// The shape becomes an average over ever more generations.
    pub(super) shape: f64,
    /// These add up to a finite sum, so the step size comes to rest.
    step_size: f64,
}

impl Damping {
    pub const NONE: Self = Self { mean: 1.0, shape: 1.0, step_size: 1.0 };

    /// That of a generation, counted from 1. It needs no length of the run, so a run can be extended.
    pub fn at(generation: u64) -> Self {
        let youth = (UNDAMPED_GENERATIONS as f64 / generation as f64).min(1.0);
        Self { mean: youth.sqrt(), shape: youth, step_size: youth * youth }
    }

    /// The least step size, given the `first` one.
    pub(super) fn least_step_size(self, first: f64) -> f64 {
        if self == Self::NONE { MIN_SIGMA } else { (LEAST_STEP_SIZE * first).max(MIN_SIGMA) }
    }

    /// What is left of a factor on the step size.
    pub(super) fn of_factor(self, factor: f64) -> f64 {
        libm::pow(factor, self.step_size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        evolve::{
            EvolverSettings,
            cma_es::CmaEsSettings,
            cr_fm_nes::CrFmNesSettings,
            cross_entropy::CrossEntropySettings,
            openai_es::OpenAiEsSettings,
            population::normal,
            tests::{genome, hill, step},
        },
        random,
    };

    const GENERATIONS: u64 = 20 * UNDAMPED_GENERATIONS;

    /// How far the mean lies below the top of a noisy hill, on average over the second half of the
    /// undamped generations and over the last tenth of all.
    fn shortfalls(settings: &dyn EvolverSettings, damping_at: fn(u64) -> Damping) -> [f64; 2] {
        let (mut strategy, mut luck) = (settings.build(32, &genome(&[10])), random::stream(1));
        let mut shortfalls = Vec::new();
        for generation in 1..=GENERATIONS {
            strategy.damp(damping_at(generation));
            step(&mut *strategy, generation, |member| hill(member) + normal(&mut luck));
            shortfalls.push(-hill(&strategy.mean().unwrap()));
        }
        let (early, all) = (UNDAMPED_GENERATIONS as usize, shortfalls.len());
        [early / 2..early, all - all / 10..all]
            .map(|span| shortfalls[span.clone()].iter().sum::<f64>() / span.len() as f64)
    }

    #[test]
    fn every_strategy_goes_on_climbing_under_noise_where_it_would_stall() {
        let strategies: [&dyn EvolverSettings; 4] = [
            &CrossEntropySettings::default(),
            &CmaEsSettings::default(),
            &CrFmNesSettings::default(),
            &OpenAiEsSettings::default(),
        ];
        for (index, settings) in strategies.into_iter().enumerate() {
            let [early, late] = shortfalls(settings, Damping::at);
            let [_, undamped] = shortfalls(settings, |_| Damping::NONE);
            assert!(
                late < early / 2.0 && late < undamped / 2.0,
                "{index}: {early} {late} {undamped}"
            );
        }
    }
}
