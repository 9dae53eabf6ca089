//! `evomino watch`.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{
    args::{Format, ModelChoice, Work, blame_option, setting},
    destination::Destination,
    figures::counted,
    output,
    progress::Progress,
};
use crate::{
    Error, Evaluation, Experiment, Game, JobControl, Model, Result,
    error::Invalid,
    replay::{Fate, Moment, Playback, Recording, Shoot},
    report,
    store::names::EXPERIMENT,
    viewer,
};

/// The length of a GIF that was given none, and the most it may have.
const GIF_PIECES: u64 = 50;
const MOST_GIF_PIECES: u64 = 2_000;
/// The most games that stand side by side.
const MOST_IN_GIF: usize = 6;
const MOST_ON_PAGE: usize = 64;

/// Watch a player in the terminal, or several side by side in a GIF or on a web page
///
/// Given a run folder and a seed from its games.csv, this shows the game of that row. Press ? for
/// the keys.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino watch dt-10
  evomino watch my-run --generation 1
  evomino watch dellacherie --set game.height=10 --seed 7 --last 20
  evomino watch my-run --gif play.gif
  evomino watch my-run --generations 1,3,champion --gif progress.gif
  evomino watch lee neuro dt-10 --set game.height=10 --html replay.html")]
pub(super) struct Args {
    /// A built-in model (see `evomino models`), a model file or a run folder; several for --gif or --html
    #[arg(value_name = "MODEL", required = true, num_args = 1..=MOST_ON_PAGE)]
    models: Vec<PathBuf>,
    /// Show these generations of a run side by side, such as 1,5,champion; for --gif or --html
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Pick::parse, conflicts_with = "generation")]
    generations: Vec<Pick>,
    /// The game's seed
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = 1)]
    seed: u64,
    /// End the game after this many pieces [default: a run's cap on test games, or none; that of eval for --html]
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    max_pieces: Option<u64>,
    /// Start when this many pieces have been placed
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    from: Option<u64>,
    /// Start this many pieces before the game ends
    #[arg(long, value_name = "N", value_parser = setting::<u64>, conflicts_with = "from")]
    last: Option<u64>,
    /// Write a GIF instead; needs no terminal. Without --max-pieces or --last, it shows 50
    /// pieces, in about 20 seconds
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Write a web page instead, which replays the beginning and the end of each model's game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["gif", "from", "last"])]
    html: Option<PathBuf>,
    #[command(flatten)]
    choice: ModelChoice,
    /// Print the game's tally as JSON
    #[arg(long, requires = "gif")]
    json: bool,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
}

/// A player of a run.
#[derive(Clone, Copy)]
enum Pick {
    Leader(u64),
    Champion,
}

