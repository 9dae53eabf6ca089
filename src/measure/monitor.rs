//! Progress out of running jobs, and a stop signal into them.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{Error, Result};

/// Shared between the work and whoever watches it. It never affects a result.
#[derive(Debug, Default)]
pub(crate) struct Monitor {
    stopped: AtomicBool,
    pieces: AtomicU64,
    jobs_done: AtomicU64,
    jobs: AtomicU64,
}

impl Monitor {
    /// Asks the work to end with [`Error::Interrupted`], which it does within a few moves.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_stopped() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// The pieces simulated so far.
    pub fn pieces(&self) -> u64 {
        self.pieces.load(Relaxed)
    }

    /// How many jobs of the present batch are done, and how many it has.
    pub fn jobs(&self) -> (u64, u64) {
        (self.jobs_done.load(Relaxed), self.jobs.load(Relaxed))
    }

    pub fn add_pieces(&self, pieces: u64) {
        self.pieces.fetch_add(pieces, Relaxed);
    }

    /// Jobs that another run still has out count as part of the new batch.
    pub(super) fn start_batch(&self, jobs: usize) {
        let done = self.jobs_done.swap(0, Relaxed);
        self.jobs.fetch_add((jobs as u64).wrapping_sub(done), Relaxed);
    }

    pub(super) fn finish_job(&self) {
        self.jobs_done.fetch_add(1, Relaxed);
    }
}
