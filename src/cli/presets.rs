//! `evomino presets`.

use super::{args::Format, output};
use crate::{
    Experiment, Result,
    api::tools::{PRESETS, preset_text},
};

/// List the built-in experiments, or print one as TOML
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino presets
  evomino presets neuro > mine.toml")]
pub(super) struct Args {
    /// The preset to print
    name: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        match (self.name, self.format.json) {
            (Some(name), true) => output::print_json(&Experiment::preset(&name)?),
            (Some(name), false) => output::print(preset_text(&name)?),
            (None, json) => {
                let describe = |&(name, _): &(&str, _)| {
                    Ok((name.to_string(), Experiment::preset(name)?.description))
                };
                output::print_list(PRESETS.iter().map(describe).collect::<Result<_>>()?, json)
            }
        }
    }
}
