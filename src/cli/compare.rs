//! `evomino compare`, and what `resume` and `reproduce` do with a study.

use std::{
    cell::Cell as Shared,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use indicatif::HumanDuration;
use serde_json::json;

use super::{
    args::{Work, setting},
    output::{self, quoted},
    progress::Progress,
};
use crate::{
    Error, Event, Result, RunFiles, api,
    experiment::{Cell, Comparison, Context, REPORT, Run, Study, StudyRun},
    report::{
        self, Table,
        wording::{counted, rounded},
    },
};

/// Run several experiments over many seeds, and judge which is better
///
/// The same command given again continues the study, and with more --seeds extends it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino compare linear neuro
  evomino compare linear neuro --seeds 20 --set game.height=10 --set budget=1e6
  evomino compare study.toml --out my-study")]
pub(super) struct Args {
    /// Two or more presets or experiment files, or one study file
    #[arg(value_name = "PRESET or FILE", required = true)]
    sources: Vec<PathBuf>,
    /// How many training seeds each arm gets [default: the study's, or 10]
    #[arg(long, value_name = "N", value_parser = setting::<usize>)]
    seeds: Option<usize>,
    /// The study folder [default: results/runs/NAME-HASH]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Override a key of every arm, or the study's budget, metric, first_seed or name; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    work: Work,
}

impl Args {
    pub fn execute(mut self) -> Result<()> {
        self.set.extend(self.seeds.map(|seeds| format!("seeds={seeds}")));
        let study = Study::find(&self.sources, &self.set)?;
        let dir = self.out.map_or_else(|| study.default_folder(), Ok)?;
        finish(&dir, &self.work, || StudyRun::open(study, &dir))
    }
}

/// Takes a study to its end, and gives its verdicts.
pub(super) fn finish(
    dir: &Path,
    work: &Work,
    open: impl FnOnce() -> Result<StudyRun>,
) -> Result<()> {
    let progress = Progress::new(work.format.quiet, Some(dir));
    let files = work.carry_out(&progress, |context| {
        let held = open()?;
        run_cells(&held, dir, &progress, context)?;
        let files = held.sum_up()?;
        report::write_study(&files, dir)?;
        Ok(files)
    })?;
    let comparison = files.compare();
    if work.format.json {
        let mut value = json!(comparison);
        value["warnings"] = json!(comparison.warnings);
        value["folder"] = dir.to_string_lossy().into();
        return output::print_json(&value);
    }
    if !work.format.quiet {
        output::note("");
    }
    output::print(&closing_summary(dir, &files.study, &comparison))
}

fn run_cells(held: &StudyRun, dir: &Path, progress: &Progress, context: Context) -> Result<()> {
    let study = &held.study;
    let (done, to_do): (Vec<Cell>, Vec<Cell>) = held.cells().partition(Cell::is_finished);
    let (arms, seeds) = (study.arms.len(), counted(study.seeds as u64, "seed"));
    progress.say(&format!("{}: {arms} arms, {seeds} each\nFolder: {}", study.name, quoted(dir)));
    study.warnings().iter().for_each(|warning| progress.say(warning));
    if !done.is_empty() {
        progress.say(&format!("{} of its {} runs are finished.", done.len(), arms * study.seeds));
    }
    // A finished run may yet lack its plots, or have lost a file.
    for cell in &done {
        let silent = Context { notify: &|_| {}, ..context };
        api::finish(Run::open(&cell.experiment, &cell.dir, None)?, silent)?;
    }

    let mut pace = Pace { runs: vec![Vec::new(); arms] };
    for (index, cell) in to_do.iter().enumerate() {
        let place = format!("run {}/{}", done.len() + index + 1, arms * study.seeds);
        let label = format!("{}, seed {}", study.arms[cell.arm].name, cell.experiment.seed);
        let (began, resumed) = (Instant::now(), Shared::new(false));
        let notify = |event: Event| match event {
            Event::Started { generations, .. } => resumed.set(generations > 0),
            Event::Playing { generation, .. } => {
                let left = pace.time_left(&to_do[index..], began.elapsed());
                progress.begin(format!("{place}, generation {generation}{left}"));
            }
            Event::Warning(warning) => progress.say(&format!("warning: {label}: {warning}")),
            _ => {}
        };
        let run = Run::open(&cell.experiment, &cell.dir, None)?;
        let files = api::finish(run, Context { notify: &notify, ..context })?;
        if !resumed.get() {
            pace.runs[cell.arm].push(began.elapsed());
        }
        let left = pace.time_left(&to_do[index + 1..], Duration::ZERO);
        progress.say(&format!("{place}: {label}: {}{left}", result(study, &files)));
    }
    Ok(())
}

/// How long each arm's runs have taken.
struct Pace {
    runs: Vec<Vec<Duration>>,
}

impl Pace {
    /// The time that cells will take. An arm not timed yet is taken to be like the others.
    fn expected(&self, cells: &[Cell]) -> Option<Duration> {
        let mean =
            |times: &[Duration]| times.iter().sum::<Duration>().checked_div(times.len() as u32);
        let usual = mean(&self.runs.concat())?;
        let by_arm: Vec<Duration> =
            self.runs.iter().map(|runs| mean(runs).unwrap_or(usual)).collect();
        Some(cells.iter().map(|cell| by_arm[cell.arm]).sum())
    }

    /// The end of a progress line, with the first of `cells` under way for the time `spent`.
    fn time_left(&self, cells: &[Cell], spent: Duration) -> String {
        let Some(all) = self.expected(cells).filter(|_| !cells.is_empty()) else {
            return String::new();
        };
        let left = HumanDuration(all.saturating_sub(spent).max(Duration::from_secs(1)));
        if cells.iter().any(|cell| self.runs[cell.arm].is_empty()) {
            format!("; {left} left, at a guess")
        } else {
            format!("; about {left} left")
        }
    }
}

fn result(study: &Study, run: &RunFiles) -> String {
    study.criterion.of_champion(run).map_or(String::new(), |figure| {
        let bound = if figure.is_bound { "at least " } else { "" };
        format!("{bound}{} {}", rounded(figure.value), study.criterion.label())
    })
}

fn closing_summary(dir: &Path, study: &Study, comparison: &Comparison) -> String {
    let columns =
        |Table { headings, rows }| output::table([headings].into_iter().chain(rows)) + "\n";
    let mut text = columns(report::arms_table(comparison));
    text.extend(report::pairs_table(comparison).map(columns));
    text.extend(report::verdicts(study, comparison).into_iter().map(|sentence| sentence + "\n"));
    text.extend(comparison.warnings.iter().map(|warning| format!("Warning: {warning}\n")));
    text += &format!("\nThe files are in {}. Open {REPORT} to see them.\n", dir.display());
    if let Some(seeds) = comparison.verdicts.iter().filter_map(|pair| pair.seeds_to_settle).min() {
        text +=
            &format!("To add seeds: evomino compare {0} --out {0} --seeds {seeds}\n", quoted(dir));
    }
    text
}

/// `evomino reproduce` on a study.
pub(super) fn reproduce(dir: &Path, work: &Work) -> Result<()> {
    let study = Study::stored(dir)?;
    let progress = Progress::new(work.format.quiet, None);
    let outcome = work.carry_out(&progress, |context| {
        study.reproduce(dir, Context { notify: &|_| {}, ..context }, |cell| {
            progress.say(&format!("Playing {} again", cell.dir.display()));
        })
    })?;
    let (folder, difference) = outcome.difference.unzip();
    if work.format.json {
        output::print_json(&json!({
            "identical": difference.is_none(),
            "runs": outcome.runs,
            "folder": folder.as_ref().map(|folder| folder.to_string_lossy()),
            "difference": difference,
        }))?;
    } else if difference.is_none() {
        let runs = counted(outcome.runs as u64, "run");
        output::print(&format!("{} reproduces: {runs} gave identical results.", dir.display()))?;
    }
    folder.zip(difference).map_or(Ok(()), |(folder, first)| {
        Err(Error::Failed(format!("{} differs in {first}", folder.display())))
    })
}
