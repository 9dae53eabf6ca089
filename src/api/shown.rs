//! Pages for the Python package to show and to save.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Options, check_export, tools};
use crate::{
    Error, Result,
    error::Invalid,
    inspect::Inspecting,
    measure::MAX_CAP,
    player::Model,
    replay::{Recording, Shoot},
    report::{self, Export, FigureFormat, Page, Paper},
    store::write_atomic,
};

/// A report, a replay, an inspection or a model, as a page.
pub struct Shown(Page);

impl Shown {
    /// The report of a run, of a study, or of several runs together. Its figures are laid out for
    /// the screen, or for a printed `width` such as "3.33in".
    pub fn of_folders(dirs: &[PathBuf], width: Option<&str>, options: Options) -> Result<Self> {
        let paper = width.map_or(Ok(Paper::SCREEN), str::parse)?;
        report::page_with(&options.scorers, dirs, None, paper).map(Self)
    }

    /// A model's description and weights.
    pub fn of_model(model: &Model) -> Self {
        Self(report::model_page(model))
    }

    /// The game that each named model plays from one seed.
    pub fn of_games(
        models: &[(String, Model)],
        seed: u64,
        max_pieces: u64,
        options: Options,
    ) -> Result<Self> {
        Invalid::unless_in("models", models.len(), 1..=64)?;
        Invalid::unless_in("max_pieces", max_pieces, 1..=MAX_CAP)?;
        let shoot = Shoot::whole(seed, max_pieces);
        let recording = Recording::of_games(models, &shoot, &options.control)?;
        Ok(Self(report::replay_page(&recording)))
    }

    /// An inspection by so many positions and games, and its figures as JSON.
    pub fn of_inspection(
        model: &Model,
        source: Option<&Path>,
        [positions, seed]: [u64; 2],
        [games, pieces]: [Option<u64>; 2],
        options: Options,
    ) -> Result<(Self, Value)> {
        let usual = Inspecting::usual(model);
        let (games, pieces) = (games.unwrap_or(usual.games), pieces.unwrap_or(usual.pieces));
        let settings = Inspecting { positions, games, pieces, seed };
        settings.check()?;
        let inspection = tools::inspect(model, source, &settings, options)?;
        let name = Some(model.name()).filter(|name| !name.is_empty()).unwrap_or("the model");
        Ok((
            Self(report::inspection_page(&inspection, name, Paper::SCREEN)),
            report::inspection_json(&inspection, name),
        ))
    }

    /// The names of its figures.
    pub fn figures(&self) -> Vec<&str> {
        self.0.figure_names()
    }

    /// The whole page.
    pub fn html(&self) -> Result<String> {
        self.0.html()
    }

    /// Its verdict and the named figures, as a part of another page.
    pub fn excerpt(&self, figures: &[String]) -> Result<String> {
        let known = self.figures();
        let chosen = figures.iter().map(|name| report::find_figure(name, &known));
        let chosen = chosen.collect::<Result<Vec<_>>>()?;
        self.0.excerpt(|index| chosen.contains(&index))
    }

    /// Writes the page, or one figure, as the name of the file asks.
    pub fn save(&self, path: &Path, figure: Option<String>, plain: bool) -> Result<()> {
        check_export(path)?;
        let is_page = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("html"));
        match FigureFormat::of_file(path).filter(|_| !self.figures().is_empty()) {
            Some(format) => write_atomic(path, Export { format, plain, figure }.one(&self.0)?.1),
            None if is_page => write_atomic(path, self.html()?),
            None => {
                let others = if self.figures().is_empty() { "" } else { ", .pdf, .svg or .png" };
                Err(Error::Input(format!(
                    "the name of {} must end in .html{others}",
                    path.display()
                )))
            }
        }
    }
}
