//! The progress bar and the line per generation, on standard error.

use std::{
    path::Path,
    sync::{
        Once, OnceLock,
        atomic::{AtomicU64, AtomicUsize, Ordering},
    },
};

use indicatif::{ProgressBar, ProgressStyle};

use super::{
    figures::{count, counted, number},
    output::{note, quoted},
};
use crate::{
    Event, Experiment, GenerationRow, JobControl,
    experiment::{Method, OptimizerKind},
    report::wording,
};

const TEMPLATE: &str = "{spinner} {prefix} [{bar:24}] {elapsed}  {wide_msg}";

pub(super) struct Progress {
    /// Draws only on a terminal.
    bar: ProgressBar,
    quiet: bool,
    /// The run folder, as it is typed.
    folder: Option<String>,
    experiment: OnceLock<Experiment>,
    generations: AtomicU64,
    /// The stage whose headings were printed last, or 0.
    stage: AtomicUsize,
    /// Huge figures are explained where they first appear.
    zero_divisor: Once,
}

impl Progress {
    /// `folder` is where a run that can be resumed is kept.
    pub fn new(quiet: bool, folder: Option<&Path>) -> Self {
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(1) };
        if let Ok(style) = ProgressStyle::with_template(TEMPLATE) {
            bar.set_style(style.progress_chars("=> "));
        }
        let folder = folder.map(quoted);
        let (experiment, generations, stage) = Default::default();
        Self { bar, quiet, folder, experiment, generations, stage, zero_divisor: Once::new() }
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
            Event::Measured { .. } => {}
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
        self.experiment.get()?.training.generations
    }

    fn introduce(&self, experiment: &Experiment, generations: u64) {
        let Experiment { game, method, .. } = experiment;
        let weights = counted(experiment.weight_count() as u64, "weight");
        let method = match (method.kind(), method.population()) {
            (OptimizerKind::Learning, _) => format!("{weights}, learned by gradient"),
            (_, None) => format!("members of {weights}, by a custom optimizer"),
            (OptimizerKind::Neat, Some(population)) => {
                format!("{population} graphs, which neat grows from single units")
            }
            (optimizer, Some(population)) => {
                format!("{population} members of {weights}, by {optimizer}")
            }
        };
        self.say(&format!("{}: {method}", experiment.title()));
        self.say(&format!("Rules: {game}"));
        self.folder.iter().for_each(|folder| self.say(&format!("Folder: {folder}")));
        if generations > 0 {
            self.say(&format!("Continuing after generation {generations}."));
        }
    }

    fn report(&self, experiment: &Experiment, row: &GenerationRow) {
        let (settings, objective) = (&experiment.champion, experiment.objective(row.stage));
        let mut columns = vec![("generation", 10, row.generation.to_string())];
        let loss = row.loss.filter(|_| matches!(experiment.method, Method::Learn(_)));
        if let Some(loss) = loss {
            columns.push(("loss", 11, format!("{loss:.5}")));
        } else {
            let has_cap = objective.has_cap();
            let if_capped = |text: String| if has_cap { text } else { "-".into() };
            columns.extend([
                ("best", 11, number(row.best_fitness)),
                ("median", 11, number(row.median_fitness)),
                ("cap", 9, if_capped(count(row.max_pieces))),
                ("capped", 6, if_capped(format!("{:.0}%", 100.0 * row.capped_share))),
            ]);
        }
        let validation = row.validation(experiment).map_or("-".into(), |totals| {
            match totals.result(experiment) {
                result if !result.is_bound => number(result.value),
                _ if totals.never_died() => "no deaths".into(),
                bound => format!("over {}", number(bound.value)),
            }
        });
        columns.extend([("validation", 12, validation), ("pieces", 13, count(row.pieces))]);

        if self.stage.swap(row.stage, Ordering::Relaxed) != row.stage {
            let height = experiment.stage(row.stage).rules.height;
            let training = match loss {
                Some(_) => "Each training piece is one backup".into(),
                None => format!(
                    "Fitness: {}, on {height} rows{}",
                    objective.label(),
                    experiment.other_pieces(row.stage)
                ),
            };
            let validation = settings.metric.label();
            self.say(&format!("\n{training}. Validation: {validation}."));
            self.say(&line(columns.iter().map(|&(heading, width, _)| (heading, width))));
        }
        self.say(&line(columns.iter().map(|(_, width, cell)| (cell.as_str(), *width))));
        if let Some(note) = wording::zero_divisor(row, experiment) {
            self.zero_divisor.call_once(|| self.say(&note));
        }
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

/// Cells, each set to the right of its width.
fn line<'a>(cells: impl Iterator<Item = (&'a str, usize)>) -> String {
    cells.map(|(cell, width)| format!("{cell:>width$}")).collect::<Vec<_>>().join(" ")
}
