//! `evomino watch`.

use std::path::{Path, PathBuf};

use super::{
    args::{Format, ModelChoice, Work, blame_option, setting},
    destination::Destination,
    figures::{count, counted},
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
const GIF_PIECES: u64 = 500;
const MOST_GIF_PIECES: u64 = 2_000;

/// Watch a player in the terminal, film it as a GIF, or replay several on a web page
///
/// Given a run folder and a seed from its games.csv, this shows the game of that row. Press ? for
/// the keys.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino watch dt-10
  evomino watch my-run --generation 1
  evomino watch dellacherie --set game.height=10 --seed 7 --last 20
  evomino watch my-run --max-pieces 100 --gif play.gif
  evomino watch lee neuro dt-10 --set game.height=10 --html replay.html")]
pub(super) struct Args {
    /// A built-in model (see `evomino models`), a model file or a run folder; several for --html
    #[arg(value_name = "MODEL", required = true, num_args = 1..=64)]
    models: Vec<PathBuf>,
    /// The game's seed
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = 1)]
    seed: u64,
    /// End the game after this many pieces [default: a run's cap on test games, or none; 100000 for --html]
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    max_pieces: Option<u64>,
    /// Start when this many pieces have been placed
    #[arg(long, value_name = "N", value_parser = setting::<u64>)]
    from: Option<u64>,
    /// Start this many pieces before the game ends
    #[arg(long, value_name = "N", value_parser = setting::<u64>, conflicts_with = "from")]
    last: Option<u64>,
    /// Write a GIF instead; needs no terminal. Without --max-pieces or --last, it shows at most
    /// 500 pieces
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

impl Args {
    pub fn execute(self) -> Result<()> {
        let source = match (&self.html, &self.models[..]) {
            (Some(path), _) => return self.write_page(path),
            (None, [source]) => source,
            _ => return Err(Error::Input("several models need --html FILE".into())),
        };
        let model = self.choice.load(source)?;
        let (name, cap) = (display_name(source, &model), self.cap()?);
        let mut playback = Playback::new(&model, self.seed, cap);
        if let Some(start) = self.from.map(Moment::After).or(self.last.map(Moment::BeforeEnd)) {
            playback.seek(start);
        }
        if let Some(path) = &self.gif {
            self.film(&name, &mut playback, path)?;
        } else {
            need_terminal(
                "watch",
                "to write the game to a file instead, add --html FILE or --gif FILE",
            )?;
            until_stopped(|control| viewer::watch(&name, &mut playback, control))?;
        }
        self.report(&playback)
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

    fn write_page(&self, path: &Path) -> Result<()> {
        let load = |source: &PathBuf| Ok((short_name(source), self.choice.load(source)?));
        let entrants = self.models.iter().map(load).collect::<Result<Vec<_>>>()?;
        let shoot = Shoot::whole(self.seed, self.cap()?.unwrap_or(Evaluation::DEFAULT.max_pieces));
        let destination = Destination::check("--html", path, &self.models)?;
        let recording = until_stopped(|control| Recording::of_games(&entrants, &shoot, control))?;
        write_replay(&recording, &destination)
    }

    fn film(&self, name: &str, playback: &mut Playback, path: &Path) -> Result<()> {
        let to_the_cap = self.max_pieces.map(|cap| cap.saturating_sub(self.from.unwrap_or(0)));
        let pieces = self.last.or(to_the_cap).unwrap_or(GIF_PIECES).min(MOST_GIF_PIECES);
        let destination = Destination::check("--gif", path, &self.models)?;
        let gif = until_stopped(|control| viewer::film(name, playback, pieces, control))?;
        destination.write(&gif)?;
        if !self.quiet {
            output::note(&format!("Wrote {} ({:.1} MB).", path.display(), gif.len() as f64 / 1e6));
            if playback.fate().is_none() {
                let shown = counted(pieces, "piece");
                output::note(&format!("It stops after {shown}; --last 100 films the game's end."));
            }
        }
        Ok(())
    }

    fn report(&self, playback: &Playback) -> Result<()> {
        let (game, fate) = (playback.game(), playback.fate());
        if self.json {
            return output::print_json(&serde_json::json!({
                "seed": playback.seed(),
                "lines": game.lines(),
                "score": game.score(),
                "pieces": game.pieces(),
                "ended": fate.and_then(Fate::ending),
            }));
        }
        let end = fate.unwrap_or(Fate::CutShort(None)).words(game);
        output::print(&format!("Seed {}: {}; {end}.", playback.seed(), tally(game)))
    }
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
    format!("{lines}, score {}, {pieces}", count(game.score()))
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
