//! What a long command works with: threads or a cluster to play on, and a thread that watches them.

use std::{
    process,
    sync::{
        Arc, OnceLock,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use super::{args::Work, output::INTERRUPTED, progress::Progress, signals::StopRequest};
use crate::{Error, JobControl, Options, Remote, Result};

const TICK: Duration = Duration::from_millis(50);
/// How long the work has to stop by itself. Games do so at once, but a large eigendecomposition
/// cannot. Leaving without it is safe, since a run survives being killed.
const GRACE: Duration = Duration::from_millis(1500);

/// Connects to the Dask scheduler at an address.
pub type Connect = fn(&str) -> Result<Arc<dyn Remote>>;

static DASK: OnceLock<Connect> = OnceLock::new();

/// Makes `--dask` work in this process. Only Python can speak to Dask, so its package calls this.
pub fn provide_dask(connect: Connect) {
    DASK.get_or_init(|| connect);
}

/// Where a command's games are played, and its handle on them.
pub(super) struct Execution {
    threads: Option<usize>,
    remote: Option<Arc<dyn Remote>>,
    pub control: JobControl,
}

impl Execution {
    /// For one call of the library.
    pub fn options<'a>(&self) -> Options<'a> {
        let options = Options::default().control(self.control.clone());
        match (&self.remote, self.threads) {
            (Some(remote), _) => options.remote(remote.clone()),
            (None, Some(threads)) => options.threads(threads),
            (None, None) => options,
        }
    }
}

fn connect(address: &str) -> Result<Arc<dyn Remote>> {
    let connect = DASK.get().ok_or_else(|| {
        let advice = "use the one that `pip install '.[dask]'` installs";
        Error::Input(format!("--dask: this evomino was built without Python; {advice}"))
    })?;
    connect(address)
}

impl Work {
    /// Does a job with a progress bar, until it ends or a signal stops it.
    pub fn carry_out<T>(
        &self,
        progress: &Progress,
        job: impl FnOnce(&Execution) -> Result<T>,
    ) -> Result<T> {
        let remote = self.dask.as_deref().map(connect).transpose()?;
        let execution =
            &Execution { threads: self.threads, remote, control: JobControl::default() };
        let mut outcome = Err(Error::Interrupted);
        watched(&execution.control, progress, Box::new(|| outcome = job(execution)))?;
        if matches!(outcome, Err(Error::Interrupted)) {
            progress.say_interrupted();
        }
        outcome
    }
}

/// Does `work` while another thread watches it.
fn watched(control: &JobControl, progress: &Progress, work: Box<dyn FnOnce() + '_>) -> Result<()> {
    let request = &StopRequest::listen()?;
    thread::scope(|scope| {
        // Dropping the sender wakes the watcher, even if the work panics.
        let (_working, ended) = mpsc::channel();
        scope.spawn(move || watch(&ended, request, control, progress));
        work();
    });
    progress.clear();
    Ok(())
}

fn watch(ended: &Receiver<()>, request: &StopRequest, control: &JobControl, progress: &Progress) {
    let mut requested = None;
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        progress.tick(control);
        if request.is_made() {
            control.stop();
            if requested.get_or_insert_with(Instant::now).elapsed() > GRACE {
                progress.clear();
                progress.say_interrupted();
                process::exit(INTERRUPTED.into());
            }
        }
    }
}
