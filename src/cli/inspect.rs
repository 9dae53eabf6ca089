//! `evomino inspect`.

use std::path::PathBuf;

use super::{
    args::{ModelChoice, Work, blame_option, setting},
    drawing::Drawing,
    output::{self, table},
    progress::Progress,
};
use crate::{
    Error, Result,
    api::tools,
    inspect::{Inspecting, Inspection, Pattern},
    report::{self, wording::rounded},
};

/// Show how linear a scorer is, which of its units work, and what each feature is worth in play
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino inspect neuro
  evomino inspect neural-8 --out inside
  evomino inspect my-run --games 2000 --pieces 1e9 --json")]
pub(super) struct Args {
    /// A built-in model (see `evomino models`), a model file or a run folder
    model: PathBuf,
    /// Positions to take from the model's own games
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = Inspecting::DEFAULT.positions)]
    positions: u64,
    /// Games to play for each feature [default: 400, or 40 with lookahead under modern rules]
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    games: Option<u64>,
    /// About how many pieces all those games may take; the board is lowered until they fit
    /// [default: 2e7, or with lookahead 4e6, and under modern rules 4e5]
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    pieces: Option<u64>,
    /// What the games' seeds derive from; no run trains on them
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = Inspecting::DEFAULT.seed)]
    seed: u64,
    /// Also write figures and a page to this folder, or one figure to a .pdf, .svg or .png file
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    choice: ModelChoice,
    #[command(flatten)]
    work: Work,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let Self { positions, seed, .. } = self;
        let model = self.choice.load(&self.model)?;
        let usual = Inspecting::usual(&model);
        let (games, pieces) =
            (self.games.unwrap_or(usual.games), self.pieces.unwrap_or(usual.pieces));
        let settings = Inspecting { positions, games, pieces, seed };
        settings.check().map_err(blame_option)?;
        if let Some(out) = &self.out {
            self.drawing.check(out, report::inspection_figures(&model.player))?;
            report::refuse_results_folder(out, "an inspection")?;
        } else if self.drawing.wants_only_figures() {
            return Err(Error::Input("say with --out where the figures should go".into()));
        }
        let progress = Progress::new(self.work.format.quiet, None);
        let inspection = self.work.carry_out(&progress, |execution| {
            progress.begin("inspecting");
            tools::inspect(&model, Some(&self.model), &settings, execution.options())
        })?;

        let name = self.model.display().to_string();
        if let Some(out) = &self.out {
            let title = Some(model.name()).filter(|name| !name.is_empty()).unwrap_or("the model");
            self.drawing.write(out, |_| {
                Ok(report::inspection_page(&inspection, title, self.drawing.paper()))
            })?;
        }
        if self.work.format.json {
            return output::print_json(&report::inspection_json(&inspection, &name));
        }
        output::print(&format!("{name}: {}\n\n{}", model.player(), as_text(&inspection)))
    }
}

fn as_text(inspection: &Inspection) -> String {
    let importance = output::text_table(report::importance_table(inspection));
    let paragraphs = report::inspection_summary(inspection).join("\n\n");
    let mut text = format!("{paragraphs}\n\n{importance}");
    for patterns in &inspection.patterns {
        for (label, shown) in patterns.ends() {
            text += &format!("\n{}, the {label}:\n{}", patterns.table, boards(shown));
        }
    }
    text
}

/// Little boards side by side, each over what it adds to the score and where it lies.
fn boards(patterns: &[Pattern]) -> String {
    let line = |cell: &dyn Fn(&Pattern) -> String| patterns.iter().map(cell).collect::<Vec<_>>();
    let height = patterns.iter().map(|it| it.sketch.rows.len()).max().unwrap_or(0);
    let rows = (0..height)
        .rev()
        .map(|up| line(&|it| it.sketch.rows.iter().rev().nth(up).cloned().unwrap_or_default()));
    table(rows.chain([line(&|it| rounded(it.effect)), line(&|it| it.sketch.place.clone())]))
}
