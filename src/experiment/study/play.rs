//! Takes a study's runs to their end, as many side by side as the executor has room for.

use std::{
    sync::mpsc::{self, Sender},
    thread,
};

use super::Cell;
use crate::{
    Error, Event, Result, RunFiles,
    experiment::{Context, Run},
    measure::Lab,
};

/// A step of one of a study's runs.
pub(crate) enum CellEvent {
    Started { resumed: bool },
    Playing { generation: u64 },
    Warning(String),
    Finished(Box<RunFiles>),
}

/// What ends a run once it is open.
type Finish = fn(Run, Context) -> Result<RunFiles>;

/// Plays the cells in order. `notify` is called on this thread, with the index of the cell.
pub(crate) fn play_cells(
    cells: &[Cell],
    lab: &Lab,
    finish: Finish,
    mut notify: impl FnMut(usize, CellEvent),
) -> Result<()> {
    let (sender, news) = mpsc::channel();
    let (mut waiting, mut running, mut failure) = (cells.iter().enumerate(), 0, None);
    thread::scope(|scope| {
        loop {
            // Asked each time, since a cluster may grow.
            while failure.is_none()
                && running < lab.executor.runs_abreast()
                && let Some((index, cell)) = waiting.next()
            {
                let reporter = Reporter { index, sender: sender.clone() };
                scope.spawn(move || reporter.play(cell, lab, finish));
                running += 1;
            }
            let Some((index, step)) = (running > 0).then(|| news.recv().ok()).flatten() else {
                return failure.map_or(Ok(()), Err);
            };
            match step {
                Step::Event(event) => notify(index, event),
                Step::Ended => running -= 1,
                // The others are stopped, so only the first error is a cause.
                Step::Failed(error) => {
                    failure.get_or_insert(error);
                    lab.monitor.stop();
                }
            }
        }
    })
}

enum Step {
    Event(CellEvent),
    Failed(Error),
    Ended,
}

/// Sends the steps of one cell from its thread. The last is `Ended`, even after a panic.
struct Reporter {
    index: usize,
    sender: Sender<(usize, Step)>,
}

impl Reporter {
    fn play(self, cell: &Cell, lab: &Lab, finish: Finish) {
        let notify = &|event: Event| {
            self.send(Step::Event(match event {
                Event::Started { generations, .. } => {
                    CellEvent::Started { resumed: generations > 0 }
                }
                Event::Playing { generation, .. } => CellEvent::Playing { generation },
                Event::Warning(warning) => CellEvent::Warning(warning.into()),
                _ => return,
            }));
        };
        let run = Run::open(&cell.experiment, &cell.dir, None);
        self.send(match run.and_then(|run| finish(run, Context { lab, notify })) {
            Ok(files) => Step::Event(CellEvent::Finished(Box::new(files))),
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
