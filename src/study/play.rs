//! Takes a study's runs to their end, as many side by side as the evaluator has room for.

use std::{
    collections::HashSet,
    sync::mpsc::{self, Sender},
    thread,
};

use super::{Study, Trial};
use crate::{
    Error, Result,
    measure::Evaluator,
    store::{Run, RunFiles},
    train::{Context, Event, GenerationRow, OwnParts},
};

/// A step of a study. Listening never changes a result.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum StudyEvent<'a> {
    /// The folder is open, and work begins.
    #[non_exhaustive]
    Started {
        /// The settings in force.
        study: &'a Study,
        /// The runs that are still to be finished.
        waiting: &'a [Trial],
    },
    /// A run begins.
    #[non_exhaustive]
    RunStarted {
        /// Which one.
        trial: &'a Trial,
        /// Whether it had finished some generations before.
        resumed: bool,
    },
    /// A run begins a generation.
    #[non_exhaustive]
    Playing {
        /// Which one.
        trial: &'a Trial,
        /// Counted from 1.
        generation: u64,
    },
    /// A run has ended a generation.
    #[non_exhaustive]
    GenerationFinished {
        /// Which run.
        trial: &'a Trial,
        /// The generation's statistics.
        row: &'a GenerationRow,
    },
    /// A run has something that a person should know.
    #[non_exhaustive]
    Warning {
        /// Which one.
        trial: &'a Trial,
        /// The warning.
        text: &'a str,
    },
    /// A finished run's champion begins its further tests.
    #[non_exhaustive]
    Testing {
        /// Which run.
        trial: &'a Trial,
    },
    /// A run has ended.
    #[non_exhaustive]
    RunFinished {
        /// Which one.
        trial: &'a Trial,
        /// Its results.
        files: &'a RunFiles,
    },
}

/// What ends a run once it is open.
pub(crate) type Finish = fn(Run, Context) -> Result<RunFiles>;

/// Gives a run those of the caller's own parts that its arm needs.
pub(crate) type Supplier<'a> = &'a (dyn Fn(&Trial) -> Result<OwnParts> + Sync);

impl Trial {
    pub(super) fn open(&self, supply: Supplier) -> Result<Run> {
        Run::open(&self.experiment, &self.dir, supply(self)?)
    }
}

/// Plays the trials in order. `notify` is called on this thread.
pub(crate) fn play_trials(
    trials: &[Trial],
    evaluator: &Evaluator,
    supply: Supplier,
    finish: Finish,
    mut notify: impl FnMut(StudyEvent),
) -> Result<()> {
    let (sender, news) = mpsc::channel();
    let (mut waiting, mut running, mut failure) = (trials.iter().enumerate(), 0, None);
    let mut warned = HashSet::new();
    thread::scope(|scope| {
        loop {
            // Asked each time, since a cluster may grow.
            while failure.is_none()
                && running < evaluator.runs_at_once()
                && let Some((index, trial)) = waiting.next()
            {
                let reporter = Reporter { index, sender: sender.clone() };
                scope.spawn(move || reporter.play(trial, evaluator, supply, finish));
                running += 1;
            }
            let Some((index, step)) = (running > 0).then(|| news.recv().ok()).flatten() else {
                return failure.map_or(Ok(()), Err);
            };
            let trial = &trials[index];
            match step {
                Step::Started { resumed } => notify(StudyEvent::RunStarted { trial, resumed }),
                Step::Playing { generation } => notify(StudyEvent::Playing { trial, generation }),
                Step::Generation(row) => {
                    notify(StudyEvent::GenerationFinished { trial, row: &row })
                }
                // Runs give the same warning with figures of their own.
                Step::Warning(text) if !warned.insert(text.replace(char::is_numeric, "")) => {}
                Step::Warning(text) => notify(StudyEvent::Warning { trial, text: &text }),
                Step::Finished(files) => notify(StudyEvent::RunFinished { trial, files: &files }),
                Step::Ended => running -= 1,
                // The others are stopped, so only the first error is a cause.
                Step::Failed(error) => {
                    failure.get_or_insert(error);
                    evaluator.control.stop();
                }
            }
        }
    })
}

/// What a run sends from its thread.
enum Step {
    Started { resumed: bool },
    Playing { generation: u64 },
    Generation(Box<GenerationRow>),
    Warning(String),
    Finished(Box<RunFiles>),
    Failed(Error),
    Ended,
}

/// Sends the steps of one trial from its thread. The last is `Ended`, even after a panic.
struct Reporter {
    index: usize,
    sender: Sender<(usize, Step)>,
}

impl Reporter {
    fn play(self, trial: &Trial, evaluator: &Evaluator, supply: Supplier, finish: Finish) {
        let notify = &|event: Event| {
            self.send(match event {
                Event::Started { generations, .. } => Step::Started { resumed: generations > 0 },
                Event::Playing { generation, .. } => Step::Playing { generation },
                Event::Finished { row, .. } => Step::Generation(Box::new(row.clone())),
                Event::Warning(warning) => Step::Warning(warning.into()),
                _ => return,
            });
        };
        let run = trial.open(supply);
        self.send(match run.and_then(|run| finish(run, Context { evaluator, notify })) {
            Ok(files) => Step::Finished(Box::new(files)),
            Err(error) => Step::Failed(error),
        });
    }

    fn send(&self, step: Step) {
        let _ = self.sender.send((self.index, step));
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        self.send(Step::Ended);
    }
}
