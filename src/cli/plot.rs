//! `evomino plot`.

use std::path::PathBuf;

use serde_json::json;

use super::{args::Format, drawing::Drawing, output};
use crate::{Result, report, store::PLAIN};

/// Redraw the plots and report of a run or a study, or overlay several runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino plot my-run
  evomino plot my-run other-run --out both
  evomino plot my-study --format pdf
  evomino plot my-study --figure ratios --plain --width 3.33in --out figure-1.pdf")]
pub(super) struct Args {
    /// Run folders, or one study folder; finished or not
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,
    /// A folder, or a .pdf, .svg or .png file for one figure [default: DIR; DIR/plain with --plain;
    /// for several runs, results/runs/overlay]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let usual =
            if let [dir] = &self.dirs[..] { dir.clone() } else { "results/runs/overlay".into() };
        let out = self.out.unwrap_or(if self.drawing.plain { usual.join(PLAIN) } else { usual });
        let written = self
            .drawing
            .write(&out, |folder| report::page_for(&self.dirs, folder, self.drawing.paper()))?;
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
