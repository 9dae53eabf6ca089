//! `evomino import`.

use std::{fs, path::PathBuf};

use serde_json::json;

use super::{
    args::{Format, setting},
    output,
};
use crate::{
    Error, Experiment, Result,
    api::tools::{Choices, Product, import, write_atomic},
};

/// Turn another program's weights into a model, or its settings into an experiment
///
/// The content tells the format: Tetro's weights.txt or properties.txt, Hard Drop's aiscores.txt,
/// or a plain list of weights.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino import weights.txt --out tetro.json
  evomino import properties.txt --out tetro.toml
  evomino import aiscores.txt --record 2 --out second.json
  evomino import list.txt --preset lee --out mine.json")]
pub(super) struct Args {
    /// The other program's file
    file: PathBuf,
    /// Where to write the model (JSON) or the experiment (TOML)
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The preset or experiment file whose player a plain list of weights is for
    #[arg(long, value_name = "NAME")]
    preset: Option<PathBuf>,
    /// Of several sets of weights, take this one, counted from 1 [default: the best]
    #[arg(long, value_name = "N", value_parser = setting::<usize>)]
    record: Option<usize>,
    /// Override a key of the result, such as game.height=10; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let preset =
            self.preset.as_ref().map(|name| Experiment::load_with(name, &[])).transpose()?;
        let imported = import(&self.file, Choices { preset, record: self.record })?;
        let (kind, command, text) = match imported.product {
            Product::Model(mut model) => {
                model.set(&self.set)?;
                ("model", "eval", model.to_json())
            }
            Product::Experiment(mut experiment) => {
                experiment.set(&self.set)?;
                ("experiment", "run", experiment.to_toml()?)
            }
        };
        self.write(&text)?;

        if self.format.json {
            let (out, notes) = (self.out.to_string_lossy(), imported.notes);
            let summary =
                json!({"format": imported.format, "kind": kind, "out": out, "notes": notes});
            return output::print_json(&summary);
        }
        imported.notes.iter().for_each(|note| output::note(&format!("note: {note}")));
        let (source, out) = (imported.format.description(), output::quoted(&self.out));
        output::print(&format!(
            "Read {source} and wrote the {kind} {out}.\nNext: evomino {command} {out}"
        ))
    }

    fn write(&self, text: &str) -> Result<()> {
        let refuse = |what| Err(Error::Input(format!("--out {} is {what}", self.out.display())));
        if self.out.is_dir() {
            return refuse("a folder; name a file");
        }
        let [file, out] = [&self.file, &self.out].map(|path| fs::canonicalize(path).ok());
        if out.is_some() && out == file {
            return refuse("the file being imported; name another");
        }
        if let Some(folder) = self.out.parent() {
            fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        }
        write_atomic(&self.out, text)
    }
}
