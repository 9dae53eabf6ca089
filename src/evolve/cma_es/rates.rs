//! The recombination weights and learning rates, which follow from the sizes alone.
//!
//! The symbols are the customary ones. The tests hold the result to pycma.

use super::Covariance;

pub(super) struct Rates {
    /// The weight of each rank in the new mean. They sum to 1; the worse half has none.
    pub positive: Vec<f64>,
    /// How strongly the covariance shrinks along each rank's step; the better half has none.
    pub negative: Vec<f64>,
    /// c_σ and d_σ: the learning rate of the step-size path, and the step size's damping.
    pub c_sigma: f64,
    pub d_sigma: f64,
    /// c_c: the learning rate of the covariance path.
    pub c_path: f64,
    /// c_1 and c_μ: the learning rates of the rank-one and rank-μ updates.
    pub c_one: f64,
    pub c_mu: f64,
    /// The expected length of a standard normal vector.
    pub chi: f64,
}

impl Rates {
    pub fn new(population: usize, dimensions: usize, covariance: Covariance) -> Self {
        let (lambda, n) = (population as f64, dimensions as f64);
        let raw = (1..=population).map(|rank| libm::log((lambda + 1.0) / 2.0 / rank as f64));
        let positive = with_sum(1.0, raw.clone().map(|weight| weight.max(0.0)).collect());
        let negative: Vec<f64> = raw.map(|weight| (-weight).max(0.0)).collect();
        let mu = effective_count(&positive);

        let mu_gain = 0.25 + mu + 1.0 / mu - 2.0;
        let (c_path, c_one, c_mu) = match covariance {
            Covariance::Full => (
                (4.0 + mu / n) / (n + 4.0 + 2.0 * mu / n),
                (lambda / 6.0).min(1.0) * 2.0 / ((n + 1.3) * (n + 1.3) + mu),
                2.0 * mu_gain / ((n + 2.0) * (n + 2.0) + mu),
            ),
            // With n entries to learn instead of n², learning can be faster.
            Covariance::Diagonal => (
                (1.0 + 1.0 / n + mu / n) / (n.sqrt() + 1.0 / n + 2.0 * mu / n),
                1.0 / (n + 2.0 * n.sqrt() + mu / n),
                mu_gain / (n + 4.0 * n.sqrt() + mu / 2.0),
            ),
        };
        let c_mu = c_mu.min(1.0 - c_one);
        // The three bounds: no net decay, no more trust than the sample earns, positive definite.
        let negative_sum = (1.0 + c_one / c_mu)
            .min(1.0 + 2.0 * effective_count(&negative) / (mu + 2.0))
            .min((1.0 - c_one - c_mu).max(0.0) / (n * c_mu));
        let c_sigma = (mu + 2.0) / (n + mu + 3.0);
        Self {
            positive,
            negative: with_sum(negative_sum, negative),
            c_sigma,
            d_sigma: 1.0 + c_sigma + 2.0 * (((mu - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0),
            c_path,
            c_one,
            c_mu,
            chi: n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n)),
        }
    }
}

/// μ_eff: how many equally weighted members would average out as much noise as `weights` do.
pub(super) fn effective_count(weights: &[f64]) -> f64 {
    let sum: f64 = weights.iter().sum();
    sum * sum / weights.iter().map(|weight| weight * weight).sum::<f64>()
}

fn with_sum(sum: f64, weights: Vec<f64>) -> Vec<f64> {
    let factor = sum / weights.iter().sum::<f64>();
    weights.into_iter().map(|weight| weight * factor).collect()
}
