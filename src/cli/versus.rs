//! `evomino versus`.

use std::path::PathBuf;

use serde::Serialize;

use super::{
    args::{ModelChoice, Work, blame_option, setting},
    destination::Destination,
    figures::{self, count},
    output::{self, table},
    progress::Progress,
    watch::{need_terminal, short_name, until_stopped, write_replay},
};
use crate::{Matches, Result, Rules, Standings, random::Series, replay::Recording, viewer};

/// Play two models against each other under Block Battle's rules
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino versus block-battle dt-20
  evomino versus block-battle lee --set-opponent player.lookahead=0 --matches 1000
  evomino versus block-battle dt-20 --watch")]
pub(super) struct Args {
    /// A built-in model (see `evomino models`), a model file or a run folder
    model: PathBuf,
    /// Another, or the same
    opponent: PathBuf,
    /// Matches to play
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = Matches::DEFAULT.count)]
    matches: u64,
    /// What the matches' seeds derive from; no run trains on them
    #[arg(long, value_name = "N", value_parser = setting::<u64>, default_value_t = Matches::DEFAULT.seed)]
    seed: u64,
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
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let matches = Matches { count: self.matches, seed: self.seed };
        matches.check().map_err(blame_option)?;
        let rules = Rules::block_battle();
        let model = self.choice.load_under(&self.model, |_| rules)?;
        let opponent =
            ModelChoice::with_overrides(self.set_opponent).load_under(&self.opponent, |_| rules)?;
        let sources = [self.model.clone(), self.opponent.clone()];
        let entrants =
            [(short_name(&sources[0]), model.clone()), (short_name(&sources[1]), opponent.clone())];
        let seed_of = |number| Series::MATCHES.seed(self.seed, number);
        if let Some(path) = &self.html {
            let destination = Destination::check("--html", path, &sources)?;
            return write_replay(&Recording::of_match(&entrants, seed_of(0)), &destination);
        }
        if self.watch {
            need_terminal("versus --watch", "to write a match to a file instead, use --html FILE")?;
            return until_stopped(|control| viewer::versus(&entrants, &seed_of, control));
        }
        let progress = Progress::new(self.work.format.quiet, None);
        let standings = self.work.carry_out(&progress, |execution| {
            progress.begin("matches");
            crate::versus(&model, &opponent, &matches, execution.options())
        })?;

        let names = sources.map(|source| source.display().to_string());
        if self.work.format.json {
            let [model, opponent] = names;
            return output::print_json(&Report {
                model,
                opponent,
                rules,
                seed: self.seed,
                standings,
            });
        }
        let Standings { wins, draws, losses, mean_rounds, mean_points: [ours, theirs], .. } =
            standings;
        let rows = [
            ("Win rate", figures::share(standings.win_rate, standings.win_rate_ci)),
            ("Won, drawn, lost", [wins, draws, losses].map(count).join(", ")),
            ("Rounds per match", format!("{mean_rounds:.1}")),
            ("Points per match", format!("{ours:.1} to {theirs:.1}")),
            ("Rules", rules.to_string()),
        ];
        let rows = table(rows.map(|(label, figure)| vec![format!("  {label}"), figure]));
        let [model, opponent] = names;
        let matches =
            format!("{} match{}", count(self.matches), if self.matches == 1 { "" } else { "es" });
        output::print(&format!(
            "{model} against {opponent}, {matches}, seed {}, with a 95% interval:\n{rows}",
            self.seed
        ))
    }
}
