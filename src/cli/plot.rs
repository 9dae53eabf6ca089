//! `evomino plot`.

use std::path::PathBuf;

use serde_json::json;

use super::{args::Format, figures::counted, output};
use crate::Result;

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
        let usual =
            if let [dir] = &self.dirs[..] { dir.clone() } else { "results/runs/overlay".into() };
        let out = self.out.unwrap_or(usual);
        let before: Vec<_> =
            out.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        let written = crate::plot(&self.dirs, &out)?;
        let replaced = written.iter().filter(|path| before.contains(path)).count() as u64;
        if replaced > 0 {
            output::note(&format!(
                "note: replaced {} in {}",
                counted(replaced, "file"),
                out.display()
            ));
        }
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
