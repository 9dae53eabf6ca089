//! Where figures go, and in which form.

use std::path::{Path, PathBuf};

use super::{destination::Destination, figures::counted, output};
use crate::{
    Error, Result,
    api::tools::{Owner, write_atomic},
    report::{Export, FigureFormat, Page, Paper, find_figure},
};

/// A name that ends in one of these is surely not meant for a folder.
const OTHER_FORMATS: [&str; 8] = ["eps", "ps", "jpg", "jpeg", "gif", "tif", "tiff", "html"];

/// For the commands that draw.
#[derive(clap::Args)]
pub(super) struct Drawing {
    /// Write only the figures, in this format
    #[arg(long = "format", value_name = "FORMAT", ignore_case = true)]
    figure_format: Option<FigureFormat>,
    /// Write only the figures, without titles and notes, for a paper [default format: pdf]
    #[arg(long)]
    pub plain: bool,
    /// Write only this figure [default for a file: the first]
    #[arg(long, value_name = "NAME")]
    figure: Option<String>,
    /// Write only the figures, laid out to be printed at this width, such as 3.33in or 8.5cm. No
    /// text is then smaller than 7 points
    #[arg(long, value_name = "LENGTH")]
    width: Option<Paper>,
}

impl Drawing {
    pub fn wants_only_figures(&self) -> bool {
        self.figure_format.is_some() || self.plain || self.figure.is_some() || self.width.is_some()
    }

    pub fn paper(&self) -> Paper {
        self.width.unwrap_or(Paper::SCREEN)
    }

    /// Finds a slip before the work is done, for a page that will have these `figures`.
    pub fn check(&self, out: &Path, figures: &[&str]) -> Result<()> {
        if self.file_format(out)?.is_some() {
            Destination::check("--out", out, &[])?;
        } else if out.is_file() {
            return Err(Error::Input(format!("--out: {} is a file, not a folder", out.display())));
        }
        self.figure.iter().try_for_each(|name| find_figure(name, figures).map(drop))
    }

    /// The format of the file that `out` names, or `None` for a folder.
    fn file_format(&self, out: &Path) -> Result<Option<FigureFormat>> {
        let refuse =
            |problem: &str| Err(Error::Input(format!("--out: {} {problem}", out.display())));
        let is_other =
            |ending: &&str| out.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
        match (FigureFormat::of_file(out), self.figure_format) {
            _ if out.is_dir() => Ok(None),
            (Some(named), Some(asked)) if named != asked => {
                refuse(&format!("is not named as a {} file", asked.extension()))
            }
            (None, _) if OTHER_FORMATS.iter().any(is_other) => {
                refuse("must be a folder, or a .pdf, .svg or .png file")
            }
            (named, _) => Ok(named),
        }
    }

    /// Writes a page to `out`, and returns the files. `page` is told the folder, if `out` is one
    /// or is a file of a run or a study.
    pub fn write(
        &self,
        out: &Path,
        page: impl FnOnce(Option<&Path>) -> Result<Page>,
    ) -> Result<Vec<PathBuf>> {
        let export = |format| Export { format, plain: self.plain, figure: self.figure.clone() };
        let page = |folder: Option<&Path>| {
            let warn = |text| output::note(&format!("warning: {text}"));
            page(folder).inspect(|page| page.spelling_warnings().for_each(warn))
        };
        if let Some(format) = self.file_format(out)? {
            let owner = Owner::of(out);
            let page = page(owner.as_ref().map(|owner| owner.dir.as_path()))?;
            let (name, bytes) = export(format).one(&page)?;
            // A run's figure may be drawn again in its own place.
            if owner.is_some() && out.file_stem().is_some_and(|stem| stem == name) {
                write_atomic(out, bytes)?;
            } else {
                Destination::check("--out", out, &[])?.write(bytes)?;
            }
            if let (None, [_, others @ ..]) = (&self.figure, &page.figure_names()[..])
                && !others.is_empty()
            {
                output::note(&format!(
                    "note: this is the figure `{name}`; --figure chooses another: `{}`",
                    others.join("`, `")
                ));
            }
            return Ok(vec![out.into()]);
        }
        let before: Vec<_> =
            out.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        let page = page(Some(out))?;
        let written = match self.wants_only_figures() {
            true => export(self.figure_format.unwrap_or(FigureFormat::Pdf)).write(&page, out)?,
            false => page.write(out)?,
        };
        let replaced = written.iter().filter(|path| before.contains(path)).count() as u64;
        if replaced > 0 {
            output::note(&format!(
                "note: replaced {} in {}",
                counted(replaced, "file"),
                out.display()
            ));
        }
        Ok(written)
    }
}
