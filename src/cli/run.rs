//! `evomino run`, and the closing summary that `resume` shares.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{
    args::{Plots, Work, setting},
    figures::{self, counted},
    output::{self, quoted, table},
    progress::Progress,
    watch::need_terminal,
};
use crate::{
    Error, Event, Experiment, Measurement, Options, Result, RunFiles, Study,
    api::tools::{Cartridge, Emulator},
    experiment::UseSplitting,
    game::Match,
    measure::Summary,
    measure::stats::share_interval,
    report::wording,
    train::{ChampionSource, Stop},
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
  evomino run --set population=50 --set mutation_rate=0.2
  evomino run linear --seed 2 --out my-run
  evomino run mine.toml --set player.hidden=8 --set training.generations=30")]
pub(super) struct Args {
    /// A preset (see `evomino presets`) or an experiment file
    #[arg(value_name = "PRESET or FILE", default_value = "neuro")]
    experiment: PathBuf,
    /// The seed that all of the run's randomness derives from [default: the experiment's]
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    seed: Option<u64>,
    /// The run folder [default: results/runs/NAME-seedN-CHANGES-HASH]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change a setting, such as evolution.population=50. The end of a key is enough if it fits
    /// only one, as in population=50; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Take fitness from games on this NES Tetris cartridge in FCEUX (see `evomino nes --help`)
    #[arg(long, value_name = "FILE")]
    rom: Option<PathBuf>,
    /// Show the run live in the terminal; results do not depend on it
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    #[command(flatten)]
    plots: Plots,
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
        if Study::is_in(&self.experiment)
            && Experiment::preset(&self.experiment.to_string_lossy()).is_err()
        {
            let dir = quoted(&self.experiment);
            return Err(Error::Input(format!(
                "{dir} holds a study; run it again with `evomino compare`, or continue it with \
                 `evomino resume`"
            )));
        }
        let experiment = Experiment::load_with(&self.experiment, &self.set)?;
        let dir = self.out.map_or_else(|| experiment.default_folder(), Ok)?;
        finish(&dir, &self.work, self.watch, |options| {
            crate::run(&experiment, &dir, options.plots(self.plots.wanted))
        })
    }
}

/// Takes a run to its end, and says how it went.
pub(super) fn finish(
    dir: &Path,
    work: &Work,
    watch: bool,
    job: impl FnOnce(Options) -> Result<RunFiles>,
) -> Result<()> {
    if watch {
        need_terminal("--watch", "leave it out, and film the champion with `evomino watch --gif`")?;
    }
    let progress = Progress::new(work.format.quiet || watch, Some(dir));
    let files = work.carry_out(&progress, |execution| {
        let show = &|event: Event| progress.show(event);
        let run = |listener: &dyn Fn(Event)| job(execution.options().on_event(listener));
        if watch { viewer::watch_run(dir, &execution.control, show, run) } else { run(show) }
    })?;
    let test = files.test();
    if !work.format.json {
        if !work.format.quiet {
            output::note("");
        }
        return output::print(&match &test {
            Some(test) => closing_summary(dir, &files, test),
            None => format!(
                "{}\n{}",
                wording::untested(&files).unwrap_or_default(),
                output::whereabouts(dir)
            ),
        });
    }
    output::print_json(&json!({
        "folder": dir.to_string_lossy(),
        "name": files.experiment.name,
        "seed": files.experiment.seed,
        "generations": files.generations.len(),
        "training_pieces": files.generations.last().map(|row| row.pieces),
        "champion_generation": files.champion_generation,
        "rules": files.experiment.game,
        "validation": files.validation(),
        "test": test,
        "estimate": files.estimate,
        "wins": files.wins,
    }))
}

