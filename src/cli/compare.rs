//! `evomino compare`, and what `resume` and `reproduce` do with a study.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{
    args::{Plots, Work, setting},
    output::{self, quoted},
    progress::Progress,
    study_progress::StudyProgress,
};
use crate::{
    Comparison, Error, Options, Result, StudyBuilder, StudyEvent, StudyFiles, json,
    report::{self, wording::counted},
};

/// Run several experiments over many seeds, and judge which is better
///
/// The same command given again continues the study, and with more --seeds or arms extends it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino compare linear neuro
  evomino compare linear neuro --seeds 20 --set game.height=10 --set budget=1e6
  evomino compare linear --set leave_one_out=true --set game.height=6
  evomino compare study.toml --out my-study
  evomino compare my-study --set tests.tall.game.height=12")]
pub(super) struct Args {
    /// Two or more presets or experiment files, or one study file
    #[arg(value_name = "PRESET or FILE", required = true)]
    sources: Vec<PathBuf>,
    /// How many training seeds each arm gets [default: the study's, or 10]
    #[arg(long, value_name = "N", value_parser = setting::<usize>)]
    seeds: Option<usize>,
    /// The study folder [default: results/runs/NAME-CHANGES-HASH]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Override a key of every arm, or one of the study's own, such as budget or baseline; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    plots: Plots,
    #[command(flatten)]
    work: Work,
}

impl Args {
    pub fn execute(mut self) -> Result<()> {
        self.set.extend(self.seeds.map(|seeds| format!("seeds={seeds}")));
        let study = self.sources.iter().fold(StudyBuilder::default(), StudyBuilder::source);
        let study = self.set.iter().map(String::as_str).fold(study, StudyBuilder::set).build()?;
        let source = self.sources.first().filter(|_| self.sources.len() == 1);
        let dir = self.out.map_or_else(|| study.folder_after(source.map(PathBuf::as_path)), Ok)?;
        finish(&dir, &self.work, |options| {
            crate::compare(&study, &dir, options.plots(self.plots.wanted))
        })
    }
}

/// Takes a study to its end, and gives its verdicts.
pub(super) fn finish(
    dir: &Path,
    work: &Work,
    job: impl FnOnce(Options) -> Result<StudyFiles>,
) -> Result<()> {
    let progress = Progress::new(work.format.quiet, Some(dir));
    let mut lines = StudyProgress::new(&progress, dir);
    let files = work.carry_out(&progress, |execution| {
        job(execution.options().on_study_event(|event| lines.show(event)))
    })?;
    let comparison = files.compare();
    if work.format.json {
        let mut value = json::tree(&comparison)?;
        value["warnings"] = json!(comparison.warnings);
        value["transfer"] = json!(files.transfer_cells());
        value["folder"] = dir.to_string_lossy().into();
        return output::print_json(&value);
    }
    if !work.format.quiet {
        output::note("");
    }
    output::print(&closing_summary(dir, &files, &comparison))
}

fn closing_summary(dir: &Path, files: &StudyFiles, comparison: &Comparison) -> String {
    let study = &files.study;
    let columns = |table| output::text_table(table) + "\n";
    let mut text = columns(report::arms_table(comparison));
    text.extend(report::pairs_table(comparison).map(columns));
    text.extend(report::transfer_table(files, comparison).map(columns));
    text.extend(report::verdicts(study, comparison).into_iter().map(|sentence| sentence + "\n"));
    text.extend(comparison.warnings.iter().map(|warning| format!("Warning: {warning}\n")));
    text += &output::whereabouts(dir);
    text.extend(report::fresh_study(study, comparison, &quoted(dir)));
    text
}

/// `evomino reproduce` on a study.
pub(super) fn reproduce(dir: &Path, work: &Work) -> Result<()> {
    let progress = Progress::new(work.format.quiet, None);
    let announce = |event: StudyEvent| {
        if let StudyEvent::RunStarted { trial, .. } = event {
            progress.say(&format!("Playing {} again", trial.dir.display()));
        }
    };
    let outcome = work.carry_out(&progress, |execution| {
        crate::reproduce_study(dir, execution.options().on_study_event(announce))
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
