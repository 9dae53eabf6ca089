//! What a long command works with: threads or a cluster to play on, and a thread that watches them.

use std::{
    process,
    sync::{
        OnceLock,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use super::{INTERRUPTED, args::Work, progress::Progress, signals::StopRequest};
use crate::{
    Error, Result,
    experiment::Context,
    measure::{Cluster, Executor, Lab, Monitor, Remote, Threads},
};

const TICK: Duration = Duration::from_millis(50);
/// How long the work has to stop by itself. Games do so at once, but a large eigendecomposition
/// cannot. Leaving without it is safe, since a run survives being killed.
const GRACE: Duration = Duration::from_millis(1500);

/// Connects to the Dask scheduler at an address.
pub type Connect = fn(&str) -> Result<Box<dyn Remote>>;

static DASK: OnceLock<Connect> = OnceLock::new();

/// Makes `--dask` work in this process. Only Python can speak to Dask, so its package calls this.
pub fn provide_dask(connect: Connect) {
    DASK.get_or_init(|| connect);
}

impl Work {
    fn executor(&self) -> Result<Box<dyn Executor>> {
        let Some(address) = &self.dask else { return Ok(Box::new(Threads::new(self.threads)?)) };
        let connect = DASK.get().ok_or_else(|| {
            let advice = "use the one that `pip install '.[dask]'` installs";
            Error::Input(format!("--dask: this evomino was built without Python; {advice}"))
        })?;
        Ok(Box::new(Cluster::new(connect(address)?)))
    }

    /// Does a job with a progress bar, until it ends or a signal stops it.
    pub fn carry_out<T>(
        &self,
        progress: &Progress,
        job: impl FnOnce(Context) -> Result<T>,
    ) -> Result<T> {
        let (executor, monitor) = (self.executor()?, &Monitor::default());
        let request = &StopRequest::listen()?;
        let outcome = thread::scope(|scope| {
            // Dropping the sender wakes the watcher, even if the job panics.
            let (_working, ended) = mpsc::channel();
            scope.spawn(move || watch(&ended, request, monitor, progress));
            let lab = &Lab { executor: &*executor, monitor };
            job(Context { lab, notify: &|event| progress.show(event) })
        });
        progress.clear();
        if matches!(outcome, Err(Error::Interrupted)) {
            progress.say_interrupted();
        }
        outcome
    }
}

fn watch(ended: &Receiver<()>, request: &StopRequest, monitor: &Monitor, progress: &Progress) {
    let mut requested = None;
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        progress.tick(monitor);
        if request.is_made() {
            monitor.stop();
            if requested.get_or_insert_with(Instant::now).elapsed() > GRACE {
                progress.clear();
                progress.say_interrupted();
                process::exit(INTERRUPTED.into());
            }
        }
    }
}
