//! The server's jobs, and the questions about them and its folder.

use std::{
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

use serde_json::{Value, json};

use super::{
    job::Job,
    message::WorkshopAsk,
    recipe::Work,
    shelf::{self, Shelf},
};
use crate::{Error, Result, api::Listed};

/// Each has a thread for every core, so more would only crawl.
const MOST_LIVE_JOBS: usize = 4;
/// Of those that have ended, the news is kept for so many.
const MOST_ENDED_JOBS: usize = 8;

pub(super) struct Workshop {
    shelf: Shelf,
    threads: usize,
    /// The newest last.
    jobs: Mutex<Vec<Arc<Job>>>,
}

impl Workshop {
    pub fn new(shelf: Shelf, threads: usize) -> Self {
        Self { shelf, threads, jobs: Mutex::default() }
    }

    fn jobs(&self) -> MutexGuard<'_, Vec<Arc<Job>>> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn answer(&self, ask: WorkshopAsk) -> Result<Value> {
        match ask {
            WorkshopAsk::Start { order, until } => {
                let work = order.check()?;
                self.launch(self.shelf.place_for(&work)?, until, move |job| match &work {
                    Work::Run(experiment) => job.run(experiment),
                    Work::Race(study) => job.race(study),
                })
            }
            WorkshopAsk::Open { folder } => match self.latest(&folder) {
                // Its news has the members, which the folder lacks.
                Some(job) if job.is_live() || job.is_up_to_date() => Ok(self.ticket(&job)),
                _ => self.launch(self.shelf.find(&folder)?, None, |job| job.open(None)),
            },
            WorkshopAsk::Continue { folder, more } => {
                let dir = self.shelf.find(&folder)?;
                shelf::check_harmless(&dir)?;
                self.launch(dir, None, move |job| job.open(Some(more)))
            }
            WorkshopAsk::Pace { job, until } => {
                self.job(job)?.pace(until);
                Ok(Value::Null)
            }
            WorkshopAsk::Stop { job } => {
                self.job(job)?.stop();
                Ok(Value::Null)
            }
            WorkshopAsk::News { job, since } => self.job(job).map(|job| job.news(since)),
            WorkshopAsk::Runs => Ok(self.shelf.list()?.iter().map(|row| self.row(row)).collect()),
            WorkshopAsk::Curves { folder } => shelf::curves(&self.shelf.find(&folder)?),
            WorkshopAsk::Step => Err(Error::Input("a server's jobs take their own steps".into())),
        }
    }

    fn job(&self, id: u64) -> Result<Arc<Job>> {
        let found = self.jobs().iter().find(|job| job.id == id).cloned();
        found.ok_or_else(|| Error::Input("this work has ended; open it under Runs".into()))
    }

    fn latest(&self, folder: &str) -> Option<Arc<Job>> {
        self.jobs().iter().rfind(|job| self.shelf.name_of(&job.dir) == folder).cloned()
    }

    /// What a page needs to follow a job, and to find it again.
    fn ticket(&self, job: &Job) -> Value {
        json!({ "job": job.id, "folder": self.shelf.name_of(&job.dir) })
    }

    fn row(&self, listed: &Listed) -> Value {
        let (mut row, name) = (json!(listed), self.shelf.name_of(&listed.folder));
        row["is_live"] = self.latest(&name).is_some_and(|job| job.is_live()).into();
        row["folder"] = name.into();
        // It may have more digits than the page's numbers.
        row["seed"] = listed.seed.map(|seed| seed.to_string()).into();
        row
    }

    /// Does `work` in `dir` on a thread, unless a job is at work there already: then that is joined.
    fn launch(
        &self,
        dir: PathBuf,
        until: Option<u64>,
        work: impl FnOnce(&Job) -> Result<()> + Send + 'static,
    ) -> Result<Value> {
        let mut jobs = self.jobs();
        let is_here = |job: &&Arc<Job>| job.dir == dir && job.is_live();
        let earlier = jobs.iter().rfind(is_here).cloned();
        if let Some(job) = earlier.as_ref().filter(|job| !job.is_stopping()) {
            return Ok(self.ticket(job));
        }
        let live = jobs.iter().filter(|job| job.is_live() && !job.is_stopping()).count();
        if live >= MOST_LIVE_JOBS {
            let problem = format!("{live} runs are under way; open one under Runs, and stop it");
            return Err(Error::Input(problem));
        }
        let id = jobs.last().map_or(1, |job| job.id + 1);
        if jobs.len() >= live + MOST_ENDED_JOBS
            && let Some(oldest) = jobs.iter().position(|job| !job.is_live())
        {
            jobs.remove(oldest);
        }
        let job = Arc::new(Job::new(id, dir, self.threads, until));
        jobs.push(Arc::clone(&job));
        let ticket = self.ticket(&job);
        thread::spawn(move || {
            // One that is stopping still has the folder's lock.
            earlier.inspect(|earlier| earlier.wait_for_end());
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(&job)));
            job.end(outcome.unwrap_or_else(|_| Err(Error::Failed("the work crashed".into()))));
        });
        Ok(ticket)
    }

    /// Stops every job, and waits until each has saved its checkpoint.
    pub fn close(&self) {
        let jobs = self.jobs().clone();
        jobs.iter().for_each(|job| job.stop());
        jobs.iter().for_each(|job| job.wait_for_end());
    }
}
