//! The report of a study.

mod appendix;
mod finals;
mod learning;
mod ratios;
mod style;
mod sweeps;
mod transfer;
mod words;

pub(crate) use self::{
    transfer::table as transfer_table,
    words::{arms_table, fresh_study, latex_tables, pairs_table, verdicts},
};
use super::{
    Paper,
    page::{Page, Plot, recipe},
    replay, statistics,
};
use crate::{
    Error, Result,
    study::{Comparison, LATEX, STUDY, StudyFiles},
};

pub(super) fn page(files: &StudyFiles, paper: Paper) -> Result<Page> {
    let (study, comparison) = (&files.study, files.compare());
    if files.runs.iter().all(Vec::is_empty) {
        let name = &study.name;
        return Err(Error::Input(format!("the folder of `{name}` has no finished run to draw")));
    }
    let plots = Plot::fitted(paper, |paper| plots(files, &comparison, paper));
    let mut warnings = comparison.warnings.clone();
    if !files.has_games() {
        warnings.push(
            "The folder has no record of each test game, so their survival is not drawn.".into(),
        );
    }
    debug_assert!(plots.iter().all(|plot| study.figures().contains(&plot.stem)));
    let experiments: Vec<_> = study.arms.iter().map(|arm| &arm.experiment).collect();
    Ok(Page {
        title: study.name.clone(),
        description: study.description.clone(),
        verdict: verdicts(study, &comparison),
        tables: [
            Some(arms_table(&comparison)),
            pairs_table(&comparison),
            transfer::table(files, &comparison),
            statistics::of_study(files),
        ]
        .into_iter()
        .flatten()
        .collect(),
        warnings,
        replay: replay::of_study(files)?,
        plots,
        sections: recipe("compare", STUDY, &study.to_toml()?, &experiments),
        attachments: vec![(LATEX, latex_tables(files, &comparison))],
    })
}

fn plots(files: &StudyFiles, comparison: &Comparison, paper: Paper) -> Vec<Plot> {
    let study = &files.study;
    let description = "Each run's final result, and each arm's interquartile mean and interval";
    let mut plots =
        vec![Plot::new("intervals", description, finals::intervals(study, comparison, paper))];
    plots.extend(ratios::plot(study, comparison, paper));
    plots.extend(sweeps::plots(study, comparison, paper));
    plots.extend(transfer::plot(files, comparison, paper));
    plots.extend(learning::plots(files, paper));
    if files.has_games() {
        let description = "The share of test games still alive, against the pieces played";
        plots.push(Plot::new("survival", description, finals::survival(files, paper)));
    }
    for plot in plots.iter_mut().filter(|_| !comparison.finished) {
        plot.picture.note("The study has not finished, so some runs are missing.");
    }
    plots
}
