//! Other programs' weights and settings, as models and experiments. The content tells the format.

mod entries;
mod hard_drop;
mod lines;
mod list;
mod mdptetris;
mod named;
mod names;
mod shown;
mod tetro_log;
mod tetro_properties;
mod unnamed;

use std::path::Path;

use lines::{Fault, Line};
use serde::Serialize;
pub(crate) use shown::Weighted;

use crate::{
    Error, Result,
    experiment::Experiment,
    player::Model,
    settings::{Document, Override, read_text},
};

/// Room for Tetro's log of a hundred thousand generations.
const MAX_FILE_BYTES: u64 = 32 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    Mdptetris,
    TetroWeights,
    TetroProperties,
    HardDrop,
    List,
}

impl Format {
    pub fn description(self) -> &'static str {
        match self {
            Self::Mdptetris => "a feature file of mdptetris",
            Self::TetroWeights => "Tetro's weights.txt",
            Self::TetroProperties => "Tetro's properties.txt",
            Self::HardDrop => "Hard Drop's aiscores.txt",
            Self::List => "a list of weights",
        }
    }

    /// The preset that has the rules and the player which this format leaves unsaid.
    fn preset(self) -> Option<&'static str> {
        match self {
            Self::TetroWeights | Self::TetroProperties => Some("tetro"),
            Self::HardDrop => Some("hard-drop"),
            Self::Mdptetris | Self::List => None,
        }
    }

    fn of(lines: &[Line], choices: &Choices) -> Self {
        let names_hard_drop =
            choices.preset.as_ref().is_none_or(|preset| preset.name() == "hard-drop");
        // One line of eight numbers could be anybody's, unless a record was asked for.
        let has_records = lines.len() > 1 || choices.record.is_some();
        if mdptetris::is_feature_file(lines) {
            Self::Mdptetris
        } else if tetro_log::is_log(lines) {
            Self::TetroWeights
        } else if tetro_properties::is_properties(lines) {
            Self::TetroProperties
        } else if names_hard_drop && has_records && hard_drop::is_scores(lines) {
            Self::HardDrop
        } else {
            Self::List
        }
    }
}

/// What a file cannot say for itself.
pub(crate) struct Choices {
    /// Whose player a plain list is for, or whose rules a feature file is for.
    pub preset: Option<Experiment>,
    /// Which of several sets of weights to take, counted from 1, in place of the best.
    pub record: Option<usize>,
    /// Changes to the result. They come before the weights of a plain list are counted.
    pub overrides: Vec<Override>,
}

pub(crate) enum Product {
    Model(Model),
    Experiment(Box<Experiment>),
}

pub(crate) struct Imported {
    pub format: Format,
    pub product: Product,
    /// What was chosen, assumed or left out.
    pub notes: Vec<String>,
}

pub(crate) fn import(path: &Path, choices: Choices) -> Result<Imported> {
    let text = read_text(path, MAX_FILE_BYTES)?;
    let mut imported = convert(&lines::lines(&text), &choices)
        .map_err(|Fault(problem)| Error::Input(format!("{}: {problem}", path.display())))?;
    match &mut imported.product {
        Product::Model(model) => {
            let mut document = Document::of(model, "the model")?;
            document.apply(&choices.overrides)?;
            *model = Model::from_document(&document)?;
        }
        Product::Experiment(experiment) => **experiment = experiment.with(&choices.overrides)?,
    }
    Ok(imported)
}

fn convert(lines: &[Line], choices: &Choices) -> Result<Imported, Fault> {
    let first = lines.first().ok_or_else(|| Fault("the file has no weights or settings".into()))?;
    let format = Format::of(lines, choices);
    let (what, record) = (format.description(), choices.record);
    let mut preset = match (format.preset(), &choices.preset) {
        (Some(own), Some(named)) if named.name() != own => {
            return Err(Fault(format!(
                "this is {what}, which is for the preset `{own}`, not `{}`",
                named.name()
            )));
        }
        (Some(own), _) => Experiment::preset(own)?,
        (None, Some(named)) => named.clone(),
        (None, None) if format == Format::Mdptetris => mdptetris::standard_game(),
        (None, None) => {
            return Err(lines::printed(lines).err().unwrap_or_else(|| unknown_format(first)));
        }
    };
    if record.is_some() && matches!(format, Format::TetroProperties | Format::Mdptetris) {
        return Err(Fault(format!("this is {what}, which has no records to choose from")));
    }

    let mut notes = Vec::new();
    let model = match format {
        Format::TetroProperties => {
            let experiment = tetro_properties::read(lines, preset, &mut notes)?;
            return Ok(Imported { format, product: Product::Experiment(experiment.into()), notes });
        }
        Format::TetroWeights => {
            let record = tetro_log::read(lines, record, &mut notes)?;
            preset.game.width = record.width as u8;
            preset.model(record.weights)?
        }
        Format::HardDrop => {
            let weights = hard_drop::read(lines, record, &mut notes)?;
            hard_drop::follow_the_source(&mut preset.player);
            preset.model(weights)?
        }
        Format::Mdptetris => {
            let note = "the file names its own features, so the preset gave only the rules";
            notes.extend(choices.preset.as_ref().map(|_| note.into()));
            mdptetris::read(lines, preset.game, &mut notes)?
        }
        Format::List => list::read(lines, &preset, &choices.overrides, record, &mut notes)?,
    };
    let model = model.named(preset.name(), &format!("Imported from {what}."));
    Ok(Imported { format, product: Product::Model(model), notes })
}

fn unknown_format(first: &Line) -> Fault {
    let other = if hard_drop::is_member(first) {
        ", or --record 1 if they are from Hard Drop's aiscores.txt"
    } else {
        ""
    };
    first.fault(format_args!(
        "`{}` does not start a file of mdptetris, Tetro or Hard Drop. Plain weights do not say \
         which player they are for; add --preset NAME{other}",
        lines::excerpt(first.text)
    ))
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}
