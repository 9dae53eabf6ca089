//! How a job is carried out: where it plays, and who hears of it.

use std::sync::Arc;

use crate::{
    Result,
    evolve::Optimizer,
    lanes,
    measure::{Evaluator, JobControl, Remote},
    study::{MakeOptimizer, Optimizers, StudyEvent, Trial},
    train::{Context, Event},
};

/// How to carry out a job. Apart from a custom optimizer, nothing here changes a result.
#[derive(Default)]
pub struct Options<'a> {
    threads: Option<usize>,
    remote: Option<Arc<dyn Remote>>,
    optimizer: Option<Box<dyn Optimizer>>,
    optimizers: Option<Box<MakeOptimizer<'a>>>,
    listener: Option<Listener<'a>>,
    study_listener: Option<StudyListener<'a>>,
    pub(super) skips_plots: bool,
    pub(super) control: JobControl,
}

type Listener<'a> = Box<dyn Fn(Event) + 'a>;
type StudyListener<'a> = Box<dyn FnMut(StudyEvent) + 'a>;

/// Where a run plays, and who hears of it.
pub(super) struct Host<'a> {
    evaluator: Evaluator,
    listener: Listener<'a>,
}

impl Host<'_> {
    pub fn context(&self) -> Context<'_> {
        Context { evaluator: &self.evaluator, notify: &self.listener }
    }
}

impl<'a> Options<'a> {
    /// Plays on so many threads, instead of one per core. A single thread is the caller's own.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Says whether a run or a study draws its plots and report, as it does by default. Without the
    /// Cargo feature `plots`, none does.
    pub fn plots(self, wanted: bool) -> Self {
        Self { skips_plots: !wanted, ..self }
    }

    /// Plays on workers that are somewhere else, instead of on this machine's threads.
    #[doc(hidden)]
    pub fn remote(self, remote: Arc<dyn Remote>) -> Self {
        Self { remote: Some(remote), ..self }
    }

    /// Searches with your own optimizer. The run is stored with `optimizer = "custom"`, and needs a
    /// fresh one of the same kind to be resumed or reproduced.
    pub fn optimizer(self, optimizer: Box<dyn Optimizer>) -> Self {
        Self { optimizer: Some(optimizer), ..self }
    }

    /// Makes a fresh optimizer for each run of a study whose arm has `optimizer = "custom"`. It is
    /// called on the run's own thread.
    pub fn optimizer_factory(
        self,
        make: impl Fn(&Trial) -> Result<Box<dyn Optimizer>> + Sync + 'a,
    ) -> Self {
        Self { optimizers: Some(Box::new(make)), ..self }
    }

    /// Calls `listener` at each step of a run, on the calling thread.
    pub fn on_event(self, listener: impl Fn(Event) + 'a) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }

    /// Calls `listener` at each step of a study, on the calling thread.
    pub fn on_study_event(self, listener: impl FnMut(StudyEvent) + 'a) -> Self {
        Self { study_listener: Some(Box::new(listener)), ..self }
    }

    /// Reports progress to `control`, and stops when it says so. Keep a clone of it to do either.
    pub fn control(self, control: JobControl) -> Self {
        Self { control, ..self }
    }

    pub(super) fn evaluator(&self) -> Result<Evaluator> {
        lanes::check_level()?;
        match &self.remote {
            Some(remote) => Ok(Evaluator::on_cluster(remote.clone(), self.control.clone())),
            None => Evaluator::on_threads(self.threads, self.control.clone()),
        }
    }

    /// Does the work of one run.
    pub(super) fn for_run<T>(
        self,
        job: impl FnOnce(Option<Box<dyn Optimizer>>, Context) -> Result<T>,
    ) -> Result<T> {
        let (custom, host) = self.into_parts()?;
        job(custom, host.context())
    }

    /// What one run needs: the caller's own optimizer, if there is one, and a host.
    pub(super) fn into_parts(self) -> Result<(Option<Box<dyn Optimizer>>, Host<'a>)> {
        let evaluator = self.evaluator()?;
        let listener = self.listener.unwrap_or_else(|| Box::new(|_| {}));
        Ok((self.optimizer, Host { evaluator, listener }))
    }

    /// Starts no thread, unless some were asked for.
    pub(super) fn on_caller_by_default(self) -> Self {
        Self { threads: self.threads.or(Some(1)), ..self }
    }

    /// Does the work of a study.
    pub(super) fn for_study<T>(
        self,
        job: impl FnOnce(&Evaluator, Optimizers, &mut dyn FnMut(StudyEvent)) -> Result<T>,
    ) -> Result<T> {
        if self.optimizer.is_some() {
            let problem = "one optimizer cannot serve a study's many runs; use `optimizer_factory`";
            return Err(crate::Error::Input(problem.into()));
        }
        let evaluator = &self.evaluator()?;
        let notify = &mut self.study_listener.unwrap_or_else(|| Box::new(|_| {}));
        job(evaluator, self.optimizers.as_deref(), notify)
    }
}
