//! `evomino versus`.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::builder::ArgPredicate;
use serde::Serialize;

use super::{
    args::{ModelChoice, Work, blame_option, setting},
    destination::Destination,
    figures::{self, count},
    output::{self, note, table},
    progress::Progress,
    watch::{need_terminal, short_name, until_stopped, write_replay},
};
use crate::{
    Error, Matches, Model, Result, Rules, Standings,
    api::tools::tbp::{self, Conduct, Program},
    error::Invalid,
    game::Match,
    replay::Recording,
    viewer,
};

/// An hour.
const MAX_MILLISECONDS: u64 = 3_600_000;

/// Play a model against another, or against another program's bot
///
/// The rules are the first model's if they have attack, or else the opponent's if those have. Two
/// classic models play Block Battle.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino versus block-battle dt-20
  evomino versus block-battle lee --set-opponent player.lookahead=0 --matches 1000
  evomino versus block-battle dt-20 --watch
  evomino versus neural-modern --bot ./cold-clear-2 --think-ms 50")]
pub(super) struct Args {
    /// A built-in model (see `evomino models`), a model file or a run folder
    model: PathBuf,
    /// Another, or the same
    #[arg(required_unless_present = "bot")]
    opponent: Option<PathBuf>,
    /// Matches to play; 10 with --bot
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = Matches::DEFAULT.count)]
    #[arg(default_value_if("bot", ArgPredicate::IsPresent, "10"))]
    matches: u64,
    /// What the matches' seeds derive from; no run trains on them
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = Matches::DEFAULT.seed)]
    seed: u64,
    /// Call a match a draw once each side has placed so many pieces
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = Matches::DEFAULT.max_pieces)]
    max_pieces: u64,
    /// Show the matches in the terminal instead
    #[arg(long, conflicts_with_all = ["matches", "json"])]
    watch: bool,
    /// Write a web page that replays the first match instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["matches", "json", "watch"])]
    html: Option<PathBuf>,
    #[command(flatten)]
    choice: ModelChoice,
    /// Override a key of the opponent; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set_opponent: Vec<String>,
    /// Run this program as the opponent, by the Tetris Bot Protocol; quotes work as in a shell, but
    /// none is used
    #[arg(long, value_name = "COMMAND")]
    #[arg(conflicts_with_all = ["opponent", "set_opponent", "watch", "html", "threads", "dask"])]
    bot: Option<String>,
    /// The milliseconds that the bot may think about each move
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = 100, conflicts_with = "opponent")]
    think_ms: u64,
    /// The milliseconds after which a bot that has not answered forfeits
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = 5000, conflicts_with = "opponent")]
    timeout_ms: u64,
    /// Hide waiting garbage from the model, as the protocol hides it from the bot
    #[arg(long, conflicts_with = "opponent")]
    hide_garbage: bool,
    #[command(flatten)]
    work: Work,
}

