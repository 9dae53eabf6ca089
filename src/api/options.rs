//! How a job is carried out: where it plays, and who hears of it.

use std::sync::Arc;

use crate::{
    Result,
    evolve::{Optimizer, ga::Operators},
    experiment::{Experiment, OptimizerKind},
    lanes,
    measure::{Evaluator, JobControl, Remote},
    scorer::{OwnScorer, ScorerSettings, Scorers},
    study::{StudyEvent, Supplier, Trial},
    train::{Context, Event, OwnParts},
};

/// How to carry out a job. Apart from the parts that you supply, nothing here changes a result.
#[derive(Default)]
pub struct Options<'a> {
    threads: Option<usize>,
    remote: Option<Arc<dyn Remote>>,
    optimizer: Option<Box<dyn Optimizer>>,
    optimizers: Option<Factory<'a, Box<dyn Optimizer>>>,
    operators: Option<Operators>,
    all_operators: Option<Factory<'a, Operators>>,
    /// Those of the one scorer that was given, if one was.
    scorer: Option<ScorerSettings>,
    pub(super) scorers: Scorers,
    listener: Option<Listener<'a>>,
    study_listener: Option<StudyListener<'a>>,
    pub(super) skips_plots: bool,
    pub(super) control: JobControl,
}

type Factory<'a, T> = Box<dyn Fn(&Trial) -> Result<T> + Sync + 'a>;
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

    /// Gives the genetic algorithm your own operators. The run is stored with "custom" for each, and
    /// needs them again to be resumed or reproduced.
    pub fn operators(self, operators: Operators) -> Self {
        Self { operators: Some(operators), ..self }
    }

    /// Makes the operators for each run of a study whose arm has a "custom" `mutation` or `crossover`.
    pub fn operator_factory(self, make: impl Fn(&Trial) -> Result<Operators> + Sync + 'a) -> Self {
        Self { all_operators: Some(Box::new(make)), ..self }
    }

    /// Supplies the code of your own scorer. In a new run it takes the place of the experiment's
    /// network, and in a study it serves the arms that [name it](Experiment::with_scorer).
    pub fn scorer(self, scorer: Arc<dyn OwnScorer>) -> Self {
        Self { scorer: Some(scorer.settings()), scorers: Scorers::only(scorer), ..self }
    }

    /// Makes a scorer from the settings that an experiment or a model has of it. With this, a study can
    /// have several, or sweep their settings.
    pub fn scorer_factory(
        self,
        make: impl Fn(&ScorerSettings) -> Result<Arc<dyn OwnScorer>> + Send + Sync + 'static,
    ) -> Self {
        Self { scorer: None, scorers: Scorers::new(Arc::new(make)), ..self }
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
        let mut evaluator = match &self.remote {
            Some(remote) => Evaluator::on_cluster(remote.clone(), self.control.clone()),
            None => Evaluator::on_threads(self.threads, self.control.clone())?,
        };
        evaluator.scorers = self.scorers.clone();
        Ok(evaluator)
    }

    /// The experiment with the scorer that was given, unless it names one already.
    pub(super) fn with_scorer_in(&self, experiment: &Experiment) -> Result<Experiment> {
        match self.scorer.as_ref().filter(|_| experiment.player.scorer.is_none()) {
            Some(scorer) => experiment.with_scorer(scorer),
            None => Ok(experiment.clone()),
        }
    }

    /// Does the work of one run.
    pub(super) fn for_run<T>(self, job: impl FnOnce(OwnParts, Context) -> Result<T>) -> Result<T> {
        let (own, host) = self.into_parts()?;
        job(own, host.context())
    }

    /// What one run needs: the caller's own parts, and a host.
    pub(super) fn into_parts(self) -> Result<(OwnParts, Host<'a>)> {
        let evaluator = self.evaluator()?;
        let listener = self.listener.unwrap_or_else(|| Box::new(|_| {}));
        let (optimizer, operators) = (self.optimizer, self.operators.unwrap_or_default());
        Ok((OwnParts { optimizer, operators, scorers: self.scorers }, Host { evaluator, listener }))
    }

    /// Starts no thread, unless some were asked for.
    pub(super) fn on_caller_by_default(self) -> Self {
        Self { threads: self.threads.or(Some(1)), ..self }
    }

    /// Does the work of a study.
    pub(super) fn for_study<T>(
        self,
        job: impl FnOnce(&Evaluator, Supplier, &mut dyn FnMut(StudyEvent)) -> Result<T>,
    ) -> Result<T> {
        if self.optimizer.is_some() {
            let problem = "one optimizer cannot serve a study's many runs; use `optimizer_factory`";
            return Err(crate::Error::Input(problem.into()));
        }
        if self.operators.is_some() {
            let problem =
                "these operators cannot serve a study's many runs; use `operator_factory`";
            return Err(crate::Error::Input(problem.into()));
        }
        let evaluator = &self.evaluator()?;
        let supply = |trial: &Trial| {
            let is_custom = trial.experiment.method.kind() == OptimizerKind::Custom;
            let optimizer = self.optimizers.as_ref().filter(|_| is_custom);
            let operators =
                self.all_operators.as_ref().filter(|_| trial.experiment.has_own_operators());
            Ok(OwnParts {
                optimizer: optimizer.map(|make| make(trial)).transpose()?,
                operators: operators.map(|make| make(trial)).transpose()?.unwrap_or_default(),
                scorers: self.scorers.clone(),
            })
        };
        let notify = &mut self.study_listener.unwrap_or_else(|| Box::new(|_| {}));
        job(evaluator, &supply, notify)
    }
}
