//! The progress bar and the line per generation, on standard error.

use std::{
    path::Path,
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};

use indicatif::{ProgressBar, ProgressStyle};

use super::{
    figures::{count, counted, number},
    output::{note, quoted},
};
use crate::{Event, Experiment, GenerationRow, JobControl, experiment::Metric};

const TEMPLATE: &str = "{spinner} {prefix} [{bar:24}] {elapsed}  {wide_msg}";

pub(super) struct Progress {
    /// Draws only on a terminal.
    bar: ProgressBar,
    quiet: bool,
    /// The run folder, as it is typed.
    folder: Option<String>,
    experiment: OnceLock<Experiment>,
    generations: AtomicU64,
}

impl Progress {
    /// `folder` is where a run that can be resumed is kept.
    pub fn new(quiet: bool, folder: Option<&Path>) -> Self {
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(1) };
        if let Ok(style) = ProgressStyle::with_template(TEMPLATE) {
            bar.set_style(style.progress_chars("=> "));
        }
        let folder = folder.map(quoted);
        Self { bar, quiet, folder, experiment: OnceLock::new(), generations: AtomicU64::new(0) }
    }

    /// Names what is being done.
    pub fn begin(&self, step: impl Into<String>) {
        self.bar.set_prefix(step.into());
    }

    pub fn tick(&self, control: &JobControl) {
        let (done, total) = control.jobs();
        let per_second = control.pieces() as f64 / self.bar.elapsed().as_secs_f64();
        self.bar.update(|state| {
            state.set_len(total.max(1));
            state.set_pos(done);
        });
        let (pieces, rate) = (count(control.pieces()), count(per_second as u64));
        self.bar.set_message(format!("{pieces} pieces, {rate}/s"));
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    pub fn warn(&self, warning: &str) {
        self.bar.suspend(|| note(&format!("warning: {warning}")));
    }

    pub fn say(&self, line: &str) {
        if !self.quiet {
            self.bar.suspend(|| note(line));
        }
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::Started { experiment, generations } => {
                self.generations.store(generations, Ordering::Relaxed);
                self.introduce(self.experiment.get_or_init(|| experiment.clone()), generations);
            }
            Event::AlreadyFinished => self.say("This run is already finished."),
            Event::Playing { generation, .. } => {
                let limit = self.limit().map_or(String::new(), |limit| format!("/{limit}"));
                self.begin(format!("generation {generation}{limit}"));
            }
            Event::Validating => self.begin("validating the leader"),
            Event::Finished { row, .. } => {
                self.generations.store(row.generation, Ordering::Relaxed);
                self.experiment.get().inspect(|experiment| self.report(experiment, row));
            }
            Event::Playoff => self.begin("playoff"),
            Event::Testing => self.begin("testing the champion"),
            Event::Warning(warning) => self.warn(warning),
        }
    }

    fn limit(&self) -> Option<u64> {
        self.experiment.get()?.evolution.generations
    }

    fn introduce(&self, experiment: &Experiment, generations: u64) {
        let Experiment { name, seed, game, evolution, .. } = experiment;
        let weights = counted(experiment.weight_count() as u64, "weight");
        let (members, optimizer) = (evolution.population, evolution.optimizer);
        self.say(&format!("{name}, seed {seed}: {members} members of {weights}, by {optimizer}"));
        self.say(&format!("Rules: {game}"));
        self.folder.iter().for_each(|folder| self.say(&format!("Folder: {folder}")));
        if generations > 0 {
            self.say(&format!("Continuing after generation {generations}."));
        }
    }

    fn report(&self, experiment: &Experiment, row: &GenerationRow) {
        let (rules, objective) =
            (experiment.stage(row.stage).rules, experiment.objective(row.stage));
        let settings = &experiment.champion;
        if row.generation == 1 || experiment.stage_of(row.generation - 1) != row.stage {
            let label = objective.label();
            let validation = match settings.metric {
                Metric::LinesPerDeath => "lines per death",
                Metric::Score => "score per game",
            };
            let height = rules.height;
            self.say(&format!("\nFitness: {label}, on {height} rows. Validation: {validation}."));
            self.say(&columns([
                "generation",
                "best",
                "median",
                "cap",
                "capped",
                "validation",
                "pieces",
            ]));
        }

        let validation = row.validation().map_or("-".into(), |result| {
            let is_bound = settings.metric == Metric::LinesPerDeath && result.is_bound(settings);
            if is_bound { "no deaths".into() } else { number(result.by(settings.metric)) }
        });
        let (cap, capped) = match objective.is_capped() {
            true => (count(row.max_pieces), format!("{:.0}%", 100.0 * row.capped_share)),
            false => ("-".into(), "-".into()),
        };
        let (best, median) = (number(row.best_fitness), number(row.median_fitness));
        let generation = row.generation.to_string();
        self.say(&columns([generation, best, median, cap, capped, validation, count(row.pieces)]));
    }

    pub fn say_interrupted(&self) {
        let Some(folder) = &self.folder else { return note("Interrupted.") };
        let done = self.generations.load(Ordering::Relaxed);
        note(&format!("Interrupted. To continue: evomino resume {folder}"));
        if done > 0 && self.limit() != Some(done) {
            note(&format!(
                "To end it here, with a champion: evomino resume {folder} --generations {done}"
            ));
        }
    }
}

fn columns(cells: [impl AsRef<str>; 7]) -> String {
    let widths = [10, 11, 11, 9, 6, 12, 13];
    let cells = cells.iter().zip(widths).map(|(cell, width)| format!("{:>width$}", cell.as_ref()));
    cells.collect::<Vec<_>>().join(" ")
}
