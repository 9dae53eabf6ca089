//! The commands, and the exit status that each outcome gives.

use std::ffi::OsString;

use clap::{
    CommandFactory, Parser, Subcommand,
    error::{ContextKind, ContextValue},
};

use super::{
    bench, bot, compare, completions, eval, explain, features, hints, import, inspect, lab, models,
    nes,
    output::{self, BAD_INPUT, FAILED, INTERRUPTED},
    play, plot, presets, reproduce, resume, run, runs, signals, tbp, versus, watch,
};
use crate::{Error, Result, lanes};

/// Evolves Tetris players, and says with honest error bars how good they are.
#[derive(Parser)]
#[command(
    name = "evomino",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  evomino run                        Evolve the default player
  evomino run --set population=50    The same with one setting changed
  evomino runs                       List the runs so far, and how they differ
  evomino run --help                 Options and examples of one command

Exit status: 0 success, 1 the work failed, 2 bad arguments or input, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Lab(lab::Args),
    Resume(resume::Args),
    Reproduce(reproduce::Args),
    Compare(compare::Args),
    Runs(runs::Args),
    Eval(eval::Args),
    Explain(explain::Args),
    Inspect(inspect::Args),
    Watch(watch::Args),
    Play(play::Args),
    Versus(versus::Args),
    Tbp(tbp::Args),
    Bot(bot::Args),
    Nes(nes::Args),
    Plot(plot::Args),
    Presets(presets::Args),
    Models(models::Args),
    Features(features::Args),
    Import(import::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

impl Command {
    fn execute(self) -> Result<()> {
        lanes::check_level()?;
        signals::survive_file_size_limit()?;
        match self {
            Self::Run(args) => args.execute(),
            Self::Lab(args) => args.execute(),
            Self::Resume(args) => args.execute(),
            Self::Reproduce(args) => args.execute(),
            Self::Compare(args) => args.execute(),
            Self::Runs(args) => args.execute(),
            Self::Eval(args) => args.execute(),
            Self::Explain(args) => args.execute(),
            Self::Inspect(args) => args.execute(),
            Self::Watch(args) => args.execute(),
            Self::Play(args) => args.execute(),
            Self::Versus(args) => args.execute(),
            Self::Tbp(args) => args.execute(),
            Self::Bot(args) => args.execute(),
            Self::Nes(args) => args.execute(),
            Self::Plot(args) => args.execute(),
            Self::Presets(args) => args.execute(),
            Self::Models(args) => args.execute(),
            Self::Features(args) => args.execute(),
            Self::Import(args) => args.execute(),
            Self::Bench(args) => args.execute(),
            Self::Completions(args) => args.execute(Cli::command()),
        }
    }
}

/// Runs a command line, program name first, and returns its exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    let outcome = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli.command.execute(),
        Err(mut usage) if usage.use_stderr() => {
            let words: Vec<String> =
                arguments.iter().map(|word| word.to_string_lossy().into()).collect();
            if let Some(tip) = hints::for_usage(&usage, &Cli::command(), &words) {
                usage.remove(ContextKind::SuggestedArg);
                usage.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            let _ = usage.print();
            return BAD_INPUT;
        }
        Err(help) => output::was_read(help.print()).map(drop),
    };
    let Err(error) = outcome else { return 0 };
    let status = match error {
        // The command has said how to go on.
        Error::Interrupted => return INTERRUPTED,
        Error::Input(_) => BAD_INPUT,
        Error::Failed(_) => FAILED,
    };
    output::note(&format!("error: {error}"));
    status
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let start = format!("  evomino {}", command.get_name());
            let examples: Vec<&str> =
                help.lines().filter(|line| line.starts_with(&start)).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                let words = example.split_whitespace().take_while(|&word| word != ">");
                assert!(Cli::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}
