//! From a document and its overrides to a checked experiment.

use std::path::Path;

use serde_json::Value;

use super::{
    Experiment, Teacher,
    check::check_format,
    evolution::{EvolutionSettings, UNLIMITED},
};
use crate::{
    Error, Result,
    error::Invalid,
    player::Model,
    settings::{Document, Override, canonical},
};

impl Experiment {
    /// `folder` is what a path in the document is relative to. `find_model` is given
    /// `evolution.start` or `teacher`, and the folder that it is relative to.
    pub(crate) fn from_document(
        mut base: Document,
        mut folder: &Path,
        overrides: &[Override],
        find_model: impl Fn(&Path, &Path) -> Result<Model>,
    ) -> Result<Self> {
        // First, since a later format may have keys that this one would call misspelt.
        let format = base.get("format").and_then(Value::as_u64);
        format.map_or(Ok(()), check_format).map_err(|invalid| base.blame(invalid))?;

        // An override that picks another optimizer or start retires what went with the old one.
        let mut overridden = base.clone();
        overridden.apply(overrides)?;
        if optimizer_name(&overridden) != optimizer_name(&base) {
            // Both of the methods that learn read `[evolution.learning]`.
            let learns =
                ["learning", "pbt"].map(|name| name == optimizer_name(&overridden)).contains(&true);
            let old = optimizer_name(&base);
            let tables = [old.as_str(), if old == "pbt" { "learning" } else { &old }];
            for table in tables.into_iter().filter(|&table| table != "learning" || !learns) {
                base.remove(&format!("evolution.{table}"));
            }
        }
        let [rom_folder, teacher_folder] = ["rom", "teacher"]
            .map(|key| if overridden.get(key) == base.get(key) { folder } else { Path::new("") });
        if overridden.get("evolution.start") != base.get("evolution.start") {
            base.remove("evolution.start_weights");
            folder = Path::new("");
        }
        let mut document = base;
        document.apply(overrides)?;
        if word(&document, "evolution.generations").is_some_and(|word| word == UNLIMITED) {
            document.set_value("evolution.generations", Value::Null)?;
        }

        let mut experiment: Self = document.parse()?;
        experiment.evolution.fill_optimizer_table();
        // The stored settings must name the same file from any folder.
        let rom = experiment.rom.map(|rom| rom.anchored(rom_folder)).transpose();
        experiment.rom =
            rom.map_err(|cause| document.blame(Invalid::new("rom", cause.to_string())))?;
        if let Some(path) = experiment.teacher.as_ref().and_then(Teacher::path) {
            let blame = |cause: Error| document.blame(Invalid::new("teacher", cause.to_string()));
            experiment.teacher =
                Some(Teacher::of(&find_model(Path::new(path), teacher_folder).map_err(blame)?));
        }
        let unresolved = experiment.evolution.start_weights.is_none();
        let start = experiment.evolution.start.take_if(|_| unresolved);
        experiment.check().map_err(|invalid| document.blame(invalid))?;
        if let Some(start) = start {
            let weights = find_model(Path::new(start.trim()), folder)
                .map_err(|error| error.to_string())
                .and_then(|model| model.weights_for(&experiment.game, &experiment.player));
            let blame = |problem| document.blame(Invalid::new("evolution.start", problem));
            experiment.evolution.start_weights = Some(weights.map_err(blame)?);
            experiment.check().map_err(|invalid| document.blame(invalid))?;
        }
        Ok(experiment)
    }
}

fn word(document: &Document, key: &str) -> Option<String> {
    document.get(key).and_then(Value::as_str).map(canonical)
}

fn optimizer_name(document: &Document) -> String {
    word(document, "evolution.optimizer")
        .unwrap_or_else(|| EvolutionSettings::default().optimizer.to_string())
}
