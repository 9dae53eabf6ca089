//! A scorer that the caller supplies: its trait, what is stored of it, and its tie to the code.

use std::{
    collections::BTreeMap,
    fmt,
    hash::{Hash, Hasher},
    ops::Range,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result};

/// A function from flat weights and inputs to scores, in place of the built-in networks.
///
/// ```
/// use std::sync::Arc;
///
/// use evomino::{Evaluation, Experiment, Options, OwnScorer, ScorerBatch, ScorerSettings};
///
/// /// A weight for each input, and one for its square.
/// struct Quadratic;
///
/// impl OwnScorer for Quadratic {
///     fn settings(&self) -> ScorerSettings {
///         ScorerSettings::new("quadratic", 10)
///     }
///
///     fn score(&self, batch: ScorerBatch, scores: &mut [f32]) -> evomino::Result<()> {
///         for ((weights, inputs), score) in batch.each_row().zip(scores) {
///             let terms = inputs.iter().zip(weights.chunks(2));
///             *score = terms.map(|(input, pair)| input * (pair[0] + pair[1] * input)).sum();
///         }
///         Ok(())
///     }
/// }
///
/// let mut experiment = Experiment::preset("neuro")?;
/// experiment.set(&["game.height=5", "evolution.population=20", "training.generations=2"])?;
/// let options = || Options::default().scorer(Arc::new(Quadratic));
///
/// let folder = tempfile::tempdir()?;
/// let champion = evomino::run(&experiment, &folder, options())?.champion.unwrap();
/// assert_eq!(champion.weights().len(), 10);
/// evomino::evaluate(&champion, &Evaluation::games(10), options())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait OwnScorer: Send + Sync {
    /// What a run stores in place of the code.
    fn settings(&self) -> ScorerSettings;

    /// Writes a score for each row of the batch, member after member. Higher is better. A score
    /// must be finite, and depend only on its own row and its member's weights.
    fn score(&self, batch: ScorerBatch, scores: &mut [f32]) -> Result<()>;

    /// Does some `work` that calls [`Self::score`] many times, on this thread.
    #[doc(hidden)]
    fn host(&self, work: &mut (dyn FnMut() + Send)) {
        work();
    }
}

/// The moves that an [`OwnScorer`] is to score.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct ScorerBatch<'a> {
    /// How many members have moves to score.
    pub members: usize,
    /// How many rows each has. One with fewer moves is padded with zeros, whose scores are not read.
    pub rows: usize,
    /// By member, and then by weight.
    pub weights: &'a [f32],
    /// By member, then by row, and then by input.
    pub inputs: &'a [f32],
}

impl<'a> ScorerBatch<'a> {
    /// The inputs of each row in turn, after the weights of its member.
    pub fn each_row(self) -> impl Iterator<Item = (&'a [f32], &'a [f32])> {
        let Self { members, rows, weights, inputs } = self;
        let width = inputs.len() / (members * rows);
        let members = weights.chunks(weights.len() / members).zip(inputs.chunks(rows * width));
        members.flat_map(move |(own, inputs)| inputs.chunks(width).map(move |row| (own, row)))
    }
}

/// The table `[player.scorer]`: all that a model or an experiment knows of an [`OwnScorer`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ScorerSettings {
    /// What tables and messages call it.
    pub name: String,
    /// How many weights a member has.
    pub weight_count: usize,
    /// How many of the weights each layer has, for operators that work by layer. Without any, all
    /// the weights are one layer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layer_sizes: Vec<usize>,
    /// Its own settings, which a study can sweep.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, Value>,
    #[serde(skip)]
    code: Code,
}

/// The function, once it has been supplied. It never makes two settings unequal.
#[derive(Clone, Default)]
struct Code(Option<Arc<Supplied>>);

struct Supplied {
    scorer: Arc<dyn OwnScorer>,
    /// Search has no way to fail, so it goes on with zeros, and whoever began it asks here after.
    failure: OnceLock<String>,
}

impl PartialEq for Code {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Code {}

impl Hash for Code {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "supplied" } else { "missing" })
    }
}

impl ScorerSettings {
    /// Those of a scorer with one layer and no settings of its own.
    pub fn new(name: &str, weight_count: usize) -> Self {
        Self { name: name.into(), weight_count, ..Self::default() }
    }

    /// The same with one more setting. Its key should be in lower case, as all keys are.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }

    /// The weights of each layer.
    pub(crate) fn layers(&self) -> Vec<Range<usize>> {
        let whole = [self.weight_count];
        let sizes = if self.layer_sizes.is_empty() { &whole[..] } else { &self.layer_sizes };
        let layer = |end: &mut usize, size| Some(std::mem::replace(end, *end + size)..*end);
        sizes.iter().scan(0, layer).collect()
    }

