//! `evomino import`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::{
    args::{Format, setting, warn_about},
    destination::Destination,
    figures::{counted, number},
    output,
};
use crate::{
    Error, Evaluation, Experiment, Measurement, Model, Options, Result,
    api::tools::{Choices, Product, Weighted, import},
    experiment::PATHS,
    json,
    settings::{Document, Override, Syntax},
};

/// Enough games to tell a player from a misreading, in a moment.
const TRIAL: Evaluation = Evaluation { games: 5, max_pieces: 500, ..Evaluation::DEFAULT };
/// Of a feature's weights, so many are printed.
const MOST_WEIGHTS: usize = 12;

/// Turn another program's weights into a model, or its settings into an experiment
///
/// The content tells the format: a feature file of mdptetris, Tetro's weights.txt or
/// properties.txt, Hard Drop's aiscores.txt, or plain weights, as a list or a row for each member.
/// It shows the weight that each feature got, and the result of a few games.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino import record_du.dat --out bcts.json
  evomino import weights.txt --out tetro.json
  evomino import properties.txt --out tetro.toml
  evomino import aiscores.txt --record 2 --out second.json
  evomino import list.txt --preset lee --out mine.json")]
pub(super) struct Args {
    /// The other program's file
    file: PathBuf,
    /// Where to write the model (usually .json) or the experiment (usually .toml)
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The preset or experiment file whose player a plain list of weights is for
    #[arg(long, value_name = "NAME")]
    preset: Option<PathBuf>,
    /// Of several sets of weights, take this one, counted from 1 [default: the best, if known]
    #[arg(long, value_name = "N", value_parser = setting::<usize>)]
    record: Option<usize>,
    /// Override a key of the result, such as game.height=10; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Report<'a> {
    format: crate::import::Format,
    kind: &'a str,
    out: &'a str,
    notes: &'a [String],
    #[serde(flatten)]
    understood: Option<Understood>,
}

/// What a model turned out to be.
#[derive(Serialize)]
struct Understood {
    features: Vec<Weighted>,
    games: Measurement,
}

impl Understood {
    fn of(model: &Model) -> Result<Self> {
        let games = crate::evaluate(model, &TRIAL, Options::default())?;
        Ok(Self { features: Weighted::all_of(model), games })
    }

    /// Whether it died in every game before it had cleared as many lines as the board is high.
    fn is_hopeless(&self, model: &Model) -> bool {
        self.games.deaths() == TRIAL.games && self.games.mean_lines() < model.rules().height.into()
    }

    fn in_words(&self, model: &Model) -> String {
        let row = |Weighted { feature, weights }: &Weighted| {
            // A last one is as quickly given as counted.
            let shown = MOST_WEIGHTS + usize::from(weights.len() == MOST_WEIGHTS + 1);
            let mut words: Vec<_> = weights.iter().take(shown).map(f32::to_string).collect();
            let more = weights.len() - words.len();
            words.extend((more > 0).then(|| format!("and {more} more")));
            vec![format!("  {feature}"), words.join(", ")]
        };
        let is_linear = model.weights().len() == model.input_count();
        let heading = if is_linear { "Weight" } else { "Weights in the first layer" };
        let heading = vec!["  Feature".into(), heading.into()];
        format!(
            "\n{}\nIn {} of at most {} pieces, it cleared {} lines a game, and {} died.\n{}; {}\n\n",
            output::table([heading].into_iter().chain(self.features.iter().map(row))),
            counted(TRIAL.games, "game"),
            TRIAL.max_pieces,
            number(self.games.mean_lines()),
            self.games.deaths(),
            model.rules(),
            model.player(),
        )
    }
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let preset =
            self.preset.as_ref().map(|name| Experiment::load_with(name, &[])).transpose()?;
        let overrides = Override::parse_all(&self.set)?;
        let imported = import(&self.file, Choices { preset, record: self.record, overrides })?;
        // The file's extension decides how it will be read.
        let (kind, command, text) = match &imported.product {
            Product::Model(model) => ("model", "eval", model.text_for(&self.out)?),
            Product::Experiment(experiment) => match Syntax::of(&self.out, Syntax::Toml) {
                Syntax::Toml => ("experiment", "run", experiment.to_toml()?),
                Syntax::Json => ("experiment", "run", json::pretty(experiment)?),
            },
        };
        self.write(&text)?;
        if !self.format.json {
            imported.notes.iter().for_each(|note| output::note(&format!("note: {note}")));
        }
        let (mut understood, mut words) = (None, String::new());
        if let Product::Model(model) = &imported.product {
            warn_about(model, &self.file, &self.set)?;
            let found = understood.insert(Understood::of(model)?);
            words = found.in_words(model);
            if found.is_hopeless(model) {
                output::note(
                    "warning: this player dies at once; check the order and the signs of its weights",
                );
            }
        }

        if self.format.json {
            let (format, out, notes) =
                (imported.format, &self.out.to_string_lossy(), &imported.notes);
            return output::print_json(&Report { format, kind, out, notes, understood });
        }
        let (source, out) = (imported.format.description(), output::quoted(&self.out));
        output::print(&format!(
            "Read {source} and wrote the {kind} {out}.\n{words}Next: evomino {command} {out}"
        ))
    }

    fn write(&self, text: &str) -> Result<()> {
        if let Some(folder) = self.out.parent() {
            fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        }
        Destination::check("--out", &self.out, &self.inputs()?)?.write(text)
    }

    /// The files that are named here, and the files that their settings name.
    fn inputs(&self) -> Result<Vec<PathBuf>> {
        let mut overrides = Document::from_toml("", "")?;
        overrides.apply(&Override::parse_all(&self.set)?)?;
        let mut inputs = vec![self.file.clone()];
        inputs.extend(paths_in(&overrides, Path::new("")));
        if let Some(preset) = self.preset.as_ref().filter(|preset| preset.is_file()) {
            let folder = preset.parent().unwrap_or(preset);
            inputs.extend(paths_in(&Document::read(preset, Syntax::Toml)?, folder));
            inputs.push(preset.clone());
        }
        Ok(inputs)
    }
}

fn paths_in(settings: &Document, folder: &Path) -> Vec<PathBuf> {
    let paths = PATHS.map(|key| settings.get(key)?.as_str());
    paths.into_iter().flatten().map(|path| folder.join(path.trim())).collect()
}
