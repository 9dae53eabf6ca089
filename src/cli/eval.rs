//! `evomino eval`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{
    args::{ModelChoice, Work, blame_option, setting},
    destination::Destination,
    eval_study,
    figures::{self, count, counted},
    output::{self, table},
    progress::Progress,
};
use crate::{
    Danger, Estimate, Evaluation, GameRecord, Measurement, Model, Options, PlayerSettings, Result,
    Rules, Splitting, Study, Table, cap_of_run, measure::Summary,
};

/// Measure players, by playing games or by splitting
///
/// Several models meet the same seeds, each under its own rules, and are shown side by side.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino eval my-run
  evomino eval dellacherie dt-10 --set game.height=10 --games 400 --csv games.csv
  evomino eval my-study --set game.height=12
  evomino eval dt-20 --splitting --precision 0.2")]
pub(super) struct Args {
    /// A built-in model (see `evomino models`), a model file or a run folder. A study's folder
    /// stands for all its champions, which are summed up by arm
    #[arg(value_name = "MODEL", required = true)]
    models: Vec<PathBuf>,
    /// Games to play
    #[arg(long, value_name = "N", value_parser = setting::<u64>, conflicts_with = "splitting",
        default_value_t = Evaluation::DEFAULT.games)]
    games: u64,
    /// What the games' seeds derive from; no run trains, validates or tests on them
    #[arg(long, value_name = "N", value_parser = setting::<u64>,
        default_value_t = Evaluation::DEFAULT.seed)]
    seed: u64,
    /// The cap on each game [default: 100000, or that of a run for points]; with --splitting, begin no further repeats after this
    /// many pieces, though a pilot run and 16 repeats are always played [default: 1e10]
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    max_pieces: Option<u64>,
    /// Write a row per game to this file
    #[arg(long, value_name = "FILE", conflicts_with = "splitting")]
    csv: Option<PathBuf>,
    /// Estimate lines per game by multilevel splitting, for players that almost never die
    #[arg(long)]
    splitting: bool,
    /// What splitting climbs: aggregate_height (the default), max_height, filled_cells, clutter, or
    /// value, which is the risk that a network has learned
    #[arg(long, value_name = "NAME", value_parser = setting::<Danger>, requires = "splitting")]
    danger: Option<Danger>,
    /// The network whose value is the danger, for a player that has none [default: the player]
    #[arg(long, value_name = "MODEL", requires = "splitting")]
    guide: Option<PathBuf>,
    /// Stop once the 95% interval is within this share of the estimate [default: 0.1]
    #[arg(long, value_name = "SHARE", value_parser = setting::<f64>, requires = "splitting")]
    precision: Option<f64>,
    #[command(flatten)]
    choice: ModelChoice,
    #[command(flatten)]
    work: Work,
}

/// One model's result, with the conditions it holds under.
#[derive(Serialize)]
struct Measured<'a, T> {
    model: String,
    rules: Rules,
    player: &'a PlayerSettings,
    seed: u64,
    max_pieces: u64,
    #[serde(flatten)]
    result: T,
}

