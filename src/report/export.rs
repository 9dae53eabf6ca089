//! Figures alone, in one format, as a paper wants them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::page::{Page, Plot};
use crate::{Error, Result, settings::canonical, store::write_atomic};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum FigureFormat {
    Png,
    Svg,
    Pdf,
}

impl FigureFormat {
    const ALL: [Self; 3] = [Self::Png, Self::Svg, Self::Pdf];

    /// The format that a file's name asks for.
    pub fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Pdf => "pdf",
        }
    }
}

/// Which figures to export, and how.
#[derive(Debug, Clone)]
pub(crate) struct Export {
    pub format: FigureFormat,
    /// Without titles and notes.
    pub plain: bool,
    /// The name of the one figure that is wanted.
    pub figure: Option<String>,
}

impl Export {
    /// The name and the contents of one figure: that which is named, or else the first.
    pub fn one<'a>(&self, page: &'a Page) -> Result<(&'a str, Vec<u8>)> {
        let plot = self.chosen(page)?[0];
        Ok((&plot.stem, self.render(plot)?))
    }

    /// Writes the figures to the folder `out`, and returns their paths.
    pub fn write(&self, page: &Page, out: &Path) -> Result<Vec<PathBuf>> {
        let plots = self.chosen(page)?;
        fs::create_dir_all(out).map_err(Error::io("create", out))?;
        let write = |plot: &Plot| {
            let path = out.join(format!("{}.{}", plot.stem, self.format.extension()));
            write_atomic(&path, self.render(plot)?).map(|()| path)
        };
        plots.into_iter().map(write).collect()
    }

    fn chosen<'a>(&self, page: &'a Page) -> Result<Vec<&'a Plot>> {
        let Some(name) = &self.figure else { return Ok(page.plots.iter().collect()) };
        Ok(vec![&page.plots[find_figure(name, &page.figure_names())?]])
    }

    fn render(&self, plot: &Plot) -> Result<Vec<u8>> {
        let picture = if self.plain { &plot.picture.clone().plain() } else { &plot.picture };
        match self.format {
            FigureFormat::Png => picture.to_png(),
            FigureFormat::Svg => picture.to_svg().map(String::into_bytes),
            FigureFormat::Pdf => picture.to_pdf(),
        }
    }
}

/// Where the figure that a person has named is among those that there are. That of a sweep may be
/// named by a short key.
pub(crate) fn find_figure(name: &str, stems: &[&str]) -> Result<usize> {
    let wanted = canonical(name).replace('.', "_");
    if let Some(exact) = stems.iter().position(|stem| canonical(stem) == wanted) {
        return Ok(exact);
    }
    let end = format!("_{}", wanted.strip_prefix("by_").unwrap_or(&wanted));
    let is_meant = |(_, stem): &(usize, &str)| stem.starts_with("by_") && stem.ends_with(&end);
    let (places, meant): (Vec<_>, Vec<_>) =
        stems.iter().copied().enumerate().filter(is_meant).unzip();
    Err(Error::Input(match places[..] {
        [only] => return Ok(only),
        [] => format!("no figure is named `{name}`; there are `{}`", stems.join("`, `")),
        _ => format!("the figure `{name}` may be `{}`; write one of them", meant.join("` or `")),
    }))
}
