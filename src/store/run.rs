//! A run that is recorded in a folder. Starting, resuming and extending are one path: bring the
//! folder up to what the experiment asks for.

use std::{path::Path, time::Instant};

use super::{
    Folder, RUN_FIGURES, archive, folder, front,
    integrity::CheckedFolder,
    journal::{self, Journal},
    log::Mark,
    manifest::Manifest,
    names::{ARCHIVE, CHAMPION, EXPERIMENT, FINALS, FRONT, GAMES, SUMMARY, is_written},
    summary::RunSummary,
    tables,
};
use crate::{
    Error, Result,
    experiment::{Experiment, Extension, Past},
    json,
    train::{Context, Event, OwnParts, Stop, Training},
};

/// A run that holds its folder, which stays locked until this is dropped.
pub(crate) struct Run {
    training: Training,
    folder: Folder,
    /// Whether the folder's `experiment.toml` already says just this.
    is_stored: bool,
}

impl Run {
    /// Opens `dir` for this experiment: a new folder, or one that holds the same run.
    pub fn open(experiment: &Experiment, dir: &Path, own: OwnParts) -> Result<Self> {
        let earlier = folder::stored_experiment(dir).ok();
        let training = Training::new(experiment, own, earlier.as_ref())?;

        let folder = Folder::claim(dir, &folder::RUN)?;
        let mut is_stored = false;
        if folder.path(EXPERIMENT).exists() {
            let stored = folder::stored_experiment(dir)?;
            if let Some(other) = first_other_setting(&stored, training.experiment())? {
                return Err(Error::Input(format!(
                    "{} holds another run, so nothing was written: its {EXPERIMENT} {other}; choose \
                     another folder",
                    dir.display()
                )));
            }
            is_stored = stored == *training.experiment();
        }
        Ok(Self { training, folder, is_stored })
    }

    /// Opens the run in `dir`, to end where `extension` says.
    pub fn reopen(dir: &Path, extension: Extension, own: OwnParts) -> Result<Self> {
        Self::open(&extension.apply(&folder::stored_experiment(dir)?)?, dir, own)
    }

    pub fn experiment(&self) -> &Experiment {
        self.training.experiment()
    }

    pub fn dir(&self) -> &Path {
        &self.folder.dir
    }

    /// Plays the remaining generations, then chooses and tests the champion.
    pub fn complete(&mut self, context: Context) -> Result<()> {
        let began = Instant::now();
        let checked = CheckedFolder::open(&self.folder.dir);
        if self.is_stored && checked.is_complete(self.experiment()) {
            (context.notify)(Event::AlreadyFinished);
            return Ok(());
        }

        let mut manifest = checked.manifest;
        let marks = self.prepare(&mut manifest, context)?;
        let outcome =
            self.play(marks, &mut manifest, context).and_then(|stop| self.conclude(stop, context));
        manifest.finished = outcome.is_ok();
        manifest.seconds += began.elapsed().as_secs_f64();
        outcome.and(manifest.write(&self.folder, self.experiment()))
    }

    /// Plays the remaining generations, and no more.
    pub(super) fn train(&mut self, context: Context) -> Result<()> {
        let mut manifest = Manifest::read(&self.folder.dir);
        let marks = self.prepare(&mut manifest, context)?;
        self.play(marks, &mut manifest, context).map(drop)
    }

    /// Finds where the run stands, and makes the folder that of an unfinished run. Returns how far
    /// the logs had come by then.
    fn prepare(&mut self, manifest: &mut Manifest, context: Context) -> Result<[Mark; 3]> {
        let (experiment, folder) = (&self.experiment().clone(), &self.folder);
        let recovered = journal::recover(folder, experiment, context)?;
        let saved =
            recovered.as_ref().map_or(0, |checkpoint| checkpoint.snapshot.state.generations);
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
            self.training.restore(checkpoint.snapshot.clone())?;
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
        self.training.announce(context);
        Ok(recovered.map(|checkpoint| checkpoint.logs).unwrap_or_default())
    }

    fn play(
        &mut self,
        marks: [Mark; 3],
        manifest: &mut Manifest,
        context: Context,
    ) -> Result<Stop> {
        let Self { training, folder, .. } = self;
        let mut journal = Journal::open(folder, training.experiment(), marks)?;
        let mut play_all = || loop {
            if let Some(stop) = training.stop() {
                return Ok(stop);
            }
            let report = training.step(context)?;
            journal.record(&report, training.save()?)?;
            manifest.generations = report.row.generation;
            manifest.members = Some(report.members);
            report.announce(context);
        };
        let outcome: Result<Stop> = play_all();
        // However the loop ended, the generations it finished are kept.
        let saved = journal.save();
        match outcome {
            Err(Error::Interrupted) => saved.and(Err(Error::Interrupted)),
            outcome => outcome.and_then(|stop| saved.map(|()| stop)),
        }
    }

    /// Chooses and tests the champion, and writes the final files.
    fn conclude(&self, stop: Stop, context: Context) -> Result<()> {
        let (experiment, folder) = (self.experiment(), &self.folder);
        let result = self.training.finish(context)?;
        let summary = RunSummary::new(&self.training, stop, &result);
        // A report drawn while the run was under way would pass for the final one.
        folder.remove_report(&RUN_FIGURES)?;
        if let Some(grid) = experiment.method.grid() {
            folder.write(ARCHIVE, archive::to_csv(experiment, grid, &result.archive)?)?;
        }
        if experiment.has_front() {
            folder.write(FRONT, front::to_csv(experiment, &result.front)?)?;
        }
        folder.write(CHAMPION, result.champion.to_json())?;
        folder.write(GAMES, tables::to_csv(result.test.games(), true)?)?;
        folder.write(SUMMARY, json::pretty(&summary)?)
    }
}

/// Names a setting that keeps a `stored` run from going on as the `wanted` one, if there is any.
pub(crate) fn first_other_setting(
    stored: &Experiment,
    wanted: &Experiment,
) -> Result<Option<String>> {
    let (stored, wanted) = (stored.raised_to(wanted).identity()?, wanted.identity()?);
    let [mut has, mut asked] = [&stored, &wanted].map(|text| text.lines().chain([""]));
    let mut pairs = has.by_ref().zip(asked.by_ref());
    let Some((ours, theirs)) = pairs.find(|(ours, theirs)| ours != theirs) else { return Ok(None) };
    // A key that only one of them stores moves the lines after it, which are no counterpart to it.
    let key = |line: &str| line.split(" = ").next().unwrap_or_default().to_string();
    let comes_later = |line: &str, rest: &mut dyn Iterator<Item = &str>| {
        line.is_empty()
            || rest.take_while(|next| !next.is_empty()).any(|next| key(next) == key(line))
    };
    let quote = |line: &str| format!("`{}`", line.chars().take(60).collect::<String>());
    let (ours, theirs) = match key(ours) == key(theirs) {
        false if comes_later(ours, &mut asked) => ("nothing".into(), quote(theirs)),
        false if comes_later(theirs, &mut has) => (quote(ours), "nothing".into()),
        _ => (quote(ours), quote(theirs)),
    };
    Ok(Some(format!("has {ours} where this one has {theirs}")))
}
