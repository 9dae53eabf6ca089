//! Stored runs and studies as figures, words and tables.

use std::path::{Path, PathBuf};

use crate::{
    Result, report,
    store::{Run, RunFiles, names::REPORT},
    study::StudyFiles,
    train::{Context, Event},
};

/// Draws the plots and the report of one run or study, or several runs together, in the folder
/// `out`. Returns the files that were written.
pub fn plot(dirs: &[impl AsRef<Path>], out: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let dirs: Vec<PathBuf> = dirs.iter().map(|dir| dir.as_ref().into()).collect();
    report::page_for(&dirs, Some(out.as_ref()), report::Paper::SCREEN)?.write(out.as_ref())
}

/// Takes a run to its end and draws it, while its folder is still locked.
pub(super) fn finish_and_draw(mut run: Run, context: Context) -> Result<RunFiles> {
    run.complete(context)?;
    let dir = run.dir();
    // A run that had work left has no report: it was removed with the old results.
    if !dir.join(REPORT).exists() {
        report::write_run(dir, &context.evaluator.scorers, |text| {
            (context.notify)(Event::Warning(&text))
        })?;
    }
    RunFiles::load(dir)
}

impl StudyFiles {
    /// The verdicts in words, a sentence or two each.
    pub fn conclusions(&self) -> Vec<String> {
        report::verdicts(&self.study, &self.compare())
    }

    /// The tables of `tables.tex`, for LaTeX with the package `booktabs`.
    pub fn to_latex(&self) -> String {
        report::latex_tables(self, &self.compare())
    }
}