#[derive(Serialize)]
struct Report {
    model: String,
    opponent: String,
    rules: Rules,
    seed: u64,
    #[serde(flatten)]
    standings: Standings,
    #[serde(skip_serializing_if = "Option::is_none")]
    bot: Option<Conduct>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hide_garbage: bool,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let matches = Matches { count: self.matches, seed: self.seed, max_pieces: self.max_pieces };
        matches.check().map_err(blame_option)?;
        match &self.opponent {
            Some(opponent) => self.against_model(opponent, &matches),
            None => self.against_bot(self.bot.as_deref().unwrap_or_default(), &matches),
        }
    }

    fn against_model(&self, opponent: &Path, matches: &Matches) -> Result<()> {
        let sources = [self.model.clone(), opponent.into()];
        let [model, opponent] = self.load_both(&sources)?;
        let rules = model.game;
        let entrants =
            [(short_name(&sources[0]), model.clone()), (short_name(&sources[1]), opponent.clone())];
        let fixture_of = |number| matches.fixture(&rules, number);
        if let Some(path) = &self.html {
            let destination = Destination::check_format("html", path, &sources)?;
            return write_replay(&Recording::of_match(&entrants, fixture_of(0)), &destination);
        }
        if self.watch {
            need_terminal("versus --watch", "to write a match to a file instead, use --html FILE")?;
            return until_stopped(|control| viewer::versus(&entrants, &fixture_of, control));
        }
        let progress = Progress::new(self.work.format.quiet, None);
        let standings = self.work.carry_out(&progress, |execution| {
            progress.begin("matches");
            crate::versus(&model, &opponent, matches, execution.options())
        })?;
        let [model, opponent] = sources.map(|source| source.display().to_string());
        self.print(&Report {
            model,
            opponent,
            rules,
            seed: self.seed,
            standings,
            bot: None,
            hide_garbage: false,
        })
    }

    /// Both models under the rules that they meet under.
    fn load_both(&self, sources: &[PathBuf; 2]) -> Result<[Model; 2]> {
        let choices = [&self.choice, &ModelChoice::with_overrides(self.set_opponent.clone())];
        let own = [choices[0].own_rules(&sources[0])?, choices[1].own_rules(&sources[1])?];
        let rules = Matches::rules(own.each_ref());
        let load = |side: usize| {
            let start = |stored: &Model| match Match::is_in_turns(&own[side]) {
                // An override may be what makes room for the lookahead.
                true if Match::rules(&own[side]) == rules => stored.game,
                _ => rules,
            };
            let fixed = |set: Rules| if Match::rules(&set) == rules { set } else { rules };
            choices[side].load_adapted(&sources[side], start, fixed)?.with_rules(rules)
        };
        let models = [load(0)?, load(1)?];
        if Match::is_in_turns(&rules)
            && let Some(guest) = own.iter().position(|own| Match::rules(own) != rules)
        {
            let [guest, host] = [guest, 1 - guest].map(|side| sources[side].display());
            note(&format!("note: {guest} has other rules, and plays under those of {host}"));
        }
        Ok(models)
    }

    fn against_bot(&self, command: &str, matches: &Matches) -> Result<()> {
        let program = self.program(command)?;
        let model = self.choice.load_adapted(&self.model, tbp::rules_for, tbp::fixed_rules)?;
        let (name, rules) = (self.model.display().to_string(), Matches::hosted_rules(&model));
        if !model.game.hold {
            note(&format!("note: {name} never uses the hold, but the bot may"));
        }
        let progress = Progress::new(self.work.format.quiet, None);
        let (standings, conduct) = self.work.carry_out(&progress, |execution| {
            progress.begin("matches");
            let warn = |warning: &str| progress.warn(warning);
            matches.host(&model, &program, self.hide_garbage, &execution.control, warn)
        })?;
        let (opponent, bot) = (command.into(), Some(conduct));
        self.print(&Report {
            model: name,
            opponent,
            rules,
            seed: self.seed,
            standings,
            bot,
            hide_garbage: self.hide_garbage,
        })
    }

    fn program(&self, command: &str) -> Result<Program> {
        let fault = |problem: String| Error::Input(format!("--bot: {problem}"));
        let words = shell_words::split(command).map_err(|cause| fault(cause.to_string()))?;
        let (path, arguments) =
            words.split_first().ok_or_else(|| fault("the command is empty".into()))?;
        let time = |key, milliseconds, least| {
            Invalid::unless_in(key, milliseconds, least..=MAX_MILLISECONDS)
                .map_err(blame_option)?;
            Ok::<_, Error>(Duration::from_millis(milliseconds))
        };
        Ok(Program {
            path: path.clone(),
            arguments: arguments.into(),
            thinking: time("think_ms", self.think_ms, 0)?,
            timeout: time("timeout_ms", self.timeout_ms, 1)?,
        })
    }

    fn print(&self, report: &Report) -> Result<()> {
        if self.work.format.json {
            return output::print_json(report);
        }
        let Report { model, opponent, rules, seed, standings, bot, hide_garbage } = report;
        let Standings { matches, wins, draws, losses, capped, mean_rounds, .. } = *standings;
        let each =
            |[ours, theirs]: [f64; 2], digits| format!("{ours:.digits$} to {theirs:.digits$}");
        let mut rows = vec![
            ("Win rate", figures::share(standings.win_rate, standings.win_rate_ci)),
            ("Won, drawn, lost", [wins, draws, losses].map(count).join(", ")),
        ];
        if capped > 0 {
            let cap = count(self.max_pieces);
            rows.push(("Drawn at the cap", format!("{}, after {cap} pieces each", count(capped))));
        }
        rows.extend([
            ("Rounds per match", format!("{mean_rounds:.1}")),
            ("Points per match", each(standings.mean_points, 1)),
            ("Attack per piece", each(standings.attack_per_piece, 3)),
        ]);
        if let Some(bot) = bot {
            let [illegal, spins] = [bot.illegal_suggestions, bot.wrong_spins].map(count);
            rows.extend([
                ("Bot", format!("{}, with {} ms a move", bot.name, count(self.think_ms))),
                ("Its moves played", count(bot.moves_played)),
                ("Illegal suggestions", format!("{illegal}, of which {spins} only in their spin")),
                ("Resigned, forfeited", [bot.resignations, bot.forfeits].map(count).join(", ")),
            ]);
        }
        if *hide_garbage {
            rows.push(("Waiting garbage", "hidden from both sides".into()));
        }
        rows.push(("Rules", rules.to_string()));
        let rows =
            table(rows.into_iter().map(|(label, figure)| vec![format!("  {label}"), figure]));
        let matches = format!("{} match{}", count(matches), if matches == 1 { "" } else { "es" });
        output::print(&format!(
            "{model} against {opponent}, {matches}, seed {seed}, with a 95% interval:\n{rows}"
        ))
    }
}
