//! A mutation and a crossover that the caller supplies.

use std::fmt;

use crate::Result;

type Mutate = dyn FnMut(&[f64], u64) -> Result<Vec<f64>> + Send;
type Cross = dyn FnMut([&[f64]; 2], u64) -> Result<Vec<f64>> + Send;

/// Your own operators for the built-in genetic algorithm, which does all else as it would.
///
/// Each makes one child. It must keep no state, and have no randomness but the seed that it is given.
/// The signs, the unit length and the clamp of `[evolution.ga]` still apply to the child.
///
/// ```
/// use evomino::{Experiment, MemoryRun, Operators, Options};
///
/// let flip_one = Operators::default().mutate(|child, seed| {
///     let mut mutant = child.to_vec();
///     mutant[(seed >> 8) as usize % child.len()] *= -1.0;
///     Ok(mutant)
/// });
/// let mut experiment = Experiment::preset("linear")?;
/// experiment.set(&["game.height=5", "evolution.population=20", "training.generations=2"])?;
/// let mut run = MemoryRun::new(&experiment, Options::default().operators(flip_one))?;
/// while run.step()?.is_some() {}
/// # Ok::<(), evomino::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Operators {
    pub(crate) mutate: Option<Box<Mutate>>,
    pub(crate) crossover: Option<Box<Cross>>,
}

impl Operators {
    /// Takes the place of the mutation. It is given every child, with a seed.
    pub fn mutate(
        self,
        mutate: impl FnMut(&[f64], u64) -> Result<Vec<f64>> + Send + 'static,
    ) -> Self {
        Self { mutate: Some(Box::new(mutate)), ..self }
    }

    /// Takes the place of the crossover. It is given the two parents, with a seed.
    pub fn crossover(
        self,
        crossover: impl FnMut([&[f64]; 2], u64) -> Result<Vec<f64>> + Send + 'static,
    ) -> Self {
        Self { crossover: Some(Box::new(crossover)), ..self }
    }
}

impl fmt::Debug for Operators {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Operators")
            .field("mutate", &self.mutate.is_some())
            .field("crossover", &self.crossover.is_some())
            .finish()
    }
}

/// The child that an `operator` has `made`, or what is wrong with it.
pub(super) fn checked(
    operator: &str,
    made: Result<Vec<f64>>,
    weights: usize,
) -> Result<Vec<f64>, String> {
    let child = made.map_err(|cause| format!("failed in `{operator}`: {cause}"))?;
    if child.len() != weights {
        return Err(format!("got {} weights from `{operator}`, and needs {weights}", child.len()));
    }
    match child.iter().find(|weight| !weight.is_finite()) {
        Some(weight) => Err(format!("got {weight} from `{operator}`; every weight must be finite")),
        None => Ok(child),
    }
}
