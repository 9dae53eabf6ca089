//! What to write instead, where a setting was given as if it were an option.

use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::{
    Experiment, Model,
    settings::{Keys, canonical},
};

/// A tip for a command line that clap refused, if a setting is what was meant.
pub(super) fn for_usage(
    usage: &clap::Error,
    cli: &clap::Command,
    words: &[String],
) -> Option<String> {
    let command = cli.find_subcommand(words.get(1)?)?;
    let (ErrorKind::UnknownArgument, ContextValue::String(stray)) =
        (usage.kind(), usage.get(ContextKind::InvalidArg)?)
    else {
        return None;
    };
    if command.get_name() == "resume" && stray == "--set" {
        return Some(as_option(command, words).unwrap_or_else(|| {
            "a run keeps its settings; `evomino run DIR --set ...` begins a changed one".into()
        }));
    }
    command.get_arguments().find(|argument| argument.get_long() == Some("set"))?;
    let place =
        words.iter().rposition(|word| word == stray || word.starts_with(&format!("{stray}=")))?;
    let Some(flag) = words[place].strip_prefix("--") else {
        return match &words[..place] {
            _ if stray.contains('=') => Some(tip(stray)),
            [.., option, key] if option == "--set" && !key.contains('=') => {
                Some(tip(&format!("{key}={stray}")))
            }
            _ => None,
        };
    };
    let next = words.get(place + 1).filter(|word| !word.starts_with("--"));
    let (name, value) =
        flag.split_once('=').unwrap_or((flag, next.map_or("VALUE", String::as_str)));
    let keys: &Keys = match command.get_name() {
        "run" | "compare" => Experiment::keys(),
        _ => Model::keys(),
    };
    // Clap's own guess, at an option, is better than a guess at a key.
    let exact = keys.ending_in(&canonical(name));
    let may_guess = exact.is_empty() && usage.get(ContextKind::SuggestedArg).is_none();
    let mut meant = if may_guess { keys.resembling(name) } else { exact };
    // Where each optimizer has its own, the short key finds the one that is in use.
    let is_of_method = |key: &str| {
        matches!(key.split('.').collect::<Vec<_>>()[..], ["learning", ..] | ["evolution", _, _, ..])
    };
    if meant.len() > 1 && meant.iter().filter(|key| !is_of_method(key)).count() <= 1 {
        meant = meant[0].rsplit('.').take(1).collect();
    }
    let choices: Vec<String> = meant.iter().map(|key| format!("{key}={value}")).collect();
    (!choices.is_empty()).then(|| tip(&choices.join(", or --set ")))
}

/// The tip for a `--set` whose setting the command has an option for.
fn as_option(command: &clap::Command, words: &[String]) -> Option<String> {
    words.iter().find_map(|word| {
        let (key, value) = word.strip_prefix("--set=").unwrap_or(word).split_once('=')?;
        let name = canonical(key.rsplit('.').next()?);
        let is_setting = !Experiment::keys().ending_in(&format!("training.{name}")).is_empty();
        let option =
            command.get_arguments().find(|it| is_setting && it.get_id() == name.as_str())?;
        let value = value.replace(char::is_control, " ");
        Some(format!("to go on for longer, write --{} {value}", option.get_long()?))
    })
}

fn tip(assignment: &str) -> String {
    format!("to change a setting, write --set {}", assignment.replace(char::is_control, " "))
}
