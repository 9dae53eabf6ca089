//! `evomino run`, and the closing summary that `resume` shares.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{
    args::{Work, setting},
    figures::{self, count, counted},
    output::{self, quoted, table},
    progress::Progress,
    watch::need_terminal,
};
use crate::{
    Experiment, Result, RunFiles, api,
    bridge::{Cartridge, Emulator},
    experiment::{Context, REPORT, Run},
    measure::{Spread, Summary},
    viewer,
};

/// Evolve a player
///
/// The same command given again continues the run, or reports that it is finished.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino run
  evomino run --watch
  evomino run linear --seed 2 --out my-run
  evomino run mine.toml --set player.hidden=8 --set evolution.generations=30")]
pub(super) struct Args {
    /// A preset (see `evomino presets`) or an experiment file
    #[arg(value_name = "PRESET or FILE", default_value = "neuro")]
    experiment: PathBuf,
    /// The seed that all of the run's randomness derives from [default: the experiment's]
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    seed: Option<u64>,
    /// The run folder [default: results/runs/NAME-seedN-HASH]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Override a key of the experiment, such as evolution.population=50; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Take fitness from games on this NES Tetris cartridge in FCEUX (see `evomino nes --help`)
    #[arg(long, value_name = "FILE")]
    rom: Option<PathBuf>,
    /// Show the run live in the terminal; results do not depend on it
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    #[command(flatten)]
    work: Work,
}

impl Args {
    pub fn execute(mut self) -> Result<()> {
        self.set.extend(self.seed.map(|seed| format!("seed={seed}")));
        if let Some(rom) = &self.rom {
            let path = Cartridge::open(rom)?.path().to_string_lossy().into_owned();
            self.set.push(format!("rom={}", toml::Value::from(path)));
            Emulator::find(None)?;
        }
        let experiment = Experiment::find(&self.experiment, &self.set)?;
        let dir = self.out.map_or_else(|| experiment.default_folder(), Ok)?;
        finish(&dir, &self.work, self.watch, || Run::open(&experiment, &dir, None))
    }
}

/// Takes a run to its end, and says how it went.
pub(super) fn finish(
    dir: &Path,
    work: &Work,
    watch: bool,
    open: impl FnOnce() -> Result<Run>,
) -> Result<()> {
    if watch {
        need_terminal("--watch", "leave it out, and film the champion with `evomino watch --gif`")?;
    }
    let progress = Progress::new(work.format.quiet || watch, Some(dir));
    let run = |context: Context| api::finish(open()?, context);
    let files = work.carry_out(&progress, |context| {
        if watch { viewer::watch_run(dir, context, run) } else { run(context) }
    })?;
    let test = Summary::of(&files.games);
    if !work.format.json {
        if !work.format.quiet {
            output::note("");
        }
        return output::print(&closing_summary(dir, &files, &test));
    }
    output::print_json(&json!({
        "folder": dir.to_string_lossy(),
        "name": files.experiment.name,
        "seed": files.experiment.seed,
        "generations": files.generations.len(),
        "training_pieces": files.generations.last().map(|row| row.pieces),
        "champion_generation": files.champion_generation,
        "rules": files.experiment.game,
        "test": test,
        "estimate": files.estimate,
    }))
}

fn closing_summary(dir: &Path, files: &RunFiles, test: &Summary) -> String {
    let experiment = &files.experiment;
    let generations = files.generations.len() as u64;
    let ended_early = experiment.evolution.generations != Some(generations);
    let mut text = String::new();
    if ended_early {
        let pieces = files.generations.last().map_or(0, |row| row.pieces);
        let spent = experiment.evolution.max_pieces.is_some_and(|budget| pieces >= budget);
        let reason = if spent { "spent its budget of pieces" } else { "reached its target" };
        text += &format!("The run {reason} in generation {generations}.\n");
    }
    text += &format!(
        "The champion is the leader of generation {} of {generations}.\n\
         In {} of at most {} pieces, with 95% intervals:\n",
        files.champion_generation.unwrap_or(generations),
        counted(test.games, "test game"),
        count(experiment.champion.max_pieces),
    );
    let mut rows =
        figures::of_games(test, &Spread::of(&files.games, &experiment.game), &experiment.game);
    if let Some(estimate) = &files.estimate {
        rows.insert(0, ("Lines, by splitting", figures::of_estimate(estimate)));
        rows.extend(estimate.note.clone().map(|note| ("Note", note)));
    }
    rows.push(("Rules", experiment.game.to_string()));
    text += &table(rows.into_iter().map(|(label, figure)| vec![format!("  {label}"), figure]));

    let dir_word = quoted(dir);
    text += &format!("\nThe files are in {}. Open {} to see them.\n", dir.display(), REPORT);
    text += &format!("\nNext:\n  evomino watch {dir_word}\n");
    text += &if test.cap_hides_result() && experiment.game.is_steady() {
        format!("  evomino eval {dir_word} --splitting    # the cap hides how good it is\n")
    } else {
        format!("  evomino eval {dir_word} --games 400\n")
    };
    if !ended_early {
        text += &format!("  evomino resume {dir_word} --generations {}\n", 2 * generations);
    }
    text + &format!("  evomino reproduce {dir_word}\n")
}
