//! Keeping finished generations: rows go to the logs at once, and checkpoints follow.
//!
//! A checkpoint records how long the logs were. Resuming cuts them back to that, so whenever the
//! process dies, the files agree again afterwards.

use std::{
    fs,
    time::{Duration, Instant},
};

use super::{
    Folder, Table, atomic,
    checkpoint::Checkpoint,
    leaders,
    log::{Log, Mark},
    names::{CHECKPOINT, EXPERIMENT, GENERATIONS, LOGS, MEMBERS, PREVIOUS_CHECKPOINT, is_written},
    tables,
};
use crate::{
    Error, Result,
    experiment::Experiment,
    train::{Context, Event, GenerationReport, GenerationRow, Snapshot},
};

/// Work between two checkpoints lasts this many times as long as saving one, so that very short
/// generations do not wait on the disk.
const WORK_PER_SAVE: u32 = 20;
const LONGEST_UNSAVED: Duration = Duration::from_secs(10);

/// The newest checkpoint that can be trusted, or `None` to start from the first generation.
pub(super) fn recover(
    folder: &Folder,
    experiment: &Experiment,
    context: Context,
) -> Result<Option<Checkpoint>> {
    let names = [CHECKPOINT, PREVIOUS_CHECKPOINT];
    let mut faults = Vec::new();
    let mut found = None;
    for path in names.map(|name| folder.path(name)).iter().filter(|path| path.exists()) {
        match Checkpoint::read(path) {
            Ok(checkpoint) => {
                found = Some(checkpoint);
                break;
            }
            Err(fault) => faults.push(format!("{} {fault}", path.display())),
        }
    }
    let refuse = |problem: String| {
        Error::Input(format!(
            "{problem}; to play the run again from its first generation, delete {CHECKPOINT} and \
             {PREVIOUS_CHECKPOINT}"
        ))
    };
    if faults.len() == names.len() {
        return Err(refuse(faults.join(", and ")));
    }

    if let Some(checkpoint) = &mut found {
        checkpoint.experiment = checkpoint.experiment.raised_to(experiment);
        let changed =
            |name| format!("{} has changed since the run wrote it", folder.path(name).display());
        if checkpoint.experiment.identity()? != experiment.identity()? {
            return Err(refuse(changed(EXPERIMENT)));
        }
        for (name, mark) in
            LOGS.into_iter().zip(checkpoint.logs).filter(|it| is_written(it.0, experiment))
        {
            let text = tables::read_clean(&folder.path(name)).unwrap_or_default();
            if !mark.is_start_of(&text) {
                return Err(refuse(changed(name)));
            }
            // The mark counts the bytes of the clean form, and the log is about to be cut to it.
            if fs::read(folder.path(name))
                .is_ok_and(|bytes| !bytes.starts_with(&text.as_bytes()[..mark.bytes as usize]))
            {
                folder.write(name, text)?;
            }
        }
    }
    if let Some(fault) = faults.first() {
        let before = if found.is_some() { "the checkpoint before it" } else { "the start" };
        let warning = format!("{fault}; going back to {before}");
        (context.notify)(Event::Warning(&warning));
        // Left in place, it would be rotated over the good one.
        folder.remove(CHECKPOINT)?;
    }
    Ok(found)
}

pub(super) struct Journal<'a> {
    folder: &'a Folder,
    experiment: Experiment,
    /// In the order of [`LOGS`]. A run that keeps no members lacks the last.
    logs: Vec<Log>,
    /// Of the generations and of the members, once they have one. A log keeps the columns that it
    /// began with.
    headers: [Option<String>; 2],
    /// That of the last recorded generation, until it is on disk.
    unsaved: Option<Checkpoint>,
    next_save: Instant,
}

impl<'a> Journal<'a> {
    /// Cuts the logs back to their `marks`.
    pub fn open(folder: &'a Folder, experiment: &Experiment, marks: [Mark; 3]) -> Result<Self> {
        let kept = LOGS.iter().filter(|name| is_written(name, experiment));
        let logs = kept.zip(marks).map(|(name, mark)| Log::open(folder.path(name), mark));
        let logs = logs.collect::<Result<_>>()?;
        let headers = [GENERATIONS, MEMBERS]
            .map(|name| tables::read(&folder.path(name)).ok()?.lines().next().map(String::from));
        let experiment = experiment.clone();
        Ok(Self { folder, experiment, logs, headers, unsaved: None, next_save: Instant::now() })
    }

    fn marks(&self) -> [Mark; 3] {
        std::array::from_fn(|index| self.logs.get(index).map_or(Mark::default(), |log| log.mark))
    }

    pub fn record(&mut self, report: &GenerationReport, snapshot: Snapshot) -> Result<()> {
        let (generation, before) = (report.row.generation, self.marks());
        let texts = [
            generation_line(&mut self.headers[0], &report.row)?,
            leaders::row(&self.experiment, generation, &report.leader)?,
            under(&mut self.headers[1], Table::of(&report.member_rows)?.to_csv()?)?,
        ];
        // The generation's row goes last, so that whoever reads it can also read the rest.
        let appended =
            self.logs.iter_mut().zip(&texts).rev().try_for_each(|(log, text)| log.append(text));
        if appended.is_err() {
            self.logs.iter_mut().zip(before).for_each(|(log, mark)| log.roll_back(mark));
            return appended;
        }
        self.unsaved =
            Some(Checkpoint { logs: self.marks(), ..Checkpoint::new(&self.experiment, snapshot) });
        if Instant::now() >= self.next_save { self.save() } else { Ok(()) }
    }

    /// Puts the last recorded generation beyond the reach of a crash.
    pub fn save(&mut self) -> Result<()> {
        let Some(checkpoint) = &self.unsaved else { return Ok(()) };
        let began = Instant::now();
        self.logs.iter().try_for_each(Log::sync)?;
        let (path, bytes) = (self.folder.path(CHECKPOINT), checkpoint.to_bytes()?);
        let rotate = || {
            let draft = atomic::draft(&path, &bytes)?;
            if path.exists() {
                atomic::rename(&path, &self.folder.path(PREVIOUS_CHECKPOINT))?;
            }
            atomic::rename(&draft, &path)
        };
        rotate().map_err(Error::io("write", &path))?;
        self.unsaved = None;
        self.next_save = Instant::now() + (began.elapsed() * WORK_PER_SAVE).min(LONGEST_UNSAVED);
        Ok(())
    }
}

/// What a row adds to a `generations.csv` that has this `header`, or none yet.
pub(crate) fn generation_line(header: &mut Option<String>, row: &GenerationRow) -> Result<Vec<u8>> {
    under(header, tables::to_csv([row], true)?)
}

/// The rows of a CSV `text`, in the columns of a log's `header`. The first rows bring their own.
fn under(header: &mut Option<String>, text: Vec<u8>) -> Result<Vec<u8>> {
    match header {
        Some(header) => Ok(tables::select_columns(&text, header)?.split_off(header.len() + 1)),
        None => {
            *header = String::from_utf8_lossy(&text).lines().next().map(String::from);
            Ok(text)
        }
    }
}
