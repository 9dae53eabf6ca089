//! Plots and the HTML report, drawn from the files of a run or a study alone. A report also plays a
//! few games, to replay its champions and to inspect a run's.

mod archive;
mod curves;
mod draw;
mod export;
mod fitness;
mod front;
mod graph;
mod inspection;
mod key;
mod latex;
mod lineage;
mod overlay;
mod page;
mod replay;
mod run;
mod search;
mod spelling;
mod statistics;
mod study;
mod table;
mod tables;
#[cfg(test)]
mod tests;
mod weights;
pub(crate) mod wording;

use std::path::{Path, PathBuf};

pub(crate) use self::{
    draw::Paper,
    export::{Export, FigureFormat, find_figure},
    fitness::validation_curve,
    inspection::{
        as_json as inspection_json, figure_names as inspection_figures, importance_table,
        page as inspection_page, summary as inspection_summary,
    },
    page::Page,
    replay::page as replay_page,
    run::model_page,
    study::{arms_table, fresh_study, latex_tables, pairs_table, transfer_table, verdicts},
    table::TextTable,
};
use crate::{
    Error, Result,
    scorer::Scorers,
    store::{RunFiles, names::REPORT},
    study::{Study, StudyFiles, holds_results, home_of_figures},
};

/// Writes the plots and the page of the run in `dir`, in that folder.
pub(crate) fn write_run(dir: &Path, scorers: &Scorers, warn: impl FnMut(String)) -> Result<()> {
    let page = page_with(scorers, &[dir.into()], Some(dir), Paper::SCREEN)?;
    page.spelling_warnings().for_each(warn);
    page.write(dir).map(drop)
}

/// Refuses to put `what` in the place of a run's or a study's report.
pub(crate) fn refuse_results_folder(out: &Path, what: &str) -> Result<()> {
    let out = &home_of_figures(out);
    if holds_results(out) {
        let problem = format!("has a report of its own, which {what} would replace");
        return Err(Error::Input(format!("{} {problem}; choose another folder", out.display())));
    }
    Ok(())
}

/// Writes the plots and the page of a study.
pub(crate) fn write_study(files: &StudyFiles, out: &Path, warn: impl FnMut(String)) -> Result<()> {
    let page = study::page(files, Paper::SCREEN)?;
    keep_good_plots(&files.changes, out)?;
    page.spelling_warnings().for_each(warn);
    page.write(out).map(drop)
}

/// The report of a run, of a study, or of several runs together. If it is for the folder `out`, it
/// must be fit to replace what is there.
pub(crate) fn page_for(dirs: &[PathBuf], out: Option<&Path>, paper: Paper) -> Result<Page> {
    page_with(&Scorers::default(), dirs, out, paper)
}

/// The same, with replays of the champions whose scorers are among the caller's `scorers`.
pub(crate) fn page_with(
    scorers: &Scorers,
    dirs: &[PathBuf],
    out: Option<&Path>,
    paper: Paper,
) -> Result<Page> {
    let keep = |changes: &[String]| out.map_or(Ok(()), |out| keep_good_plots(changes, out));
    if let ([dir], Some(out)) = (dirs, out)
        && dir.exists()
        && dir.canonicalize().ok() != home_of_figures(out).canonicalize().ok()
    {
        refuse_results_folder(out, &format!("that of {}", dir.display()))?;
    }
    match dirs {
        [] => Err(Error::Input("there is no folder to draw".into())),
        [dir] if Study::is_in(dir) => {
            let files = StudyFiles { scorers: scorers.clone(), ..StudyFiles::load(dir)? };
            keep(&files.changes).and_then(|()| study::page(&files, paper))
        }
        [dir] => {
            let run = RunFiles::load(dir)?.supplied_by(scorers)?;
            keep(&run.warnings).and_then(|()| run::page(&run, paper))
        }
        dirs => {
            let runs = dirs.iter().map(RunFiles::load).collect::<Result<Vec<_>>>()?;
            out.map_or(Ok(()), |out| refuse_results_folder(out, "an overlay"))?;
            overlay::page(&runs, dirs, paper)
        }
    }
}

/// Refuses to replace a report with one that is drawn from changed files.
fn keep_good_plots(changes: &[String], out: &Path) -> Result<()> {
    if changes.is_empty() || !out.join(REPORT).exists() {
        return Ok(());
    }
    Err(Error::Input(format!(
        "{}, so the plots in {} are left as they are; to draw the files as they are now, name a new \
         folder with --out",
        changes.join(", and "),
        out.display()
    )))
}
