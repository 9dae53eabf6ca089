//! A run or a race that trains in memory, a generation at a time.

use std::{cell::RefCell, path::Path, rc::Rc};

use super::{
    herald::{self, Herald},
    news::News,
    recipe::Work,
};
use crate::{
    Result,
    api::{MemoryRun, Options},
    experiment::Experiment,
    store::RunFiles,
    study::{Study, StudyFiles, Trial},
    train::GenerationRow,
};

type Tell = fn(News);

pub(super) enum MemoryJob {
    Run { run: Box<LoggedRun>, herald: Rc<RefCell<Herald<Tell>>> },
    Race(Box<Race>),
}

/// A run with the rows that it has given.
pub(super) struct LoggedRun {
    experiment: Experiment,
    run: MemoryRun<'static>,
    rows: Vec<GenerationRow>,
}

pub(super) struct Race {
    study: Study,
    tell: Tell,
    waiting: std::vec::IntoIter<Trial>,
    running: Option<(Trial, LoggedRun)>,
    /// For each arm.
    finished: Vec<Vec<RunFiles>>,
}

impl LoggedRun {
    fn new(experiment: &Experiment, options: Options<'static>) -> Result<Self> {
        let run = MemoryRun::new(experiment, options)?;
        Ok(Self { experiment: experiment.clone(), run, rows: Vec::new() })
    }

    /// Trains a generation. After the last, it gives the results instead.
    fn step(&mut self) -> Result<Option<RunFiles>> {
        if let Some(row) = self.run.step()? {
            self.rows.push(row);
            return Ok(None);
        }
        let (result, rows) = (self.run.finish()?, std::mem::take(&mut self.rows));
        Ok(Some(RunFiles::in_memory(&self.experiment, rows, result)))
    }
}

impl MemoryJob {
    pub fn new(work: Work, tell: Tell) -> Result<Self> {
        match work {
            Work::Run(experiment) => {
                let herald = Rc::new(RefCell::new(Herald::new(&experiment, tell)?));
                let listener = Rc::clone(&herald);
                let options =
                    Options::default().on_event(move |event| listener.borrow_mut().hear(event));
                Ok(Self::Run { run: Box::new(LoggedRun::new(&experiment, options)?), herald })
            }
            Work::Race(study) => {
                tell(herald::race(&study));
                let waiting = study.trials(Path::new("")).collect::<Vec<_>>().into_iter();
                let finished = vec![Vec::new(); study.arms.len()];
                Ok(Self::Race(Box::new(Race { study, tell, waiting, running: None, finished })))
            }
        }
    }

    /// Does the next piece of work, and says whether there is more.
    pub fn step(&mut self) -> Result<bool> {
        match self {
            Self::Run { run, herald } => {
                Ok(run.step()?.inspect(|files| herald.borrow().conclude(files)).is_none())
            }
            Self::Race(race) => race.step(),
        }
    }
}

impl Race {
    fn step(&mut self) -> Result<bool> {
        if let Some((trial, run)) = &mut self.running {
            if let Some(files) = run.step()? {
                self.finished[trial.arm].push(files);
                self.running = None;
            } else if let Some(row) = run.rows.last() {
                (self.tell)(herald::lap(trial, row, &self.study.curve_metric()));
            }
        } else if let Some(trial) = self.waiting.next() {
            (self.tell)(herald::trial_begins(&trial));
            let run = LoggedRun::new(&trial.experiment, Options::default())?;
            self.running = Some((trial, run));
        } else {
            let files = StudyFiles::in_memory(&self.study, std::mem::take(&mut self.finished));
            herald::verdict(&files).into_iter().for_each(self.tell);
            return Ok(false);
        }
        Ok(true)
    }
}
