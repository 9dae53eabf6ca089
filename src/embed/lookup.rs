//! Questions that are answered at once: what a name, a file or a folder holds.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::{
    Experiment, Model, Result, RunFiles,
    experiment::{self, Study, StudyFiles},
    measure::{Lab, Monitor, Threads},
    settings::Document,
};

/// A checksum of some fixed games. Builds that agree on it give the same results.
pub fn signature() -> Result<String> {
    crate::lanes::check_level()?;
    Lab { executor: &Threads::new(Some(1))?, monitor: &Monitor::default() }.signature()
}

/// What a person means by MODEL.
pub fn find_model(source: &Path, generation: Option<u64>, overrides: &[String]) -> Result<Model> {
    experiment::find_model(source, Path::new(""), generation, overrides)
}

/// Reads a model from its JSON.
pub fn parse_model(json: &str, overrides: &[String]) -> Result<Model> {
    let mut document = Document::from_json(json, "the model")?;
    overrides.iter().try_for_each(|assignment| document.set(assignment))?;
    Model::from_document(&document)
}

/// The same player with other weights. Its name and description no longer hold, and are dropped.
pub fn reweigh(model: &Model, weights: Vec<f32>) -> Result<Model> {
    model.with_weights(weights)
}

/// The name of each input of a model's scorer.
pub fn input_names(model: &Model) -> Vec<String> {
    let features = model.player.features.iter();
    features.flat_map(|feature| feature.input_names(model.game.width)).collect()
}

/// What a person means by PRESET or FILE.
pub fn find_experiment(source: &Path, overrides: &[String]) -> Result<Experiment> {
    Experiment::find(source, overrides)
}

/// An experiment's player, with every weight zero.
pub fn blank_model(experiment: &Experiment) -> Result<Model> {
    experiment.model(vec![0.0; experiment.weight_count()])
}

/// Where a run goes unless told otherwise.
pub fn run_folder(experiment: &Experiment) -> Result<PathBuf> {
    experiment.default_folder()
}

/// Where a study goes unless told otherwise.
pub fn study_folder(sources: &[PathBuf], overrides: &[String]) -> Result<PathBuf> {
    Study::find(sources, overrides)?.default_folder()
}

/// A run's or a study's folder, finished or not, with its tables as CSV text.
pub fn describe(dir: &Path) -> Result<Value> {
    if Study::is_in(dir) { describe_study(dir) } else { describe_run(dir) }
}

fn describe_run(dir: &Path) -> Result<Value> {
    let files = RunFiles::load(dir)?;
    Ok(json!({
        "kind": "run",
        "settings": files.experiment.to_toml()?,
        "generations": text(experiment::to_csv(&files.generations, true)?),
        "games": text(experiment::to_csv(&files.games, true)?),
        "champion": files.champion.as_ref().map(Model::to_json),
        "champion_generation": files.champion_generation,
        "test": files.test(),
        "estimate": files.estimate,
    }))
}

fn describe_study(dir: &Path) -> Result<Value> {
    let files = StudyFiles::load(dir)?;
    let comparison = files.compare();
    let mut tables = json!({});
    for (name, bytes) in files.tables()? {
        tables[name] = text(bytes).into();
    }
    Ok(json!({
        "kind": "study",
        "settings": files.study.to_toml()?,
        "finished": comparison.finished,
        "conclusions": crate::report::verdicts(&files.study, &comparison),
        "warnings": comparison.warnings,
        "tables": tables,
    }))
}

fn text(csv: Vec<u8>) -> String {
    String::from_utf8_lossy(&csv).into()
}
