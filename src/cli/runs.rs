//! `evomino runs`.

use std::path::PathBuf;

use super::{
    destination::Destination,
    figures::{count, number},
    output,
};
use crate::{Listed, ListedKind, ListedState, Result};

/// List runs and studies, with their results and the settings that differ
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino runs
  evomino runs first second
  evomino runs my-study/runs --csv runs.csv")]
pub(super) struct Args {
    /// Folders to look in, or those of runs and studies themselves [default: results/runs]
    #[arg(value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// Write the table to this file, with a column for each setting that differs
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print one JSON value on standard output
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let csv = self.csv.as_deref().map(|path| Destination::check_format("csv", path, &[]));
        let (csv, rows) = (csv.transpose()?, crate::runs(&self.folders)?);
        if let Some(csv) = csv {
            csv.write(Listed::table(&rows)?.to_csv()?)?;
        }
        for problem in rows.iter().filter_map(|row| row.problem.as_ref()) {
            output::note(&format!("warning: {problem}"));
        }
        match &rows[..] {
            _ if self.json => output::print_json(&rows),
            [] if self.folders.is_empty() => output::print(
                "There are no runs in results/runs. To look in this folder: evomino runs .",
            ),
            [] => output::print("There are no runs or studies there."),
            rows => {
                let headings = ["Folder", "Name", "Seed", "State", "Result", "Differs"];
                let lines = rows.iter().map(cells);
                output::print(&output::table(
                    [headings.map(String::from).into()].into_iter().chain(lines),
                ))
            }
        }
    }
}

fn cells(row: &Listed) -> Vec<String> {
    let unit = if row.kind == ListedKind::Run { "generations" } else { "runs" };
    let state = match (row.state, row.done.map(count).unwrap_or_default(), row.planned) {
        (ListedState::Damaged, ..) => "damaged".into(),
        (ListedState::Finished, ..) => "finished".into(),
        (ListedState::Unfinished, done, Some(all)) => {
            format!("unfinished: {done} of {} {unit}", count(all))
        }
        (ListedState::Unfinished, done, None) => format!("unfinished: {done} {unit}"),
    };
    let result = row.result.zip(row.metric.as_ref()).map(|(result, metric)| {
        let bound = if row.is_bound { "at least " } else { "" };
        let arm = row.arm.as_ref().map(|arm| format!(" ({arm})")).unwrap_or_default();
        format!("{bound}{} {metric}{arm}", number(result))
    });
    let seed = match row.kind {
        ListedKind::Run => row.seed.map(|seed| seed.to_string()),
        ListedKind::Study => Some("study".into()),
    };
    let folder = Some(row.folder.display().to_string());
    let cells = [folder, row.name.clone(), seed, Some(state), result, Some(row.label.clone())];
    cells.map(|cell| cell.unwrap_or("-".into()).replace(char::is_control, " ")).into()
}
