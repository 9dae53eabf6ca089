//! `evomino plot`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{args::Format, destination::Destination, figures::counted, output};
use crate::{
    Error, Result,
    report::{self, Export, FigureFormat},
};

/// Redraw the plots and report of a run or a study, or overlay several runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino plot my-run
  evomino plot my-run other-run --out both
  evomino plot my-study --format pdf
  evomino plot my-study --figure ratios --plain --out figure-1.pdf")]
pub(super) struct Args {
    /// Run folders, or one study folder; finished or not
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,
    /// A folder, or a .pdf, .svg or .png file for one figure [default: DIR; DIR/plain with --plain;
    /// for several runs, results/runs/overlay]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Write only the figures, in this format
    #[arg(long = "format", value_name = "FORMAT", ignore_case = true)]
    figure_format: Option<FigureFormat>,
    /// Write only the figures, without titles and notes, for a paper [default format: pdf]
    #[arg(long)]
    plain: bool,
    /// Write only this figure, such as weights or ratios [default for a file: the first]
    #[arg(long, value_name = "NAME")]
    figure: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    fn export(&self, format: FigureFormat) -> Export {
        Export { format, plain: self.plain, figure: self.figure.clone() }
    }

    fn write_file(&self, path: &Path, format: FigureFormat) -> Result<Vec<PathBuf>> {
        if let Some(other) = self.figure_format.filter(|&other| other != format) {
            let (path, other) = (path.display(), other.extension());
            return Err(Error::Input(format!("--out: {path} is not named as a {other} file")));
        }
        let destination = Destination::check("--out", path, &[])?;
        destination.write(self.export(format).one(&report::page_of(&self.dirs)?)?)?;
        Ok(vec![path.into()])
    }

    fn write_folder(&self, out: &Path) -> Result<Vec<PathBuf>> {
        let before: Vec<_> =
            out.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        let written = if self.figure_format.is_some() || self.plain || self.figure.is_some() {
            let export = self.export(self.figure_format.unwrap_or(FigureFormat::Pdf));
            export.write(&report::page_of(&self.dirs)?, out)?
        } else {
            crate::plot(&self.dirs, out)?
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

    pub fn execute(self) -> Result<()> {
        let usual =
            if let [dir] = &self.dirs[..] { dir.clone() } else { "results/runs/overlay".into() };
        let out = self.out.clone().unwrap_or(if self.plain { usual.join("plain") } else { usual });
        let written = match FigureFormat::of_file(&out).filter(|_| !out.is_dir()) {
            Some(format) => self.write_file(&out, format)?,
            None => self.write_folder(&out)?,
        };
        let changes = self.dirs.iter().flat_map(crate::changed_files);
        changes.for_each(|change| output::note(&format!("warning: {change}")));
        let files: Vec<_> = written.iter().map(|path| path.to_string_lossy()).collect();
        if self.format.json {
            output::print_json(&json!({ "files": files }))
        } else {
            output::print(&files.join("\n"))
        }
    }
}
