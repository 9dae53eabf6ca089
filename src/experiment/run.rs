//! A run from start to end. Starting, resuming and extending are one path: bring the folder up to
//! what the experiment asks for.

use std::{path::Path, time::Instant};

use super::{
    Context, Event, Experiment, champion,
    checkpoint::Checkpoint,
    config::OptimizerKind,
    folder::{self, EXPERIMENT, FINALS, Folder, REPORT},
    journal::{self, Journal},
    manifest::Manifest,
    training::{self, State, Stop},
};
use crate::{Error, Result, evolve::Optimizer, lanes};

/// A run that holds its folder, which stays locked until this is dropped.
pub(crate) struct Run {
    experiment: Experiment,
    optimizer: Box<dyn Optimizer>,
    folder: Folder,
    /// Whether the folder's `experiment.toml` already says just this.
    is_stored: bool,
}

impl Run {
    /// Opens `dir` for this experiment: a new folder, or one that holds the same run. `custom`
    /// takes the place of the experiment's optimizer.
    pub fn open(
        experiment: &Experiment,
        dir: &Path,
        custom: Option<Box<dyn Optimizer>>,
    ) -> Result<Self> {
        lanes::check_level()?;
        let mut experiment = experiment.clone();
        if custom.is_some() {
            experiment.set(&[format!("evolution.optimizer={}", OptimizerKind::Custom)])?;
        }
        experiment.check()?;
        let optimizer = custom.or_else(|| experiment.evolution.build(&experiment.genome()));
        let optimizer = optimizer.ok_or_else(|| {
            let problem =
                "is \"custom\", so only a program that supplies the optimizer can run this";
            Error::Input(format!("`evolution.optimizer` {problem}"))
        })?;

        let folder = Folder::claim(dir, &folder::RUN)?;
        let mut is_stored = false;
        if folder.path(EXPERIMENT).exists() {
            let stored = folder::stored_experiment(dir)?;
            same_run(&stored, &experiment, dir)?;
            is_stored = stored.evolution.generations == experiment.evolution.generations;
        }
        Ok(Self { experiment, optimizer, folder, is_stored })
    }

    /// Opens the run in `dir`, to end after `generations` in all if that is given.
    pub fn reopen(
        dir: &Path,
        generations: Option<u64>,
        custom: Option<Box<dyn Optimizer>>,
    ) -> Result<Self> {
        let mut experiment = folder::stored_experiment(dir)?;
        experiment.evolution.generations = generations.or(experiment.evolution.generations);
        Self::open(&experiment, dir, custom)
    }

    pub fn dir(&self) -> &Path {
        &self.folder.dir
    }

    /// Plays the remaining generations, then chooses and tests the champion.
    pub fn complete(&mut self, context: Context) -> Result<()> {
        let began = Instant::now();
        let mut manifest = Manifest::read(&self.folder.dir);
        if self.is_stored && manifest.is_complete(&self.folder.dir) {
            (context.notify)(Event::AlreadyFinished);
            return Ok(());
        }

        let checkpoint = self.prepare(&mut manifest, context)?;
        let outcome = self.play(checkpoint, &mut manifest, context).and_then(|(state, stop)| {
            champion::crown(&self.experiment, state, stop, &self.folder, context)
        });
        manifest.finished = outcome.is_ok();
        manifest.seconds += began.elapsed().as_secs_f64();
        outcome.and(manifest.write(&self.folder))
    }

    /// Plays the remaining generations, and no more.
    pub(super) fn train(&mut self, context: Context) -> Result<()> {
        let mut manifest = Manifest::read(&self.folder.dir);
        let checkpoint = self.prepare(&mut manifest, context)?;
        self.play(checkpoint, &mut manifest, context).map(drop)
    }

    /// Finds where the run stands, and makes the folder that of an unfinished run.
    fn prepare(&mut self, manifest: &mut Manifest, context: Context) -> Result<Checkpoint> {
        let (experiment, folder) = (&self.experiment, &self.folder);
        let recovered = journal::recover(folder, experiment, context)?;
        let saved = recovered.as_ref().map_or(0, |checkpoint| checkpoint.state.generations);
        let played = saved.max(manifest.generations);
        if let Some(limit) = experiment.evolution.generations.filter(|&limit| limit < played) {
            return Err(Error::Input(format!(
                "the run in {} already has {played} generations and cannot go back to {limit}; ask \
                 for at least {played}, or use another folder",
                folder.dir.display()
            )));
        }
        if saved < played {
            let warning = format!(
                "no checkpoint holds generations {} to {played}, so they are played again",
                saved + 1
            );
            (context.notify)(Event::Warning(&warning));
        }
        if let Some(checkpoint) = &recovered {
            self.optimizer.restore(&checkpoint.optimizer)?;
        }

        // The summary marks a finished run, so it is the first of the results to go.
        [REPORT].iter().chain(FINALS.iter().rev()).try_for_each(|name| folder.remove(name))?;
        if !self.is_stored {
            folder.write_experiment(experiment)?;
        }
        manifest.finished = false;
        manifest.write(folder)?;
        (context.notify)(Event::Started { experiment, generations: saved });
        Ok(Checkpoint { settings: experiment.identity()?, ..recovered.unwrap_or_default() })
    }

    fn play(
        &mut self,
        from: Checkpoint,
        manifest: &mut Manifest,
        context: Context,
    ) -> Result<(State, Stop)> {
        let Self { experiment, optimizer, folder, .. } = self;
        let mut state = from.state.clone();
        let mut journal = Journal::open(folder, from)?;
        let mut warned_in_stage = None;
        let mut play_all = || loop {
            if let Some(stop) = state.stop(experiment) {
                return Ok(stop);
            }
            context.lab.monitor.check()?;
            let row = state.advance(experiment, optimizer.as_mut(), context)?;
            let leader = experiment.model(state.leader.clone())?;
            journal.record(&row, &state, optimizer.save()?)?;
            manifest.generations = row.generation;
            (context.notify)(Event::Finished { row: &row, leader: &leader });
            if let Some(warning) = training::flattened(experiment, &row)
                && warned_in_stage.replace(row.stage) != Some(row.stage)
            {
                (context.notify)(Event::Warning(&warning));
            }
        };
        let outcome: Result<Stop> = play_all();
        // However the loop ended, the generations it finished are kept.
        let saved = journal.save();
        match outcome {
            Err(Error::Interrupted) => saved.and(Err(Error::Interrupted)),
            outcome => outcome.and_then(|stop| saved.map(|()| (state, stop))),
        }
    }
}

/// Refuses to mix two runs in one folder, and names a setting in which they differ.
fn same_run(stored: &Experiment, wanted: &Experiment, dir: &Path) -> Result<()> {
    let (stored, wanted) = (stored.identity()?, wanted.identity()?);
    if stored == wanted {
        return Ok(());
    }
    let mut pairs = stored.lines().chain([""]).zip(wanted.lines().chain([""]));
    let quote = |line: &str| match line {
        "" => "nothing".into(),
        line => format!("`{}`", line.chars().take(60).collect::<String>()),
    };
    let (has, asked) = pairs.find(|(has, asked)| has != asked).unwrap_or_default();
    Err(Error::Input(format!(
        "{} holds another run, so nothing was written: its {EXPERIMENT} has {} where this one has \
         {}; choose another folder",
        dir.display(),
        quote(has),
        quote(asked)
    )))
}
