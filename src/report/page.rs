//! A report: figures as PNG and SVG, and one page that holds them all and needs no network.

use std::{
    fs,
    path::{Path, PathBuf},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    TextTable,
    draw::{self, Paper, Picture},
    latex,
};
use crate::{
    Error, Result,
    experiment::Experiment,
    store::{names::REPORT, write_atomic},
};

/// Whatever text a page is given, a browser will fetch nothing for it.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// The lab's page has the same look and the same boards.
const STYLE: &str =
    concat!(include_str!("../../web/page/look.css"), include_str!("../../web/page/report.css"));
const REPLAY_STYLE: &str =
    concat!(include_str!("../../web/page/board.css"), include_str!("../../web/page/replay.css"));

pub(super) struct Plot {
    /// The file name, without an extension.
    pub stem: String,
    /// For those who cannot see it.
    description: &'static str,
    pub picture: Picture,
    /// The same for a phone, in the page alone.
    narrow: Option<Picture>,
}

impl Plot {
    pub fn new(stem: impl Into<String>, description: &'static str, picture: Picture) -> Self {
        Self { stem: stem.into(), description, picture: picture.bounded(), narrow: None }
    }

    /// What `draw` gives for this `paper`. For a screen, each plot is also laid out for a phone.
    pub fn fitted(paper: Paper, draw: impl Fn(Paper) -> Vec<Self>) -> Vec<Self> {
        let mut plots = draw(paper);
        if paper == Paper::SCREEN {
            for (plot, narrow) in plots.iter_mut().zip(draw(Paper::PHONE)) {
                plot.narrow = Some(narrow.picture);
            }
        }
        plots
    }

    fn image(&self) -> Result<Markup> {
        Ok(html! { img src=(address(&self.picture)?) alt=(self.description); })
    }

    /// The image, of which the browser picks the layout that suits its width.
    fn responsive_image(&self) -> Result<Markup> {
        let (image, narrow) = (self.image()?, self.narrow.as_ref().map(address).transpose()?);
        Ok(html! {
            picture {
                @if let Some(narrow) = narrow { source media="(max-width: 40rem)" srcset=(narrow); }
                (image)
            }
        })
    }
}

fn address(picture: &Picture) -> Result<String> {
    Ok(format!("data:image/svg+xml;base64,{}", STANDARD.encode(picture.to_svg()?)))
}

#[derive(Default)]
pub(crate) struct Page {
    pub title: String,
    pub description: String,
    pub verdict: Vec<String>,
    pub warnings: Vec<String>,
    pub replay: Option<Markup>,
    pub tables: Vec<TextTable>,
    pub(super) plots: Vec<Plot>,
    /// Further sections, of which the last has everything needed to run it again.
    pub sections: Markup,
    /// Other files, by name.
    pub attachments: Vec<(&'static str, String)>,
}

impl Page {
    /// Says which names the figures, and any LaTeX that is attached, cannot show as they are.
    pub fn spelling_warnings(&self) -> impl Iterator<Item = String> {
        let drawn = self.plots.iter().flat_map(|plot| plot.picture.texts());
        let typeset = self.tables.iter().filter(|_| !self.attachments.is_empty());
        let typeset = latex::ALPHABET.warning(typeset.flat_map(TextTable::texts));
        draw::ALPHABET.warning(drawn).into_iter().chain(typeset)
    }

    /// Writes the figures and then the page, so a page on disk means that its figures are too.
    pub fn write(&self, out: &Path) -> Result<Vec<PathBuf>> {
        fs::create_dir_all(out).map_err(Error::io("create", out))?;
        let mut written = Vec::new();
        let mut write = |name: String, bytes: &[u8]| {
            written.push(out.join(&name));
            write_atomic(out.join(name), bytes)
        };
        for Plot { stem, picture, .. } in &self.plots {
            write(format!("{stem}.png"), &picture.to_png()?)?;
            write(format!("{stem}.svg"), picture.to_svg()?.as_bytes())?;
        }
        for (name, text) in &self.attachments {
            write((*name).into(), text.as_bytes())?;
        }
        write(REPORT.into(), self.html()?.as_bytes())?;
        Ok(written)
    }

    pub fn figure_names(&self) -> Vec<&str> {
        self.plots.iter().map(|plot| plot.stem.as_str()).collect()
    }

    /// The verdict and some of the figures, for a notebook.
    pub fn excerpt(&self, figures: impl Fn(usize) -> bool) -> Result<String> {
        let plots = self.plots.iter().enumerate().filter(|(index, _)| figures(*index));
        let images = plots.map(|(_, plot)| plot.image()).collect::<Result<Vec<_>>>()?;
        let sentences = self.verdict.iter().chain(&self.warnings);
        Ok(html! { @for sentence in sentences { p { (sentence) } } @for image in images { div { (image) } } }.into())
    }

    /// The whole page.
    pub fn html(&self) -> Result<String> {
        let images = self.plots.iter().map(Plot::responsive_image).collect::<Result<Vec<_>>>()?;
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    link rel="icon" href="data:,";
                    title { (self.title) }
                    style { (PreEscaped(STYLE)) }
                    @if self.replay.is_some() { style { (PreEscaped(REPLAY_STYLE)) } }
                }
                body {
                    h1 { (self.title) }
                    @if !self.description.is_empty() { p.description { (self.description) } }
                    @if !self.verdict.is_empty() {
                        .verdict { @for sentence in &self.verdict { p { (sentence) } } }
                    }
                    @if !self.warnings.is_empty() {
                        .warning { @for sentence in &self.warnings { p { (sentence) } } }
                    }
                    @if let Some(replay) = &self.replay {
                        (replay)
                        @if !images.is_empty() { h2 { "Results" } }
                    }
                    @for image in images.iter().take(1) { (image) }
                    @for table in &self.tables { (table) }
                    @for image in images.iter().skip(1) { (image) }
                    (self.sections)
                    footer { "Made by evomino " (env!("CARGO_PKG_VERSION")) "." }
                }
            }
        };
        Ok(page.into())
    }
}

/// The sections that let a reader repeat these `experiments`: `command` is the one that runs `file`.
pub(super) fn recipe(
    command: &str,
    file: &str,
    settings: &str,
    experiments: &[&Experiment],
) -> Markup {
    let optimizer = experiments.iter().any(|it| it.has_own_search()).then_some(", optimizer=...");
    let scorer = experiments.iter().any(|it| it.player.scorer.is_some()).then_some(", scorer=...");
    let parts: String = [optimizer, scorer].into_iter().flatten().collect();
    let (again, anew) = if parts.is_empty() {
        ("evomino reproduce .".into(), format!("evomino {command} {file}"))
    } else {
        (
            format!("evomino.reproduce(\".\"{parts})"),
            format!("evomino.{command}(\"{file}\"{parts})"),
        )
    };
    html! {
        h2 { "Reproduce" }
        @if !parts.is_empty() {
            p {
                "This work used code of its author's own, which neither the folder nor this page \
                 holds. Pass that code in place of the dots in these Python calls."
            }
        }
        p { "In the folder of results, this plays everything again and names any difference:" }
        pre { (again) }
        p { "With only this page, save the settings below as " code { (file) } " and run:" }
        pre { (anew) }
        h2 { "Settings" }
        details open[settings.lines().count() < 120] { summary { (file) } pre { (settings) } }
    }
}
