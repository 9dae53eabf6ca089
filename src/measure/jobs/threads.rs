//! Jobs on the cores of this machine.

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::{Job, JobControl};
use crate::{Error, Result, error::Invalid};

const MAX_THREADS: usize = 1024;

/// The cores of this machine.
pub(super) struct Threads(rayon::ThreadPool);

impl Threads {
    /// How many there are, or 1 where the platform cannot say.
    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    pub fn new(threads: usize) -> Result<Self> {
        Invalid::unless_in("threads", threads, 1..=MAX_THREADS)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map(Self)
            .map_err(|cause| Error::Failed(format!("cannot start {threads} threads: {cause}")))
    }

    pub fn execute<J: Job>(&self, jobs: &[J], control: &JobControl) -> Result<Vec<J::Outcome>> {
        let outcomes: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
        self.run_each(jobs.len(), control, &|index| {
            outcomes[index].get_or_init(|| jobs[index].run(control));
        });
        let taken = |outcome: OnceLock<_>| outcome.into_inner().unwrap_or(Err(Error::Interrupted));
        outcomes.into_iter().map(taken).collect()
    }

    /// Job lengths vary a hundredfold, so each thread takes the next one when it is free.
    fn run_each(&self, jobs: usize, control: &JobControl, run: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        control.start_batch(jobs);
        self.0.broadcast(|_| {
            while let index = next.fetch_add(1, Relaxed)
                && index < jobs
                && !control.is_stopped()
            {
                run(index);
                control.finish_job();
            }
        });
    }

    pub fn workers(&self) -> usize {
        self.0.current_num_threads()
    }
}
