//! The library's front door: whole jobs, from settings to files.

use std::{path::Path, sync::Arc};

use crate::{
    Evaluation, Event, Experiment, Measurement, Model, Optimizer, Reproduction, Result, RunFiles,
    experiment::{self, Cell, CellEvent, Context, REPORT, Run, StudyFiles, StudyRun},
    lanes,
    measure::{Lab, Monitor, Threads},
    report,
};

/// How to carry out a job. Apart from a custom optimizer, nothing here changes a result.
#[derive(Default)]
pub struct Options<'a> {
    threads: Option<usize>,
    optimizer: Option<Box<dyn Optimizer>>,
    listener: Option<Listener<'a>>,
    monitor: Arc<Monitor>,
}

type Listener<'a> = Box<dyn Fn(Event) + 'a>;

/// Stops a job from another thread, or from its listener.
#[derive(Clone)]
pub struct Stopper(Arc<Monitor>);

impl Stopper {
    /// Makes the job return [`Error::Interrupted`](crate::Error::Interrupted), even in the middle
    /// of a game. A run keeps the generations it has finished.
    pub fn stop(&self) {
        self.0.stop();
    }
}

impl<'a> Options<'a> {
    /// Plays on so many threads, instead of one per core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Searches with your own optimizer. The run is stored with `optimizer = "custom"`, and needs a
    /// fresh one of the same kind to be resumed or reproduced.
    pub fn optimizer(self, optimizer: Box<dyn Optimizer>) -> Self {
        Self { optimizer: Some(optimizer), ..self }
    }

    /// Calls `listener` at each step of a run, on the calling thread.
    pub fn on_event(self, listener: impl Fn(Event) + 'a) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    /// A handle that stops the job that these options are given to.
    pub fn stopper(&self) -> Stopper {
        Stopper(self.monitor.clone())
    }

    fn carry_out<T>(
        self,
        job: impl FnOnce(Option<Box<dyn Optimizer>>, Context) -> Result<T>,
    ) -> Result<T> {
        lanes::check_level()?;
        let lab = Lab { executor: &Threads::new(self.threads)?, monitor: &self.monitor };
        let notify = self.listener.unwrap_or_else(|| Box::new(|_| {}));
        job(self.optimizer, Context { lab: &lab, notify: &notify })
    }
}

/// Evolves a player in the folder `dir`, and writes its plots and report.
///
/// If the folder already holds this run, the run continues from where it stopped. A folder that
/// holds anything else is refused.
pub fn run(experiment: &Experiment, dir: impl AsRef<Path>, options: Options) -> Result<RunFiles> {
    let dir = dir.as_ref();
    options.carry_out(|custom, context| finish(Run::open(experiment, dir, custom)?, context))
}

/// Continues the run in `dir`, or makes it end after `generations` in all.
pub fn resume(
    dir: impl AsRef<Path>,
    generations: Option<u64>,
    options: Options,
) -> Result<RunFiles> {
    let dir = dir.as_ref();
    options.carry_out(|custom, context| finish(Run::reopen(dir, generations, custom)?, context))
}

/// Runs the run in `dir` again elsewhere, and compares the results. Nothing in `dir` changes.
pub fn reproduce(dir: impl AsRef<Path>, options: Options) -> Result<Reproduction> {
    options.carry_out(|custom, context| experiment::reproduce(dir.as_ref(), custom, context))
}

/// Measures a player under its own rules.
pub fn evaluate(model: &Model, evaluation: &Evaluation, options: Options) -> Result<Measurement> {
    options.carry_out(|_, context| Ok(Measurement::of(&evaluation.play(model, context.lab)?)))
}

/// Takes a run to its end and draws it, while its folder is still locked.
pub(crate) fn finish(mut run: Run, context: Context) -> Result<RunFiles> {
    run.complete(context)?;
    let dir = run.dir();
    // A run that had work left has no report: it was removed with the old results.
    if !dir.join(REPORT).exists() {
        report::write_run(dir, dir)?;
    }
    RunFiles::load(dir)
}

/// Takes a study to its end and draws it. `notify` hears of the cells `to_do`, by their index.
pub(crate) fn finish_study(
    held: &StudyRun,
    [done, to_do]: [&[Cell]; 2],
    lab: &Lab,
    notify: impl FnMut(usize, CellEvent),
) -> Result<StudyFiles> {
    // A finished run may yet lack its plots, or have lost a file.
    experiment::play_cells(done, lab, finish, |_, _| {})?;
    experiment::play_cells(to_do, lab, finish, notify)?;
    let files = held.sum_up()?;
    report::write_study(&files, held.dir())?;
    Ok(files)
}
