//! `evomino eval` on a study.

use std::path::Path;

use serde_json::json;

use super::{
    args::Work,
    destination::Destination,
    figures::{count, counted},
    output::{self, table},
    progress::Progress,
};
use crate::{
    Evaluation, Result,
    report::wording::{figure, span},
};

/// Measures every champion, and prints a row for each arm.
pub(super) fn execute(
    dir: &Path,
    set: &[String],
    evaluation: &Evaluation,
    csv: Option<Destination>,
    work: &Work,
) -> Result<()> {
    let progress = Progress::new(work.format.quiet, None);
    let found = work.carry_out(&progress, |execution| {
        progress.begin(dir.display().to_string());
        crate::evaluate_study(dir, set, evaluation, execution.options())
    })?;
    let written = csv.map(|csv| csv.write(found.games.to_csv()?));

    let Evaluation { games, seed, max_pieces } = *evaluation;
    if work.format.json {
        output::print_json(&json!({
            "study": dir.to_string_lossy(),
            "metric": found.metric,
            "games": games,
            "seed": seed,
            "max_pieces": max_pieces,
            "arms": found.results,
        }))?;
    } else {
        let headings = ["Arm", "Runs", "IQM", "95% interval", "Rules"].map(String::from);
        let rows = found.results.iter().map(|arm| {
            let interval =
                arm.low.zip(arm.high).map_or("-".into(), |(low, high)| span([low, high]));
            let mean = figure(arm.iqm, arm.is_bound);
            vec![arm.arm.clone(), arm.runs.to_string(), mean, interval, arm.rules.clone()]
        });
        output::print(&format!(
            "Each champion played the same {} of at most {} pieces, from seed {seed}.\n\
             IQM is the interquartile mean of their {}.\n\n{}",
            counted(games, "game"),
            count(max_pieces),
            found.metric,
            table([headings.into()].into_iter().chain(rows))
        ))?;
    }
    written.unwrap_or(Ok(()))
}
