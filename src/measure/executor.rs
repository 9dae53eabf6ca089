//! Where jobs run.

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::{Job, Monitor, Outcome};
use crate::{Error, Result, error::Invalid};

const MAX_THREADS: usize = 1024;

/// Runs jobs, in any order and anywhere.
pub(crate) trait Executor: Sync {
    /// The outcome of each job, in the order of the jobs.
    fn execute(&self, jobs: &[Job], monitor: &Monitor) -> Result<Vec<Outcome>>;

    /// How many jobs can run at once. It decides how finely work is cut, and never a result.
    fn workers(&self) -> usize {
        1
    }

    /// How many of a study's runs it takes to keep the workers busy.
    fn runs_abreast(&self) -> usize {
        1
    }
}

/// The cores of this machine.
pub(crate) struct Threads(rayon::ThreadPool);

impl Threads {
    /// `None` takes a thread for each core.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        let threads =
            threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Invalid::unless_in("threads", threads, 1..=MAX_THREADS)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map(Self)
            .map_err(|cause| Error::Failed(format!("cannot start {threads} threads: {cause}")))
    }
}

impl Executor for Threads {
    fn execute(&self, jobs: &[Job], monitor: &Monitor) -> Result<Vec<Outcome>> {
        // Job lengths vary a hundredfold, so each thread takes the next one when it is free.
        let next = AtomicUsize::new(0);
        let outcomes: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
        monitor.start_batch(jobs.len());
        self.0.broadcast(|_| {
            while let index = next.fetch_add(1, Relaxed)
                && index < jobs.len()
                && !monitor.is_stopped()
            {
                outcomes[index].get_or_init(|| jobs[index].run(monitor));
                monitor.finish_job();
            }
        });
        outcomes
            .into_iter()
            .map(|outcome| outcome.into_inner().unwrap_or(Err(Error::Interrupted)))
            .collect()
    }

    fn workers(&self) -> usize {
        self.0.current_num_threads()
    }
}
