//! Training on a thread of the server, into an ordinary folder. It needs no page to go on.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

use serde_json::{Value, json};

use super::{
    herald::{self, Herald},
    news::News,
};
use crate::{
    Error, Result,
    api::{self, MemoryRun, Options},
    experiment::Experiment,
    measure::JobControl,
    random::{self, Purpose},
    store::{RunFiles, read_leaders},
    study::{Study, StudyEvent, StudyFiles},
    train::Event,
};

/// The most items in one answer, so that a page which joins late is never held up.
const MOST_ITEMS: usize = 200;

/// What has been told of a run or a study, and how far it may go. Any number of pages can follow it.
pub(super) struct Job {
    pub id: u64,
    pub dir: PathBuf,
    threads: usize,
    control: JobControl,
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    news: Vec<Value>,
    /// A run waits while it has finished so many generations.
    until: Option<u64>,
    has_ended: bool,
    /// When the folder was last written, as of the job's end.
    written: Option<SystemTime>,
}

impl Job {
    pub fn new(id: u64, dir: PathBuf, threads: usize, until: Option<u64>) -> Self {
        let state = Mutex::new(State { news: Vec::new(), until, has_ended: false, written: None });
        Self { id, dir, threads, control: JobControl::default(), state, changed: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_live(&self) -> bool {
        !self.state().has_ended
    }

    fn written(&self) -> Option<SystemTime> {
        self.dir.metadata().and_then(|folder| folder.modified()).ok()
    }

    /// Whether it went to its end, and nobody has changed its folder since.
    pub fn is_up_to_date(&self) -> bool {
        !self.is_stopping() && self.written().is_some_and(|now| self.state().written == Some(now))
    }

    pub fn is_stopping(&self) -> bool {
        self.control.is_stopped()
    }

    pub fn news(&self, since: usize) -> Value {
        let state = self.state();
        let news: Vec<_> = state.news.iter().skip(since).take(MOST_ITEMS).collect();
        json!({ "news": news, "until": state.until })
    }

    pub fn pace(&self, until: Option<u64>) {
        self.state().until = until;
        self.changed.notify_all();
    }

    /// Asks it to stop. The folder keeps every generation that is finished.
    pub fn stop(&self) {
        self.control.stop();
        self.pace(None);
    }

    pub fn wait_for_end(&self) {
        drop(self.changed.wait_while(self.state(), |state| !state.has_ended));
    }

    fn tell(&self, news: News) {
        self.state().news.push(json!(news));
    }

    pub fn end(&self, outcome: Result<()>) {
        let error = outcome.err().filter(|error| !matches!(error, Error::Interrupted));
        self.tell(News::Ended { error: error.map(|error| error.to_string()) });
        let mut state = self.state();
        (state.has_ended, state.written) = (true, self.written());
        self.changed.notify_all();
    }

    fn options<'a>(&self) -> Options<'a> {
        Options::default().threads(self.threads).control(self.control.clone())
    }

    /// Options that tell `herald` of each event, and keep the pace.
    fn heard_by<'a>(&'a self, herald: &'a RefCell<Herald<impl Fn(News)>>) -> Options<'a> {
        self.options().on_event(move |event| {
            herald.borrow_mut().hear(event);
            if let Event::Finished { row, .. } = event {
                let is_paused = |state: &mut State| {
                    !self.is_stopping() && state.until.is_some_and(|last| row.generation >= last)
                };
                drop(self.changed.wait_while(self.state(), is_paused));
            }
        })
    }

    /// Trains from the first generation. A folder keeps no members, so the generations that it
    /// already has are played again in memory, for the page's sake.
    pub fn run(&self, experiment: &Experiment) -> Result<()> {
        let herald = RefCell::new(Herald::new(experiment, |news| self.tell(news))?);
        let stored = RunFiles::load(&self.dir).map_or(0, |run| run.generations.len() as u64);
        let mut rows = Vec::new();
        if stored > 0 {
            let mut again = MemoryRun::new(experiment, self.heard_by(&herald))?;
            while again.generations() < stored {
                let Some(row) = again.step()? else {
                    // The folder has gone further than these settings do.
                    let run = RunFiles::in_memory(experiment, rows, again.finish()?);
                    herald.borrow().conclude(&run);
                    return Ok(());
                };
                rows.push(row);
            }
        }
        let run = api::run(experiment, &self.dir, self.heard_by(&herald))?;
        herald.borrow().conclude(&run);
        Ok(())
    }

    /// Tells what the folder holds. With `more`, it then trains on: to its end, or if it has
    /// reached that, for so many more generations.
    pub fn open(&self, more: Option<u64>) -> Result<()> {
        if Study::is_in(&self.dir) {
            return match more {
                Some(_) => self.race(&Study::stored(&self.dir)?),
                None => self.open_study(),
            };
        }
        let mut run = RunFiles::load(&self.dir)?;
        let end = more.filter(|_| run.champion.is_some());
        let end = end.map(|more| more.saturating_add(run.generations.len() as u64));
        run.experiment.training.generations = end.or(run.experiment.generations());
        let herald = RefCell::new(Herald::new(&run.experiment, |news| self.tell(news))?);
        retell(&run, &self.dir, &mut herald.borrow_mut())?;
        if more.is_some() {
            run = api::resume(&self.dir, end, self.heard_by(&herald))?;
        }
        herald.borrow().conclude(&run);
        Ok(())
    }

    fn open_study(&self) -> Result<()> {
        let files = StudyFiles::load(&self.dir)?;
        self.tell(herald::race(&files.study));
        self.conclude_study(&files);
        Ok(())
    }

    pub fn race(&self, study: &Study) -> Result<()> {
        self.tell(herald::race(study));
        let earlier = StudyFiles::load(&self.dir).ok().filter(|files| files.study == *study);
        earlier.iter().flat_map(herald::laps).for_each(|news| self.tell(news));
        let metric = study.curve_metric();
        let options = self.options().on_study_event(|event| match event {
            StudyEvent::RunStarted { trial, .. } => self.tell(herald::trial_begins(trial)),
            StudyEvent::GenerationFinished { trial, row } => {
                self.tell(herald::lap(trial, row, &metric));
            }
            _ => {}
        });
        self.conclude_study(&api::compare(study, &self.dir, options)?);
        Ok(())
    }

    fn conclude_study(&self, files: &StudyFiles) {
        let news = herald::laps(files).into_iter().chain(herald::verdict(files));
        news.for_each(|news| self.tell(news));
    }
}

/// Tells of the generations in a folder, each with its leader if that is kept.
fn retell(run: &RunFiles, dir: &Path, herald: &mut Herald<impl Fn(News)>) -> Result<()> {
    let mut leaders = read_leaders(dir, &run.experiment)?;
    for row in &run.generations {
        let seed = random::derive(run.experiment.seed, Purpose::Training, row.generation, 0);
        herald.playing(row.generation, &[], seed, row.max_pieces);
        herald.finished(row, leaders.remove(&row.generation).as_ref());
    }
    Ok(())
}
