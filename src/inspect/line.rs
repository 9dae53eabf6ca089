//! The weighted sum of the inputs that comes closest to a scorer.

use ndarray::Array1;

use super::sample::Sample;

/// The fit ends when its gradient has shrunk by this factor, or after so many steps.
const TOLERANCE: f64 = 1e-5;
const MAX_STEPS: usize = 300;

pub(super) struct Line {
    pub weights: Vec<f32>,
    /// The share of the scores' variance that it explains, less what so many weights would explain by
    /// chance: the adjusted R².
    pub share: f64,
}

impl Line {
    /// Least squares by conjugate gradients on standardized inputs, which needs only the sparse rows.
    pub fn fit(sample: &Sample) -> Self {
        let count = sample.scores.len().max(1) as f64;
        let means = Array1::from_iter(sample.means.iter().map(|&mean| f64::from(mean)));
        let mut variances = -&means * &means;
        for &(input, value) in sample.inputs.iter().flatten() {
            variances[input] += f64::from(value) * f64::from(value) / count;
        }
        // An input that never changes gets no weight. The means are only single precision.
        let scales = ndarray::Zip::from(&variances).and(&means).map_collect(|&variance, &mean| {
            if variance > 1e-6 * mean * mean && variance > 0.0 {
                1.0 / variance.sqrt()
            } else {
                0.0
            }
        });
        let centred = |values: Array1<f64>| &values - values.sum() / count;
        let predict = |weights: &Array1<f64>| {
            let weights = weights * &scales;
            let sum = |row: &Vec<(usize, f32)>| {
                row.iter().map(|&(at, value)| weights[at] * f64::from(value)).sum()
            };
            centred(sample.inputs.iter().map(sum).collect())
        };
        let gradient_of = |errors: &Array1<f64>| {
            let mut sums = Array1::<f64>::zeros(scales.len());
            for (row, error) in sample.inputs.iter().zip(errors) {
                row.iter().for_each(|&(at, value)| sums[at] += error * f64::from(value));
            }
            sums * &scales
        };

        let mut errors = centred(sample.scores.iter().copied().collect());
        let (total, mut weights) = (errors.dot(&errors), Array1::zeros(scales.len()));
        let mut direction = gradient_of(&errors);
        let mut size = direction.dot(&direction);
        let small = TOLERANCE * TOLERANCE * size;
        for _ in 0..MAX_STEPS {
            if size <= small {
                break;
            }
            let change = predict(&direction);
            let step = size / change.dot(&change);
            weights.scaled_add(step, &direction);
            errors.scaled_add(-step, &change);
            let gradient = gradient_of(&errors);
            let next = gradient.dot(&gradient);
            (direction, size) = (gradient + direction * (next / size), next);
        }

        let free = count - 1.0 - scales.iter().filter(|&&scale| scale > 0.0).count() as f64;
        let unexplained = errors.dot(&errors) / total * (count - 1.0) / free.max(1.0);
        // Only the ratios of the weights matter, and at unit length none can overflow.
        let weights = weights * &scales;
        let length = weights.dot(&weights).sqrt().max(f64::MIN_POSITIVE);
        Self {
            weights: weights.iter().map(|weight| (weight / length) as f32).collect(),
            share: if total > 0.0 { (1.0 - unexplained).clamp(0.0, 1.0) } else { 1.0 },
        }
    }
}
