//! Comparing methods over many seeds.

use std::path::Path;

use super::{Options, runs};
use crate::{
    Result,
    experiment::Extension,
    measure::{Evaluation, Evaluator},
    store::{self, RunFiles},
    study::{
        Study, StudyEvaluation, StudyEvent, StudyFiles, StudyReproduction, StudyRun, Supplier,
        Trial, play_trials,
    },
};

/// Runs every arm of a study on every seed in the folder `dir`, and writes its tables and report.
///
/// If the folder already holds this study, it continues, and with more arms or seeds or a higher
/// budget or target it is extended. [`Study::warnings`] tells beforehand what is
/// wrong with its settings.
pub fn compare(study: &Study, dir: impl AsRef<Path>, options: Options) -> Result<StudyFiles> {
    let (dir, skips_plots) = (dir.as_ref(), options.skips_plots);
    options.for_study(|evaluator, supply, notify| {
        let study = study.with_true_scorers(&evaluator.scorers)?;
        finish(&StudyRun::open(study, dir)?, skips_plots, evaluator, supply, notify)
    })
}

/// Continues each run of the study in `dir` to where `extension` says.
pub fn extend_study(
    dir: impl AsRef<Path>,
    extension: Extension,
    options: Options,
) -> Result<StudyFiles> {
    let skips_plots = options.skips_plots;
    options.for_study(|evaluator, supply, notify| {
        let held = StudyRun::reopen(dir.as_ref(), extension)?;
        let files = finish(&held, skips_plots, evaluator, supply, notify)?;
        let mut short = Vec::new();
        for trial in held.trials().filter(|trial| !trial.is_extended()) {
            let warning = runs::shortfall(&RunFiles::load(&trial.dir)?, extension);
            short.extend(warning.map(|warning| (trial, warning)));
        }
        if let Some((trial, warning)) = short.first() {
            let (short, all) = (short.len(), held.study.runs());
            let text = &format!("{warning} ({short} of the {all} runs end early)");
            notify(StudyEvent::Warning { trial, text });
        }
        Ok(files)
    })
}

/// Runs the study in `dir` again elsewhere, and compares the results. Nothing in `dir` changes.
pub fn reproduce_study(dir: impl AsRef<Path>, options: Options) -> Result<StudyReproduction> {
    let dir = dir.as_ref();
    let study = Study::stored(dir)?;
    options.for_study(|evaluator, supply, notify| study.reproduce(dir, evaluator, supply, notify))
}

/// Measures every champion of the study in `dir` on the same games, and sums up each arm. `overrides`
/// change each champion, as in [`Model::set`](crate::Model::set). Nothing in `dir` changes.
pub fn evaluate_study(
    dir: impl AsRef<Path>,
    overrides: &[String],
    evaluation: &Evaluation,
    options: Options,
) -> Result<StudyEvaluation> {
    StudyFiles::load(dir)?.evaluate(overrides, evaluation, &options.evaluator()?)
}

fn finish(
    held: &StudyRun,
    #[cfg_attr(not(feature = "plots"), allow(unused_variables))] skips_plots: bool,
    evaluator: &Evaluator,
    supply: Supplier,
    notify: &mut dyn FnMut(StudyEvent),
) -> Result<StudyFiles> {
    for trial in held.trials().filter(Trial::is_extended) {
        notify(StudyEvent::Warning { trial: &trial, text: &held.settle_extended(&trial)? });
    }
    let trials = held.trials().filter(|trial| !trial.is_extended());
    let (mut done, waiting): (Vec<Trial>, Vec<Trial>) = trials.partition(Trial::is_finished);
    // A whole run needs none of the caller's code, so tests can be added without its optimizer.
    done.retain(|trial| {
        !trial.experiment.has_own_parts() || !store::is_complete(&trial.dir, &trial.experiment)
    });
    notify(StudyEvent::Started { study: &held.study, waiting: &waiting });
    if let Some((earlier, trial)) = held.earlier.as_ref().zip(waiting.first()) {
        let text = &format!(
            "the study came without its run folders, so every run is played again; its tables are \
             kept in {}",
            earlier.display()
        );
        notify(StudyEvent::Warning { trial, text });
    }
    held.test_references(evaluator)?;
    // Figures of each run would be most of the folder, and `plot` draws one's when they are wanted.
    let finish_undrawn = runs::finisher(true);
    // A finished run may have lost a file.
    play_trials(&done, evaluator, supply, finish_undrawn, |_| {})?;
    play_trials(&waiting, evaluator, supply, finish_undrawn, &mut *notify)?;
    held.test_further(evaluator, |trial| notify(StudyEvent::Testing { trial }))?;
    let files = StudyFiles { scorers: evaluator.scorers.clone(), ..held.sum_up()? };
    #[cfg(feature = "plots")]
    if let Some(trial) = &held.trials().next().filter(|_| !skips_plots) {
        let warn = |text: String| notify(StudyEvent::Warning { trial, text: &text });
        crate::report::write_study(&files, held.dir(), warn)?;
    }
    Ok(files)
}