fn closing_summary(dir: &Path, files: &RunFiles, test: &Measurement) -> String {
    let experiment = &files.experiment;
    let generations = files.generations.len() as u64;
    let early_end = match files.stopped_by {
        Some(Stop::Target) => Some("reached its target"),
        Some(Stop::Budget) => Some("spent its budget of pieces"),
        Some(Stop::PlacementBudget) => Some("spent its budget of placements"),
        Some(Stop::Generations) | None => None,
    };
    let mut text = String::new();
    text.extend(early_end.map(|reason| format!("The run {reason} in generation {generations}.\n")));
    let settings = &experiment.champion;
    let source = files.champion_source;
    let champion = source.in_words(files.champion_generation.unwrap_or(generations));
    text += &match source {
        ChampionSource::Leader => format!("The champion is {champion} of {generations}.\n"),
        _ => format!("The champion is {champion} after generation {generations}.\n"),
    };
    text += &match files.playoff() {
        Some((finalists, _)) if settings.splitting == UseSplitting::Always => format!(
            "The {finalists} players that did best in validation were measured again, and it won that playoff.\n"
        ),
        Some((finalists, games)) => format!(
            "The {finalists} players that did best in validation each played {} more, and it won that playoff.\n",
            counted(games, "game")
        ),
        None if source == ChampionSource::Front => {
            format!("No other member did better in {}.\n", settings.metric.label())
        }
        None => "No other player did better in validation.\n".into(),
    };
    text.extend(wording::other_board(files).map(|sentence| sentence + "\n"));
    text += &format!(
        "\nIt then played {} on new pieces, each stopped at {} if still alive.\n\
         The ranges are 95% intervals.\n",
        counted(test.summary.games, "test game"),
        counted(settings.max_pieces, "piece"),
    );
    let mut rows = figures::of_test(test, experiment);
    if let Some(estimate) = &files.estimate {
        let lines = ("Lines, by splitting", figures::of_estimate(estimate));
        rows.splice(0..0, [lines].into_iter().chain(figures::of_parts(estimate)));
        rows.extend(estimate.note.clone().map(|note| ("Note", note)));
    }
    if let Some(wins) = files.wins {
        // Only the share is kept, so the two matches of a seed count as one.
        let per_seed = if Match::is_in_turns(&experiment.game) { 2 } else { 1 };
        let games = test.summary.games.div_ceil(per_seed);
        let won = figures::share(wins, share_interval((wins * games as f64).round() as u64, games));
        rows.insert(0, ("Matches won", format!("{won}, against {}", settings.opponent)));
    }
    rows.push(("Rules", experiment.test_rules()));
    text += &table(rows.into_iter().map(|(label, figure)| vec![format!("  {label}"), figure]));

    let dir_word = quoted(dir);
    text += &output::whereabouts(dir);
    text += &format!("\nNext:\n  evomino watch {dir_word}\n  evomino inspect {dir_word}\n");
    if experiment.has_front() {
        text += &format!(
            "  evomino watch {}    # a member of the Pareto front\n",
            quoted(&dir.join("front-1"))
        );
    }
    let closer_look = match (
        Summary::cap_hides_result(test.games()) && settings.metric.is_survival(),
        experiment.game.is_steady(),
    ) {
        (true, true) => "--splitting    # the cap hides how good it is",
        (true, false) => "--max-pieces 1e6    # the cap hides how good it is",
        (false, _) => "--games 400",
    };
    text += &format!("  evomino eval {dir_word} {closer_look}\n");
    let further = match (files.stopped_by, experiment.training.target) {
        (Some(Stop::Target), Some(target)) => format!("--target {}", target + target.abs()),
        (Some(Stop::Budget), _) => format!("--budget {}", 2 * files.training_pieces()),
        (Some(Stop::PlacementBudget), _) => {
            format!("--placement-budget {}", 2 * files.training_placements().unwrap_or(0))
        }
        _ => format!("--generations {}", 2 * generations),
    };
    text += &format!("  evomino resume {dir_word} {further}\n");
    text + &format!("  evomino reproduce {dir_word}\n")
}