#[derive(Serialize)]
struct CsvRow<'a> {
    model: &'a str,
    #[serde(flatten)]
    game: &'a GameRecord,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        if let Some(dir) = self.models.iter().find(|source| Study::is_in(source)) {
            return self.play_study(dir);
        }
        let models = self.models.iter().map(|source| self.choice.load(source));
        let models = models.collect::<Result<Vec<_>>>()?;
        if self.splitting { self.estimate(&models) } else { self.play(&models) }
    }

    fn play_study(&self, dir: &Path) -> Result<()> {
        if self.models.len() > 1 || self.splitting || self.choice.generation.is_some() {
            return Err(crate::Error::Input(format!(
                "{} is a study, whose champions are measured by games and by themselves; leave out \
                 other models, --generation and --splitting",
                dir.display()
            )));
        }
        let evaluation = self.evaluation(self.task_cap())?;
        eval_study::execute(dir, &self.choice.set, &evaluation, self.csv()?, &self.work)
    }

    /// Models that stand side by side must play the same games, so there is one cap for all.
    fn task_cap(&self) -> Option<u64> {
        let caps_of_runs = self.models.iter().filter_map(|source| cap_of_run(source));
        self.max_pieces.or_else(|| caps_of_runs.max())
    }

    fn evaluation(&self, task_cap: Option<u64>) -> Result<Evaluation> {
        let max_pieces = task_cap.unwrap_or(Evaluation::DEFAULT.max_pieces);
        let evaluation = Evaluation { games: self.games, seed: self.seed, max_pieces };
        evaluation.check().map_err(blame_option)?;
        Ok(evaluation)
    }

    fn csv(&self) -> Result<Option<Destination<'_>>> {
        let check = |path| Destination::check_format("csv", path, &self.models);
        self.csv.as_deref().map(check).transpose()
    }

    fn play(&self, models: &[Model]) -> Result<()> {
        let task_cap = self.task_cap();
        let (evaluation, csv) = (self.evaluation(task_cap)?, self.csv()?);
        let max_pieces = evaluation.max_pieces;

        let results = self.measure(models, max_pieces, |model, options| {
            crate::evaluate(model, &evaluation, options)
        })?;
        let written = csv.map(|csv| csv.write(games_csv(&results)?));

        let (games, cap) = (counted(self.games, "game"), count(max_pieces));
        let whose = if task_cap == self.max_pieces { "" } else { " (the run's cap)" };
        let heading = format!("{games} of at most {cap} pieces{whose}");
        self.print(&heading, &results, figures::of_games)?;
        for Measured { model, result, rules, .. } in &results {
            if Summary::cap_hides_result(result.games()) && task_cap.is_none() {
                let splitting = if rules.is_steady() { "use --splitting, or " } else { "" };
                output::note(&format!(
                    "warning: {} of {games} of {model} reached the cap, which hides how good it is; \
                     {splitting}raise --max-pieces",
                    count(Summary::capped(result.games())),
                ));
            }
        }
        written.unwrap_or(Ok(()))
    }

    fn estimate(&self, models: &[Model]) -> Result<()> {
        let default = Splitting::default();
        let splitting = Splitting {
            danger: self.danger.unwrap_or(if self.guide.is_some() {
                Danger::Value
            } else {
                default.danger
            }),
            precision: self.precision.unwrap_or(default.precision),
            max_pieces: self.max_pieces.unwrap_or(default.max_pieces),
        };
        splitting.check().map_err(blame_option)?;
        if self.guide.is_some() && splitting.danger != Danger::Value {
            return Err(crate::Error::Input("--guide: only --danger value has one".into()));
        }
        let guide = self.guide.as_ref().map(Model::load).transpose()?;
        if self.max_pieces.is_some() {
            output::note(&format!(
                "note: whatever --max-pieces says, an estimate takes at least {}. For a strong \
                 player that is tens of millions of pieces; a larger --precision makes it fewer.",
                Splitting::least_work()
            ));
        }
        let results = self.measure(models, splitting.max_pieces, |model, options| {
            crate::estimate_guided(
                model,
                guide.as_ref().unwrap_or(model),
                &splitting,
                self.seed,
                options,
            )
        })?;
        self.print("Estimated by splitting", &results, |estimate: &Estimate, _| {
            let mut rows = vec![("Lines per game", figures::of_estimate(estimate))];
            rows.extend(figures::of_parts(estimate));
            rows.push(("Pieces simulated", count(estimate.pieces)));
            rows
        })?;
        for Measured { model, result, .. } in &results {
            result.note.iter().for_each(|note| output::note(&format!("note: {model}: {note}")));
            if result.pieces > splitting.max_pieces {
                let (played, limit) = (count(result.pieces), count(splitting.max_pieces));
                output::note(&format!(
                    "note: {model}: took {played} pieces, past the {limit} asked"
                ));
            }
        }
        Ok(())
    }

    fn measure<'a, T>(
        &self,
        models: &'a [Model],
        max_pieces: u64,
        measure: impl Fn(&Model, Options) -> Result<T>,
    ) -> Result<Vec<Measured<'a, T>>> {
        let progress = Progress::new(self.work.format.quiet, None);
        self.work.carry_out(&progress, |execution| {
            let one = |(source, model): (&PathBuf, &'a Model)| {
                let name = source.display().to_string();
                progress.begin(name.clone());
                let result = measure(model, execution.options())?;
                let (rules, player) = (*model.rules(), model.player());
                Ok(Measured { model: name, rules, player, seed: self.seed, max_pieces, result })
            };
            self.models.iter().zip(models).map(one).collect()
        })
    }

    /// A column per model, and then each one's rules.
    fn print<T: Serialize>(
        &self,
        heading: &str,
        results: &[Measured<T>],
        figures: impl Fn(&T, &Rules) -> Vec<(&'static str, String)>,
    ) -> Result<()> {
        match (self.work.format.json, results) {
            (true, [only]) => return output::print_json(only),
            (true, _) => return output::print_json(&results),
            (false, _) => {}
        }
        let mut rows = vec![vec![String::new()]];
        let mut rules = Vec::new();
        for measured in results {
            rows[0].push(measured.model.clone());
            for (label, figure) in figures(&measured.result, &measured.rules) {
                // Models under different rules may have different rows, and points of different kinds.
                let scoring = measured.rules.scoring;
                let is_mixed = results.iter().any(|other| other.rules.scoring != scoring);
                let label = match is_mixed && label.to_lowercase().contains("points") {
                    true => format!("{label}, {}", scoring.label()),
                    false => label.into(),
                };
                let index = rows.iter().position(|row| row[0] == label).unwrap_or_else(|| {
                    rows.push(vec![label.clone()]);
                    rows.len() - 1
                });
                rows[index].resize(rules.len() + 1, String::new());
                rows[index].push(figure);
            }
            let scoring = measured.rules.scoring.label();
            let words = format!("{}, {scoring} scoring; {}", measured.rules, measured.player);
            rules.push(vec![format!("{}:", measured.model), words]);
        }
        let (seed, figures, rules) = (self.seed, table(rows), table(rules));
        output::print(&format!("{heading}, seed {seed}, with 95% intervals:\n\n{figures}\n{rules}"))
    }
}

fn games_csv(results: &[Measured<Measurement>]) -> Result<Vec<u8>> {
    let rows = results.iter().flat_map(|Measured { model, result, .. }| {
        result.games().iter().map(move |game| CsvRow { model, game })
    });
    Table::of(rows)?.to_csv()
}
