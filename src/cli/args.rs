//! Arguments that several commands share.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::output::note;
use crate::{
    Error, Model, Result, Rules,
    api::tools::as_guest,
    settings::{Document, Override},
};

#[derive(clap::Args)]
pub(super) struct Format {
    /// Print one JSON value on standard output
    #[arg(long)]
    pub json: bool,
    /// Show no progress
    #[arg(short, long)]
    pub quiet: bool,
}

/// For the commands that play games.
#[derive(clap::Args)]
pub(super) struct Work {
    /// Threads to play on; results do not depend on it [default: one per core]
    #[arg(long, value_name = "N", value_parser = setting::<usize>)]
    pub threads: Option<usize>,
    /// Play on a Dask cluster, given its scheduler's address or file; needs the Python package
    #[arg(long, value_name = "ADDRESS", conflicts_with = "threads")]
    pub dask: Option<String>,
    #[command(flatten)]
    pub format: Format,
}

impl Work {
    pub fn on_one_thread(format: Format) -> Self {
        Self { threads: Some(1), dask: None, format }
    }
}

/// For the commands that train.
#[derive(clap::Args)]
pub(super) struct Plots {
    /// Draw no plots and no report; `evomino plot` can draw them later
    #[arg(long = "no-plots", action = clap::ArgAction::SetFalse)]
    pub wanted: bool,
}

/// What turns a MODEL argument into a model.
#[derive(clap::Args)]
pub(super) struct ModelChoice {
    /// Of a run folder, take this generation's leader instead of the champion
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    pub generation: Option<u64>,
    /// Override a key of the model, such as game.height=10, or height=10 for short; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl ModelChoice {
    pub fn load(&self, source: &Path) -> Result<Model> {
        self.load_at(source, self.generation)
    }

    /// The same with another choice of the generation.
    pub fn load_at(&self, source: &Path, generation: Option<u64>) -> Result<Model> {
        let model = Model::load_with(source, generation, &self.set)?;
        warn_about(&model, source, &self.set).map(|()| model)
    }

    /// For a game with rules of its own, which `fixed` makes of the model's.
    pub fn load_under(&self, source: &Path, fixed: impl Fn(Rules) -> Rules) -> Result<Model> {
        self.load_adapted(source, |stored| fixed(stored.game), &fixed)
    }

    /// The same, where the overrides apply to the model under the rules that `start` gives.
    pub fn load_adapted(
        &self,
        source: &Path,
        start: impl Fn(&Model) -> Rules,
        fixed: impl Fn(Rules) -> Rules,
    ) -> Result<Model> {
        let stored = Model::load_with(source, self.generation, &[])?;
        let mut model = as_guest(&stored, start(&stored)).map_err(|cause| {
            Error::Input(format!("{} cannot play under these rules: {cause}", source.display()))
        })?;
        model.set(&self.set)?;
        match fixed(model.game) {
            rules if rules == model.game => warn_about(&model, source, &self.set).map(|()| model),
            rules => Err(Error::Input(format!("--set: this game's rules are fixed: {rules}"))),
        }
    }

    /// The model's rules after the overrides. Those that fit only another game are left for later.
    pub fn own_rules(&self, source: &Path) -> Result<Rules> {
        let load = |set| Model::load_with(source, self.generation, set);
        Ok(load(&self.set).or_else(|_| load(&[]))?.game)
    }

    /// Puts some overrides before the user's.
    pub fn after(self, first: &[&str]) -> Self {
        Self { set: first.iter().map(|&it| it.into()).chain(self.set).collect(), ..self }
    }

    /// A model as it is stored, but for these overrides.
    pub fn with_overrides(set: Vec<String>) -> Self {
        Self { generation: None, set }
    }
}

/// Warns of overrides that do nothing to the model, and of weights that overflow its score.
pub(super) fn warn_about(model: &Model, source: &Path, set: &[String]) -> Result<()> {
    model.check_scorer()?;
    crate::changed_files(source).iter().for_each(|change| note(&format!("warning: {change}")));
    let idle =
        model.idle_overrides(&Model::keys().spell_out(&Override::parse_all(set)?, |_| true)?);
    for warning in idle.into_iter().chain(model.overflow_warning()) {
        note(&format!("warning: {}: {warning}", source.display()));
    }
    Ok(())
}

/// Reads an argument as a file's value is read, so that `1e4` and `10_000` are counts here too.
pub(super) fn setting<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    #[derive(serde::Deserialize)]
    struct Argument<T> {
        value: T,
    }
    let parse = || {
        let mut document = Document::from_toml("", "")?;
        document.set(&format!("value={text}"))?;
        document.parse::<Argument<T>>()
    };
    parse().map(|argument| argument.value).map_err(|error| {
        // Clap names the argument itself.
        let message = error.to_string();
        message.split_once(": ").map_or(&*message, |(_, problem)| problem).into()
    })
}

/// Words a failed check as a fault of the option that is named like its key.
pub(super) fn blame_option(invalid: crate::error::Invalid) -> Error {
    Error::Input(format!("--{}: {}", invalid.key.replace('_', "-"), invalid.problem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_people_write_them() {
        for text in ["10000", "10_000", "1e4", " 10000 "] {
            assert_eq!(setting::<u64>(text), Ok(10_000));
        }
        for text in ["1.5", "-1", "ten", "", "nan", "1e30", "10.000", "10,000"] {
            assert!(setting::<u64>(text).is_err(), "{text}");
        }
    }
}