    /// The same settings, tied to the code of a `scorer` that has as many weights.
    pub(crate) fn supplied(&self, scorer: Arc<dyn OwnScorer>) -> Result<Self> {
        let (given, Self { name, weight_count, .. }) = (scorer.settings().weight_count, self);
        if given != *weight_count {
            return Err(Error::Input(format!(
                "the scorer `{name}` had {weight_count} weights, but this one has {given}"
            )));
        }
        let supplied = Supplied { scorer, failure: OnceLock::new() };
        Ok(Self { code: Code(Some(Arc::new(supplied))), ..self.clone() })
    }

    pub(crate) fn has_code(&self) -> bool {
        self.code.0.is_some()
    }

    /// Fails if the code is missing or has failed, since all its scores are then zero.
    pub(crate) fn check(&self) -> Result<()> {
        let name = &self.name;
        match self.code.0.as_ref().map(|supplied| supplied.failure.get()) {
            Some(None) => Ok(()),
            Some(Some(problem)) => Err(Error::Failed(format!("the scorer `{name}` {problem}"))),
            None => Err(Error::Input(format!(
                "this needs the scorer `{name}`, whose code no folder or file holds; pass it as \
                 `scorer`, in Python or in Rust"
            ))),
        }
    }

    /// Scores a batch in which each member has so many rows that are moves. [`Self::check`] tells
    /// afterwards whether that worked.
    pub(crate) fn score(&self, batch: ScorerBatch, moves: &[usize], scores: &mut [f32]) {
        let working = self.code.0.as_ref().filter(|supplied| supplied.failure.get().is_none());
        let Some(Supplied { scorer, failure }) = working.map(Arc::as_ref) else {
            return scores.fill(0.0);
        };
        let problem = match scorer.score(batch, scores) {
            Ok(()) => first_not_finite(batch, moves, scores),
            Err(cause) => Some(format!("failed: {cause}")),
        };
        if let Some(problem) = problem {
            failure.get_or_init(|| problem);
            scores.fill(0.0);
        }
    }

    /// See [`OwnScorer::host`].
    pub(crate) fn host<T: Send>(&self, mut work: impl FnMut() -> Result<T> + Send) -> Result<T> {
        let mut outcome = self.check().and(Err(Error::Interrupted));
        if let Some(supplied) = &self.code.0 {
            supplied.scorer.host(&mut || outcome = work());
        }
        outcome
    }
}

/// Says which move has a score that is not finite, if one has.
fn first_not_finite(batch: ScorerBatch, moves: &[usize], scores: &[f32]) -> Option<String> {
    const MOST_SHOWN: usize = 12;
    // Without a branch, so that the usual case runs in vectors.
    if scores.iter().fold(true, |all, score| all & score.is_finite()) {
        return None;
    }
    let is_move = |index: usize| index % batch.rows < moves[index / batch.rows];
    let index = (0..scores.len()).find(|&index| is_move(index) && !scores[index].is_finite())?;
    let (_, inputs) = batch.each_row().nth(index)?;
    let shown =
        if inputs.len() <= MOST_SHOWN { format!(", the inputs {inputs:?}") } else { "".into() };
    let (member, row) = (index / batch.rows, index % batch.rows);
    Some(format!("gave {} for [{member}, {row}]{shown}; every score must be finite", scores[index]))
}

type MakeScorer = dyn Fn(&ScorerSettings) -> Result<Arc<dyn OwnScorer>> + Send + Sync;

/// Where a job finds the code for the scorers that it meets. By default it has none.
#[derive(Clone, Default)]
pub(crate) struct Scorers(Option<Arc<MakeScorer>>);

impl fmt::Debug for Scorers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scorers").finish_non_exhaustive()
    }
}

impl Scorers {
    pub fn new(make: Arc<MakeScorer>) -> Self {
        Self(Some(make))
    }

    /// Has one `scorer`, for settings that are its own.
    pub fn only(scorer: Arc<dyn OwnScorer>) -> Self {
        Self::new(Arc::new(move |wanted| match scorer.settings() {
            given if given == *wanted => Ok(scorer.clone()),
            given => {
                let [wanted, given] = [wanted, &given].map(|it| serde_json::json!(it));
                Err(Error::Input(format!("this needs the scorer {wanted}, and not {given}")))
            }
        }))
    }

    /// The scorer for these settings, unless the caller has supplied none.
    pub fn make(&self, wanted: &ScorerSettings) -> Result<Option<Arc<dyn OwnScorer>>> {
        self.0.as_ref().map(|make| make(wanted)).transpose()
    }

    /// The settings with their code, if that is to be had.
    pub fn supply(&self, wanted: &ScorerSettings) -> Result<ScorerSettings> {
        self.make(wanted)?.map_or_else(|| Ok(wanted.clone()), |scorer| wanted.supplied(scorer))
    }
}
