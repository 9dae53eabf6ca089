//! Where experiments come from: presets, files, run folders, text and overrides.

use std::path::Path;

use super::{folder::stored_experiment, migration, models::find_model, names::EXPERIMENT};
use crate::{
    Error, Result,
    error::Invalid,
    experiment::{Author, Experiment, Reading, preset_hint, preset_text},
    player::Model,
    settings::{Document, Override, Syntax},
};

impl Experiment {
    /// A built-in experiment, such as `"neuro"`.
    pub fn preset(name: &str) -> Result<Self> {
        Self::from_preset(name, &[])
    }

    /// Reads an experiment file. Its `name` defaults to the file's, and a path in
    /// `training.start` is relative to the file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), &[])
    }

    /// The settings of the run in `dir`.
    pub fn stored(dir: impl AsRef<Path>) -> Result<Self> {
        stored_experiment(dir.as_ref())
    }

    /// Parses an experiment from TOML text.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::from_document(
            Document::from_toml(text, "experiment")?,
            Author::User,
            Path::new(""),
            &[],
        )
    }

    /// Loads an experiment file, a preset by name, or the settings of a run folder, with
    /// overrides as [`Self::set`] takes them.
    pub fn load_with(source: impl AsRef<Path>, overrides: &[String]) -> Result<Self> {
        Self::find(source.as_ref(), &Override::parse_all(overrides)?)
    }

    /// Applies overrides such as `"evolution.population=50"`, and checks the result once all are
    /// in. On an error the experiment is unchanged.
    pub fn set(&mut self, overrides: &[impl AsRef<str>]) -> Result<()> {
        *self = self.with(&Override::parse_all(overrides)?)?;
        Ok(())
    }

    pub(crate) fn with(&self, overrides: &[Override]) -> Result<Self> {
        reading(Author::Store, Path::new(""), overrides)?.change(self)
    }

    /// What a person means by PRESET or FILE. A run folder stands for its settings.
    pub(crate) fn find(source: &Path, overrides: &[Override]) -> Result<Self> {
        let name = source.to_string_lossy();
        if source.exists() && !source.is_dir() {
            Self::read(source, overrides)
        } else if preset_text(&name).is_ok() {
            Self::from_preset(&name, overrides)
        } else if source.is_dir() {
            Self::read(&source.join(EXPERIMENT), overrides)
        } else if name.contains('=') {
            Err(Error::Input(format!(
                "`{name}` is no preset or file; to change a setting, write --set {name}"
            )))
        } else {
            let hint = preset_hint(&name);
            Err(Error::Input(format!("`{name}` is neither a preset nor a file; {hint}")))
        }
    }

    pub(crate) fn from_preset(name: &str, overrides: &[Override]) -> Result<Self> {
        let document = Document::from_toml(preset_text(name)?, &format!("preset {name}"))?;
        Self::from_document(document, Author::Preset, Path::new(""), overrides)
    }

    fn read(path: &Path, overrides: &[Override]) -> Result<Self> {
        let mut document = Document::read(path, Syntax::Toml)?;
        if ["arms", "sweep"].iter().any(|key| document.get(key).is_some()) {
            return Err(Error::Input(format!(
                "{} is a study, not an experiment; run it by itself with `evomino compare`",
                path.display()
            )));
        }
        let empty_file = document.is_empty().then(|| path.display().to_string());
        if let (None, Some(stem)) = (document.get("name"), path.file_stem()) {
            let name: String = stem.to_string_lossy().chars().take(100).collect();
            document.set_value("name", name.into())?;
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut experiment = Self::from_document(document, Author::User, folder, overrides)?;
        experiment.origin.empty_file = empty_file;
        Ok(experiment)
    }

    /// Reads settings from a stranger, which may name built-in models but no file.
    pub(crate) fn self_contained(
        document: Document,
        author: Author,
        overrides: &[Override],
    ) -> Result<Self> {
        let refusal = "the lab opens no file that a page names";
        let find_model = &|name: &Path, _: &Path| {
            let missing = || Error::Input(format!("it is no built-in model, and {refusal}"));
            Model::builtin(&name.to_string_lossy()).ok_or_else(missing)
        };
        let reading = Reading { find_model, ..reading(author, Path::new(""), overrides)? };
        migration::read_experiment(document, |document| {
            let mut overridden = document.clone();
            overridden.apply(overrides)?;
            match overridden.get("rom") {
                Some(_) => Err(document.blame(Invalid::new("rom", refusal))),
                None => reading.read(document),
            }
        })
    }

    /// `folder` is what a path in the document is relative to.
    pub(crate) fn from_document(
        document: Document,
        author: Author,
        folder: &Path,
        overrides: &[Override],
    ) -> Result<Self> {
        let reading = reading(author, folder, overrides)?;
        migration::read_experiment(document, |document| reading.read(document))
    }
}

fn reading<'a>(author: Author, folder: &'a Path, overrides: &'a [Override]) -> Result<Reading<'a>> {
    migration::check_overrides(overrides)?;
    let find_model = &|source: &Path, folder: &Path| find_model(source, folder, None, &[]);
    Ok(Reading { author, folder, overrides, find_model })
}
