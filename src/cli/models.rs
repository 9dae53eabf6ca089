//! `evomino models`.

use super::{args::Format, output};
use crate::{Error, Model, Result};

/// List the built-in players, or print one as JSON
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino models
  evomino models dellacherie > mine.json")]
pub(super) struct Args {
    /// The model to print
    name: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let Some(name) = self.name else {
            let models = Model::builtin_descriptions().map(|(name, text)| (name.into(), text));
            return output::print_list(models.collect(), self.format.json);
        };
        let model = Model::builtin(&name).ok_or_else(|| {
            Error::Input(format!(
                "there is no built-in model named `{name}`; {}",
                Model::hint(&name)
            ))
        })?;
        output::print(&model.to_json())
    }
}
