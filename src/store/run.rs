//! A run from start to end. Starting, resuming and extending are one path: bring the folder up to
//! what the experiment asks for.

use std::{path::Path, time::Instant};

use super::{
    Folder, RUN_FIGURES, archive,
    checkpoint::Checkpoint,
    folder, front,
    integrity::CheckedFolder,
    journal::{self, Journal},
    manifest::Manifest,
    names::{ARCHIVE, CHAMPION, EXPERIMENT, FINALS, FRONT, GAMES, SUMMARY, is_written},
    summary::RunSummary,
    tables,
};
use crate::{
    Error, Result,
    evolve::Optimizer,
    experiment::{Experiment, Extension, OptimizerKind, Past},
    json,
    settings::Override,
    train::{self, Context, Event, Stop, Trainer, Training},
};

/// A run that holds its folder, which stays locked until this is dropped.
pub(crate) struct Run {
    experiment: Experiment,
    trainer: Box<dyn Trainer>,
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
        let experiment = match custom {
            Some(_) => {
                let kind = OptimizerKind::Custom.to_string();
                experiment.with(&[Override::new("evolution.optimizer", kind)])?
            }
            None => experiment.clone(),
        };
        let experiment = match folder::stored_experiment(dir) {
            Ok(stored) => experiment.continuing(&stored),
            Err(_) => experiment,
        };
        experiment.check()?;
        let trainer = train::trainer_for(&experiment, custom)?;

        let folder = Folder::claim(dir, &folder::RUN)?;
        let mut is_stored = false;
        if folder.path(EXPERIMENT).exists() {
            let stored = folder::stored_experiment(dir)?;
            same_run(&stored, &experiment, dir)?;
            is_stored = stored == experiment;
        }
        Ok(Self { experiment, trainer, folder, is_stored })
    }

    /// Opens the run in `dir`, to end where `extension` says.
    pub fn reopen(
        dir: &Path,
        extension: Extension,
        custom: Option<Box<dyn Optimizer>>,
    ) -> Result<Self> {
        Self::open(&extension.apply(&folder::stored_experiment(dir)?)?, dir, custom)
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    pub fn dir(&self) -> &Path {
        &self.folder.dir
    }

    /// Plays the remaining generations, then chooses and tests the champion.
    pub fn complete(&mut self, context: Context) -> Result<()> {
        let began = Instant::now();
        let checked = CheckedFolder::open(&self.folder.dir);
        if self.is_stored && checked.is_complete(&self.experiment) {
            (context.notify)(Event::AlreadyFinished);
            return Ok(());
        }

        let mut manifest = checked.manifest;
        let checkpoint = self.prepare(&mut manifest, context)?;
        let outcome = self
            .play(checkpoint, &mut manifest, context)
            .and_then(|(training, stop)| self.conclude(&training, stop, context));
        manifest.finished = outcome.is_ok();
        manifest.seconds += began.elapsed().as_secs_f64();
        outcome.and(manifest.write(&self.folder, &self.experiment))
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
        let saved = recovered.as_ref().map_or(0, |checkpoint| checkpoint.training.generations);
        let played = saved.max(manifest.generations);
        if let Some(limit) = experiment.training.generations.filter(|&limit| limit < played) {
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
            self.trainer.restore(&checkpoint.trainer)?;
        }
        // A run that starts over keeps nothing of an earlier version's.
        manifest.past = recovered.as_ref().and_then(|_| Manifest::past_of(&folder.dir));
        if let Some(faults) = manifest.past.as_ref().and_then(Past::in_words) {
            let warning = format!("the run goes on with the right behaviour, though {faults}");
            (context.notify)(Event::Warning(&warning));
        }

        folder.remove_report(&RUN_FIGURES)?;
        // The summary marks a finished run, so it is the first of the results to go.
        let mut finals = FINALS.iter().rev().filter(|name| is_written(name, experiment));
        finals.try_for_each(|name| folder.remove(name))?;
        if !self.is_stored || recovered.is_none() {
            folder.write_experiment(experiment)?;
        }
        manifest.finished = false;
        manifest.write(folder, experiment)?;
        (context.notify)(Event::Started { experiment, generations: saved });
        Ok(recovered.unwrap_or_else(|| Checkpoint::at_start(experiment)))
    }

    fn play(
        &mut self,
        from: Checkpoint,
        manifest: &mut Manifest,
        context: Context,
    ) -> Result<(Training, Stop)> {
        let Self { experiment, trainer, folder, .. } = self;
        let mut training = from.training.clone();
        let mut journal = Journal::open(folder, from)?;
        let mut play_all = || loop {
            if let Some(stop) = training.stop(experiment) {
                return Ok(stop);
            }
            context.evaluator.control.check()?;
            let step = training.advance(experiment, trainer.as_mut(), context)?;
            journal.record(&step, &training, trainer.save()?)?;
            (manifest.generations, manifest.members) = (step.row.generation, Some(step.members));
            (context.notify)(Event::Finished { row: &step.row, leader: &step.leader });
            step.warnings.iter().for_each(|warning| (context.notify)(Event::Warning(warning)));
        };
        let outcome: Result<Stop> = play_all();
        // However the loop ended, the generations it finished are kept.
        let saved = journal.save();
        match outcome {
            Err(Error::Interrupted) => saved.and(Err(Error::Interrupted)),
            outcome => outcome.and_then(|stop| saved.map(|()| (training, stop))),
        }
    }

    /// Chooses and tests the champion, and writes the final files.
    fn conclude(&self, training: &Training, stop: Stop, context: Context) -> Result<()> {
        let Self { experiment, folder, .. } = self;
        let champion = train::select_champion(experiment, training.clone(), context)?;
        let summary = RunSummary::new(experiment, training, stop, &champion);
        // A report drawn while the run was under way would pass for the final one.
        folder.remove_report(&RUN_FIGURES)?;
        if let Some(grid) = experiment.evolution.grid() {
            folder.write(ARCHIVE, archive::to_csv(experiment, &grid, &self.trainer.archive())?)?;
        }
        if experiment.has_front() {
            let members =
                train::retested_front(experiment, self.trainer.archive(), context.evaluator)?;
            folder.write(FRONT, front::to_csv(experiment, &members)?)?;
        }
        folder.write(CHAMPION, champion.model.to_json())?;
        folder.write(GAMES, tables::to_csv(champion.test.games.games(), true)?)?;
        folder.write(SUMMARY, json::pretty(&summary)?)
    }
}

/// Refuses to mix two runs in one folder, and names a setting in which they differ.
fn same_run(stored: &Experiment, wanted: &Experiment, dir: &Path) -> Result<()> {
    let (stored, wanted) = (stored.raised_to(wanted).identity()?, wanted.identity()?);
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
