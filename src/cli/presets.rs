//! `evomino presets`.

use serde_json::json;

use super::{args::Format, output};
use crate::{
    Experiment, Result,
    api::tools::{PRESET_GROUPS, preset_text},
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
            (None, json) => list(json),
        }
    }
}

fn list(as_json: bool) -> Result<()> {
    let (mut objects, mut text) = (Vec::new(), String::new());
    for (group, presets) in PRESET_GROUPS {
        text += &format!("{group}\n");
        for (name, _) in *presets {
            let description = Experiment::preset(name)?.description;
            text += &format!("  {name:16}{description}\n");
            objects.push(json!({"name": name, "description": description, "group": group}));
        }
        text += "\n";
    }
    text += "Run one with `evomino run NAME`, or print its settings with `evomino presets NAME`.";
    if as_json { output::print_json(&objects) } else { output::print(&text) }
}
