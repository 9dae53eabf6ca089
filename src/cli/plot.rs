//! `evomino plot`.

use std::path::PathBuf;

use serde_json::json;

use super::{args::Format, output};
use crate::{
    Result,
    experiment::{Study, StudyFiles},
    report,
};

/// Redraw the plots and report of a run or a study, or overlay several runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino plot my-run
  evomino plot my-run other-run --out both")]
pub(super) struct Args {
    /// Run folders, or one study folder; finished or not
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,
    /// Where to write [default: DIR; for several runs, results/runs/overlay]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let written = match &self.dirs[..] {
            [dir] if Study::is_in(dir) => {
                report::write_study(&StudyFiles::load(dir)?, self.out.as_ref().unwrap_or(dir))?
            }
            [dir] => report::write_run(dir, self.out.as_ref().unwrap_or(dir))?,
            dirs => {
                report::write_overlay(dirs, &self.out.unwrap_or("results/runs/overlay".into()))?
            }
        };
        let files: Vec<_> = written.iter().map(|path| path.to_string_lossy()).collect();
        if self.format.json {
            output::print_json(&json!({ "files": files }))
        } else {
            output::print(&files.join("\n"))
        }
    }
}
