//! What champions did in their test games, as tables.

use super::{
    TextTable,
    wording::{capitalised, figure, span},
};
use crate::{
    measure::{Statistic, compare::InterquartileMean},
    store::RunFiles,
    study::StudyFiles,
};

/// With more arms, the table would be too wide. `runs.csv` has them all.
const MOST_ARMS: usize = 6;

pub(super) fn of_run(run: &RunFiles) -> Option<TextTable> {
    let test = run.test()?;
    let row = |&it: &Statistic| {
        let value = test.statistics().get(it).filter(|_| it.applies_to(&run.experiment.game))?;
        Some(vec![
            capitalised(it.label()),
            figure(value, test.is_bound(it)),
            test.interval(it).map_or("-".into(), span),
        ])
    };
    Some(TextTable {
        headings: ["In the test games", "Champion", "95% interval"].map(String::from).into(),
        rows: Statistic::ALL.iter().filter_map(row).collect(),
    })
}

pub(super) fn of_study(files: &StudyFiles) -> Option<TextTable> {
    if files.runs.len() > MOST_ARMS || !files.has_games() {
        return None;
    }
    let row = |&it: &Statistic| {
        let cells = files.arms().map(|(arm, runs)| {
            let rules = &arm.experiment.game;
            let figures = runs.iter().map(|run| it.figure(&run.games, rules));
            let figures = figures.collect::<Option<Vec<_>>>().filter(|_| it.applies_to(rules))?;
            let mean = InterquartileMean::of(&figures)?;
            let interval = mean.interval.map(|ends| format!(" ({})", span(ends)));
            Some(figure(mean.value, mean.is_bound) + &interval.unwrap_or_default())
        });
        let cells: Vec<Option<String>> = cells.collect();
        cells.iter().any(Option::is_some).then(|| {
            let cells = cells.iter().map(|cell| cell.clone().unwrap_or("-".into()));
            [capitalised(it.label())].into_iter().chain(cells).collect()
        })
    };
    let names = files.study.arms.iter().map(|arm| arm.name.clone());
    Some(TextTable {
        headings: ["In the test games (IQM, 95% interval)".into()]
            .into_iter()
            .chain(names)
            .collect(),
        rows: Statistic::ALL.iter().filter_map(row).collect(),
    })
}
