//! `evomino compare`, and what `resume` and `reproduce` do with a study.

use std::{
    collections::BTreeMap,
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
    Error, Result, RunFiles, api,
    experiment::{Cell, CellEvent, Comparison, Context, REPORT, Study, StudyFiles, StudyRun},
    measure::Lab,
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
    let files = work.carry_out(&progress, |context| run_cells(&open()?, &progress, context.lab))?;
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

fn run_cells(held: &StudyRun, progress: &Progress, lab: &Lab) -> Result<StudyFiles> {
    let (study, dir) = (&held.study, held.dir());
    let (done, to_do): (Vec<Cell>, Vec<Cell>) = held.cells().partition(Cell::is_finished);
    let (arms, seeds) = (study.arms.len(), counted(study.seeds as u64, "seed"));
    progress.say(&format!("{}: {arms} arms, {seeds} each\nFolder: {}", study.name, quoted(dir)));
    study.warnings().iter().for_each(|warning| progress.say(warning));
    if !done.is_empty() {
        progress.say(&format!("{} of its {} runs are finished.", done.len(), arms * study.seeds));
    }

    let all = arms * study.seeds;
    let mut pace = Pace::new(&to_do, arms);
    api::finish_study(held, [&done, &to_do], lab, |index, event| {
        let place = format!("run {}/{all}", all - pace.unfinished.len() + 1);
        let (label, abreast) = (study.label(&to_do[index]), lab.executor.runs_abreast());
        match event {
            CellEvent::Started { resumed } => pace.start(index, resumed),
            CellEvent::Playing { generation } => {
                let left = pace.time_left(abreast);
                progress.begin(format!("{place}, generation {generation}{left}"));
            }
            CellEvent::Warning(warning) => progress.say(&format!("warning: {label}: {warning}")),
            CellEvent::Finished(files) => {
                pace.finish(index);
                let left = pace.time_left(abreast);
                progress.say(&format!("{place}: {label}: {}{left}", result(study, &files)));
            }
        }
    })
}

/// How long each arm's runs have taken, and which runs are left.
struct Pace {
    runs: Vec<Vec<Duration>>,
    unfinished: BTreeMap<usize, Unfinished>,
}

struct Unfinished {
    arm: usize,
    began: Option<Instant>,
    /// A run that began earlier says nothing about the time that a whole one takes.
    resumed: bool,
}

impl Pace {
    fn new(cells: &[Cell], arms: usize) -> Self {
        let waiting =
            cells.iter().map(|cell| Unfinished { arm: cell.arm, began: None, resumed: false });
        Self { runs: vec![Vec::new(); arms], unfinished: waiting.enumerate().collect() }
    }

    fn start(&mut self, index: usize, resumed: bool) {
        if let Some(run) = self.unfinished.get_mut(&index) {
            (run.began, run.resumed) = (Some(Instant::now()), resumed);
        }
    }

    fn finish(&mut self, index: usize) {
        if let Some(run) = self.unfinished.remove(&index).filter(|run| !run.resumed) {
            self.runs[run.arm].extend(run.began.map(|began| began.elapsed()));
        }
    }

    /// The time that the rest will take. An arm not timed yet is taken to be like the others.
    fn expected(&self, abreast: usize) -> Option<Duration> {
        let mean =
            |times: &[Duration]| times.iter().sum::<Duration>().checked_div(times.len() as u32);
        let usual = mean(&self.runs.concat())?;
        let by_arm: Vec<Duration> =
            self.runs.iter().map(|runs| mean(runs).unwrap_or(usual)).collect();
        let left = self.unfinished.values().map(|run| {
            by_arm[run.arm].saturating_sub(run.began.map_or(Duration::ZERO, |it| it.elapsed()))
        });
        left.sum::<Duration>().checked_div(abreast.min(self.unfinished.len()) as u32)
    }

    /// The end of a progress line.
    fn time_left(&self, abreast: usize) -> String {
        let Some(left) = self.expected(abreast) else { return String::new() };
        let left = HumanDuration(left.max(Duration::from_secs(1)));
        if self.unfinished.values().any(|run| self.runs[run.arm].is_empty()) {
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