impl Pick {
    fn parse(text: &str) -> Result<Self, String> {
        match text.trim().eq_ignore_ascii_case("champion") {
            true => Ok(Self::Champion),
            false => setting(text).map(Self::Leader),
        }
    }
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let most = match (&self.html, &self.gif) {
            (Some(_), _) => MOST_ON_PAGE,
            (None, Some(_)) => MOST_IN_GIF,
            (None, None) => 1,
        };
        if self.models.len() * self.generations.len().max(1) > most {
            return Err(Error::Input(format!(
                "several games need --gif FILE, which shows up to {MOST_IN_GIF}, or --html FILE, \
                 which shows up to {MOST_ON_PAGE}"
            )));
        }
        let entrants = self.entrants()?;
        if let Some(path) = &self.html {
            return self.write_page(&entrants, path);
        }
        let (cap, start) =
            (self.cap()?, self.from.map(Moment::After).or(self.last.map(Moment::BeforeEnd)));
        let begin = |(name, model): &(String, Model)| {
            let mut playback = Playback::new(model, self.seed, cap);
            start.into_iter().for_each(|start| playback.seek(start));
            let is_alone = entrants.len() == 1;
            (if is_alone { display_name(&self.models[0], model) } else { name.clone() }, playback)
        };
        let mut games: Vec<_> = entrants.iter().map(begin).collect();
        if let Some(path) = &self.gif {
            self.film(&mut games, path)?;
        } else {
            need_terminal(
                "watch",
                "to write the game to a file instead, add --html FILE or --gif FILE",
            )?;
            let (name, playback) = &mut games[0];
            until_stopped(|control| viewer::watch(name, playback, control))?;
        }
        self.report(&games)
    }

    /// Each model, under a name that tells it from the others.
    fn entrants(&self) -> Result<Vec<(String, Model)>> {
        let mut entrants = Vec::new();
        for (source, name) in self.models.iter().zip(names(&self.models)) {
            if self.generations.is_empty() {
                entrants.push((name.clone(), self.choice.load(source)?));
            }
            for &pick in &self.generations {
                let (generation, words) = match pick {
                    Pick::Leader(generation) => {
                        (Some(generation), format!("generation {generation}"))
                    }
                    Pick::Champion => (None, "champion".into()),
                };
                let name = if self.models.len() > 1 { format!("{name}, {words}") } else { words };
                entrants.push((name, self.choice.load_at(source, generation)?));
            }
        }
        Ok(entrants)
    }

    fn cap(&self) -> Result<Option<u64>> {
        if self.max_pieces == Some(0) {
            return Err(blame_option(Invalid::new("max_pieces", "must be at least 1")));
        }
        let settings = self.models[0].join(EXPERIMENT);
        if self.max_pieces.is_some() || !settings.exists() {
            return Ok(self.max_pieces);
        }
        Ok(Some(Experiment::from_file(settings)?.champion.max_pieces))
    }

    fn write_page(&self, entrants: &[(String, Model)], path: &Path) -> Result<()> {
        let cap = self.cap()?.or_else(|| crate::cap_of_run(&self.models[0]));
        let shoot = Shoot::whole(self.seed, cap.unwrap_or(Evaluation::DEFAULT.max_pieces));
        let destination = Destination::check_format("html", path, &self.models)?;
        let recording = until_stopped(|control| Recording::of_games(entrants, &shoot, control))?;
        write_replay(&recording, &destination)
    }

    fn film(&self, games: &mut [(String, Playback)], path: &Path) -> Result<()> {
        let to_the_cap = self.max_pieces.map(|cap| cap.saturating_sub(self.from.unwrap_or(0)));
        let pieces = self.last.or(to_the_cap).unwrap_or(GIF_PIECES).min(MOST_GIF_PIECES);
        let destination = Destination::check_format("gif", path, &self.models)?;
        let gif = until_stopped(|control| viewer::film(games, pieces, control))?;
        destination.write(&gif)?;
        if !self.quiet {
            output::note(&format!("Wrote {} ({:.1} MB).", path.display(), gif.len() as f64 / 1e6));
            if games.iter().any(|(_, playback)| playback.fate().is_none()) {
                let shown = counted(pieces, "piece");
                output::note(&format!(
                    "It stops after {shown}; --max-pieces 200 films more, and --last 50 the end."
                ));
            }
        }
        Ok(())
    }

    fn report(&self, games: &[(String, Playback)]) -> Result<()> {
        let as_json = |(_, playback): &(String, Playback)| {
            let game = playback.game();
            serde_json::json!({
                "seed": playback.seed(),
                "lines": game.lines(),
                "score": game.score(),
                "pieces": game.pieces(),
                "ended": playback.fate().and_then(Fate::ending),
            })
        };
        let in_words = |playback: &Playback| {
            let end = playback.fate().unwrap_or(Fate::CutShort(None)).words(playback.game());
            format!("{}; {end}.", tally(playback.game()))
        };
        match (games, self.json) {
            ([only], true) => output::print_json(&as_json(only)),
            (_, true) => output::print_json(&games.iter().map(as_json).collect::<Vec<_>>()),
            ([(_, only)], false) => {
                output::print(&format!("Seed {}: {}", only.seed(), in_words(only)))
            }
            (_, false) => output::print(&output::table(
                games.iter().map(|(name, playback)| vec![format!("{name}:"), in_words(playback)]),
            )),
        }
    }
}

/// Runs are known by what differs, if that tells them all apart. Other models keep their own names.
fn names(sources: &[PathBuf]) -> Vec<String> {
    let of_runs = || {
        let runs = sources.iter().map(|source| Experiment::stored(source).ok());
        let runs = runs.collect::<Option<Vec<_>>>().filter(|runs| runs.len() > 1)?;
        let labels = Experiment::labels(&runs.iter().collect::<Vec<_>>()).ok()?;
        (labels.iter().collect::<HashSet<_>>().len() == labels.len()).then_some(labels)
    };
    of_runs().unwrap_or_else(|| sources.iter().map(|source| short_name(source)).collect())
}

/// Writes the page, and says how each game ended.
pub(super) fn write_replay(recording: &Recording, destination: &Destination) -> Result<()> {
    destination.write(report::replay_page(recording).html()?)?;
    let rows =
        recording.games.iter().map(|game| vec![format!("{}:", game.name), game.outcome.clone()]);
    output::print(&output::table(rows))
}

pub(super) fn tally(game: &Game) -> String {
    let (lines, pieces) = (counted(game.lines(), "line"), counted(game.pieces(), "piece"));
    format!("{lines}, {}, {pieces}", counted(game.score(), "point"))
}

/// The last part of a path, since a page may be passed around.
pub(super) fn short_name(source: &Path) -> String {
    source
        .file_name()
        .unwrap_or(source.as_os_str())
        .to_string_lossy()
        .replace(char::is_control, " ")
}

/// What a screen calls the model that was loaded from `source`.
pub(super) fn display_name(source: &Path, model: &Model) -> String {
    if model.name().is_empty() {
        short_name(source)
    } else {
        model.name().replace(char::is_control, " ")
    }
}

pub(super) fn need_terminal(command: &str, advice: &str) -> Result<()> {
    if viewer::has_terminal() {
        return Ok(());
    }
    Err(Error::Input(format!("`{command}` needs a terminal for its input and output; {advice}")))
}

/// Does something that has no progress bar, and lets a signal stop it through the control.
pub(super) fn until_stopped<T>(job: impl FnOnce(&JobControl) -> Result<T>) -> Result<T> {
    let work = Work::on_one_thread(Format { json: false, quiet: true });
    work.carry_out(&Progress::new(true, None), |execution| job(&execution.control))
}
