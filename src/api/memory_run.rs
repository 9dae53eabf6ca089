//! Training without a folder.

use std::fmt;

use super::{Options, options::Host};
use crate::{
    Error, Result,
    experiment::Experiment,
    player::Model,
    store::{Checkpoint, first_other_setting},
    train::{Event, GenerationRow, RunResult, Training},
};

/// A run that trains in memory, a generation at a time, with the results of [`run`](crate::run).
///
/// It writes no file and reads no clock. It plays on the calling thread, unless its [`Options`] ask
/// for more.
///
/// ```
/// use evomino::{Experiment, MemoryRun, Options};
///
/// let mut experiment = Experiment::preset("linear")?;
/// experiment.set(&["game.height=6", "evolution.population=30", "training.generations=4"])?;
///
/// let mut run = MemoryRun::new(&experiment, Options::default())?;
/// run.step()?;
/// let saved: Vec<u8> = run.save()?;
///
/// // Later, and perhaps on another machine.
/// let mut run = MemoryRun::restore(&experiment, &saved, Options::default())?;
/// while let Some(row) = run.step()? {
///     println!("generation {}: mean fitness {:.0}", row.generation, row.mean_fitness);
/// }
/// assert_eq!(run.generations(), 4);
///
/// let result = run.finish()?;
/// println!("the champion clears {:.0} lines", result.test.mean_lines());
/// # Ok::<(), evomino::Error>(())
/// ```
pub struct MemoryRun<'a> {
    training: Training,
    host: Host<'a>,
}

impl<'a> MemoryRun<'a> {
    /// A run before its first generation.
    pub fn new(experiment: &Experiment, options: Options<'a>) -> Result<Self> {
        let experiment = &options.with_scorer_in(experiment)?;
        let (own, host) = options.on_caller_by_default().into_parts()?;
        Ok(Self::started(Training::new(experiment, own, None)?, host))
    }

    /// Goes on from the bytes of [`Self::save`], or of a run folder's `checkpoint.bin`, exactly as if
    /// the run had never stopped.
    ///
    /// `experiment` must be the one that was saved, but may have a higher `training.generations`,
    /// `budget` or `target`. A run with an optimizer of your own needs a fresh one in its `options`.
    pub fn restore(experiment: &Experiment, saved: &[u8], options: Options<'a>) -> Result<Self> {
        let refuse = |problem: String| Error::Input(format!("the saved run {problem}"));
        let checkpoint = Checkpoint::from_bytes(saved).map_err(refuse)?;
        let experiment = &options.with_scorer_in(experiment)?;
        let (own, host) = options.on_caller_by_default().into_parts()?;
        let mut training = Training::new(experiment, own, Some(&checkpoint.experiment))?;
        if let Some(other) = first_other_setting(&checkpoint.experiment, training.experiment())? {
            return Err(refuse(format!("is of another experiment: it {other}")));
        }
        let played = checkpoint.snapshot.state.generations;
        if let Some(limit) = experiment.training.generations.filter(|&limit| limit < played) {
            return Err(refuse(format!("has {played} generations, and cannot go back to {limit}")));
        }
        training.restore(checkpoint.snapshot)?;
        Ok(Self::started(training, host))
    }

    fn started(training: Training, host: Host<'a>) -> Self {
        for warning in training.experiment().warnings() {
            (host.context().notify)(Event::Warning(&warning));
        }
        training.announce(host.context());
        Self { training, host }
    }

    /// Trains one generation, and returns its row. It returns `None`, and does nothing, once the
    /// experiment's generations, budget or target are reached.
    ///
    /// A run that fails or is stopped in the middle of a generation can only be restored from what
    /// it saved before.
    pub fn step(&mut self) -> Result<Option<GenerationRow>> {
        if self.training.stop().is_some() {
            return Ok(None);
        }
        let report = self.training.step(self.host.context())?;
        report.announce(self.host.context());
        Ok(Some(report.row))
    }

    /// How many generations are finished.
    pub fn generations(&self) -> u64 {
        self.training.state().generations
    }

    /// The player that stands for the last generation. There is none before the first.
    pub fn leader(&self) -> Option<&Model> {
        self.training.state().leader.as_ref()
    }

    /// All that the run needs to go on, which leaves out the rows of past generations. Later
    /// versions of evomino can restore it too.
    pub fn save(&self) -> Result<Vec<u8>> {
        Checkpoint::new(self.training.experiment(), self.training.save()?).to_bytes()
    }

    /// Chooses the champion of the generations so far, and tests it. The run may go on afterwards,
    /// and is not changed by this.
    pub fn finish(&self) -> Result<RunResult> {
        self.training.finish(self.host.context())
    }
}

impl fmt::Debug for MemoryRun<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemoryRun")
            .field("name", &self.training.experiment().name)
            .field("generations", &self.generations())
            .finish_non_exhaustive()
    }
}
