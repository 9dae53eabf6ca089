//! Where experiments come from: presets, files, text and overrides.

use std::path::Path;

use serde_json::Value;

use super::{Experiment, evolution::UNLIMITED};
use crate::{
    Error, Result,
    error::Invalid,
    experiment::{EXPERIMENT, source},
    settings::{Document, canonical, nearest},
};

/// The built-in experiments, by name.
pub(crate) const PRESETS: &[(&str, &str)] = &[
    ("neuro", include_str!("../../../experiments/neuro.toml")),
    ("linear", include_str!("../../../experiments/linear.toml")),
    ("hard-drop", include_str!("../../../experiments/hard-drop.toml")),
    ("tetro", include_str!("../../../experiments/tetro.toml")),
    ("lee", include_str!("../../../experiments/lee.toml")),
    ("genetic-tetris", include_str!("../../../experiments/genetic-tetris.toml")),
    ("cross-entropy", include_str!("../../../experiments/cross-entropy.toml")),
    ("cma-es", include_str!("../../../experiments/cma-es.toml")),
    ("record-10", include_str!("../../../experiments/record-10.toml")),
    ("record-20", include_str!("../../../experiments/record-20.toml")),
    ("block-battle", include_str!("../../../experiments/block-battle.toml")),
    ("nes", include_str!("../../../experiments/nes.toml")),
];

/// A preset's TOML, with its comments.
pub(crate) fn preset_text(name: &str) -> Result<&'static str> {
    let wanted = canonical(name);
    let found = PRESETS.iter().find(|(preset, _)| canonical(preset) == wanted);
    found.map(|&(_, text)| text).ok_or_else(|| {
        Error::Input(format!("there is no preset named `{name}`; {}", preset_hint(name)))
    })
}

fn preset_hint(name: &str) -> String {
    let names = PRESETS.iter().map(|&(preset, _)| preset);
    match nearest(name, names.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the presets are {}", names.collect::<Vec<_>>().join(", ")),
    }
}

impl Experiment {
    /// A built-in experiment, such as `"neuro"`.
    pub fn preset(name: &str) -> Result<Self> {
        Self::from_preset(name, &[])
    }

    /// Reads an experiment file. Its `name` defaults to the file's, and a path in
    /// `evolution.start` is relative to the file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), &[])
    }

    /// Parses an experiment from TOML text.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::from_document(Document::from_toml(text, "experiment")?, Path::new(""), &[])
    }

    /// Applies overrides such as `"evolution.population=50"`, and checks the result once all are
    /// in. On an error the experiment is unchanged.
    pub fn set(&mut self, overrides: &[impl AsRef<str>]) -> Result<()> {
        let overrides: Vec<String> = overrides.iter().map(|text| text.as_ref().into()).collect();
        *self = Self::from_document(Document::of(self, &self.name)?, Path::new(""), &overrides)?;
        Ok(())
    }

    /// What a person means by PRESET or FILE. A run folder stands for its settings.
    pub(crate) fn find(source: &Path, overrides: &[String]) -> Result<Self> {
        let name = source.to_string_lossy();
        if source.exists() && !source.is_dir() {
            Self::read(source, overrides)
        } else if preset_text(&name).is_ok() {
            Self::from_preset(&name, overrides)
        } else if source.is_dir() {
            Self::read(&source.join(EXPERIMENT), overrides)
        } else {
            let hint = preset_hint(&name);
            Err(Error::Input(format!("`{name}` is neither a preset nor a file; {hint}")))
        }
    }

    pub(crate) fn from_preset(name: &str, overrides: &[String]) -> Result<Self> {
        let document = Document::from_toml(preset_text(name)?, &format!("preset {name}"))?;
        Self::from_document(document, Path::new(""), overrides)
    }

    fn read(path: &Path, overrides: &[String]) -> Result<Self> {
        let mut document = Document::read(path)?;
        if let (None, Some(stem)) = (document.get("name"), path.file_stem()) {
            let name: String = stem.to_string_lossy().chars().take(100).collect();
            document.set_value("name", name.into())?;
        }
        Self::from_document(document, path.parent().unwrap_or(Path::new("")), overrides)
    }

    /// `folder` is what a path in the document is relative to.
    pub(crate) fn from_document(
        mut base: Document,
        mut folder: &Path,
        overrides: &[String],
    ) -> Result<Self> {
        // First, since a later format may have keys that this one would call misspelt.
        let format = base.get("format").and_then(Value::as_u64);
        format.map_or(Ok(()), super::check_format).map_err(|invalid| base.blame(invalid))?;

        // An override that picks another optimizer or start retires what went with the old one.
        let overridden = apply(base.clone(), overrides)?;
        if optimizer_name(&overridden) != optimizer_name(&base) {
            base.remove(&format!("evolution.{}", optimizer_name(&base)));
        }
        let rom_folder =
            if overridden.get("rom") == base.get("rom") { folder } else { Path::new("") };
        if overridden.get("evolution.start") != base.get("evolution.start") {
            base.remove("evolution.start_weights");
            folder = Path::new("");
        }
        let mut document = apply(base, overrides)?;
        if word(&document, "evolution.generations").is_some_and(|word| word == UNLIMITED) {
            document.set_value("evolution.generations", Value::Null)?;
        }

        let mut experiment: Self = document.parse()?;
        experiment.evolution.fill_optimizer_table();
        // The stored settings must name the same file from any folder.
        let rom = experiment.rom.map(|rom| rom.anchored(rom_folder)).transpose();
        experiment.rom =
            rom.map_err(|cause| document.blame(Invalid::new("rom", cause.to_string())))?;
        let unresolved = experiment.evolution.start_weights.is_none();
        let start = experiment.evolution.start.take_if(|_| unresolved);
        experiment.check().map_err(|invalid| document.blame(invalid))?;
        if let Some(start) = start {
            let weights = experiment.weights_of(Path::new(start.trim()), folder);
            let blame = |problem| document.blame(Invalid::new("evolution.start", problem));
            experiment.evolution.start_weights = Some(weights.map_err(blame)?);
            experiment.check().map_err(|invalid| document.blame(invalid))?;
        }
        Ok(experiment)
    }

    fn weights_of(&self, start: &Path, folder: &Path) -> Result<Vec<f32>, String> {
        let model = source::find_model(start, folder, None, &[]).map_err(|e| e.to_string())?;
        model.weights_for(&self.game, &self.player)
    }
}

fn apply(mut document: Document, overrides: &[String]) -> Result<Document> {
    overrides.iter().try_for_each(|assignment| document.set(assignment))?;
    Ok(document)
}

fn word(document: &Document, key: &str) -> Option<String> {
    document.get(key).and_then(Value::as_str).map(canonical)
}

fn optimizer_name(document: &Document) -> String {
    word(document, "evolution.optimizer")
        .unwrap_or_else(|| super::Evolution::default().optimizer.to_string())
}
