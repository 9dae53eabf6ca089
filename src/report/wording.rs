//! Numbers and names as a reader wants them.

use std::path::Path;

pub(crate) use crate::replay::grouped;
use crate::{
    experiment::Experiment, formula::NEAR_ZERO, measure::Quantity, store::RunFiles,
    train::GenerationRow,
};

/// Follows the name of a formula whose value is huge for that reason.
pub(crate) const BY_ZERO: &str = " (it divides by 0, so the figure only ranks)";

/// Explains the figures of a generation, if some are huge because a formula divided by 0.
pub(crate) fn zero_divisor(row: &GenerationRow, experiment: &Experiment) -> Option<String> {
    // A thousandth, divided by what stands in for 0.
    let is_huge = |figure: f64| figure.abs() >= 1e-3 / NEAR_ZERO;
    let objective = experiment.stage(row.stage).fitness.objective;
    let in_fitness = objective.quantities().iter().any(Quantity::may_divide_by_zero)
        && [row.best_fitness, row.min_fitness].into_iter().any(is_huge);
    let metric = experiment.champion.metric.quantity();
    let in_validation = metric.is_some_and(|metric| metric.may_divide_by_zero())
        && row.validation_metric.is_some_and(is_huge);
    (in_fitness || in_validation).then(|| {
        format!("The huge figures divide by 0, which is read as {NEAR_ZERO:e}, so they only rank.")
    })
}

/// Says so if a finished run's training ended on another board than the one that judges it.
pub(crate) fn other_board(run: &RunFiles) -> Option<String> {
    let height = run.generations.last()?.other_height(&run.experiment)?;
    let main = run.experiment.game.height;
    run.champion
        .as_ref()
        .map(|_| format!("Training ended on {height} rows, and the champion is judged on {main}."))
}

/// Says what is known of a champion that took no test.
pub(crate) fn untested(run: &RunFiles) -> Option<String> {
    let result = run.validation().filter(|_| run.games.is_empty())?;
    Some(format!(
        "The champion has had no test. Validation gave {} for {}, which flatters it, since it was chosen by that.",
        rounded(result),
        run.experiment.champion.metric.label()
    ))
}

/// Three significant digits: "0.0312", "15,300", "31.4 million".
pub(crate) fn rounded(value: f64) -> String {
    let sign = if value < 0.0 { "−" } else { "" };
    let scientific = format!("{:.2e}", value.abs());
    let size: f64 = scientific.parse().unwrap_or(f64::NAN);
    let power = scientific.split_once('e').and_then(|(_, power)| power.parse::<i32>().ok());
    let digits = |size: f64, power: i32| format!("{size:.*}", (2 - power) as usize);
    let text = match power {
        _ if size == 0.0 => "0".into(),
        Some(power @ -3..3) => digits(size, power),
        Some(3..6) => grouped(size as u64),
        Some(power @ 6..9) => digits(size / 1e6, power - 6) + " million",
        Some(power @ 9..12) => digits(size / 1e9, power - 9) + " billion",
        _ => scientific,
    };
    format!("{sign}{text}")
}

/// "15,300", or "at least 15,300" for a lower bound.
pub(crate) fn figure(value: f64, is_bound: bool) -> String {
    format!("{}{}", if is_bound { "at least " } else { "" }, rounded(value))
}

/// "1 game", "30 games".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// "1,200 to 3,400". An interval that spans six powers of ten says nothing, and is "unknown".
pub(crate) fn span([low, high]: [f64; 2]) -> String {
    if low > 0.0 && high > 1e6 * low {
        return "unknown".into();
    }
    format!("{} to {}", rounded(low), rounded(high))
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// A key in words: "mutation rate" for `evolution.ga.mutation_rate`.
pub(super) fn setting(key: &str) -> String {
    let words = match key {
        "game.width" => "board width (columns)",
        "game.height" => "board height (rows)",
        "game.pieces" => "order of the pieces",
        "player.hidden" => "hidden units",
        "player.lookahead" => "lookahead (pieces)",
        "player.search" => "search depth (pieces)",
        "player.beam" => "beam width",
        "player.skip" => "skip path",
        "fitness.games" => "games per member",
        "fitness.max_pieces" => "cap on a training game (pieces)",
        "evolution.population" => "population size",
        "training.budget" => "training pieces",
        "training.placement_budget" => "placements scored in training",
        "learning.rate" | "evolution.openai_es.rate" => "learning rate",
        // A place in a list says little without the list's name.
        _ if key.rsplit('.').next().is_some_and(|step| step.parse::<usize>().is_ok()) => {
            key.split_once('.').map_or(key, |(_, rest)| rest)
        }
        _ => key.rsplit('.').next().unwrap_or(key),
    };
    words.replace(['_', '.'], " ")
}

/// "5-4-1 network with lookahead".
pub(crate) fn player(experiment: &Experiment) -> String {
    let Experiment { player, game, .. } = experiment;
    let inputs = player.strategy().architecture(game).inputs;
    let scorer = if experiment.method.traits().grows_graphs {
        format!("evolved graph of {}", counted(inputs as u64, "input"))
    } else if !player.graph.is_empty() || player.scorer.is_some() || player.has_shared_units() {
        player.shape()
    } else if player.hidden.is_empty() {
        format!("linear scorer of {}", counted(inputs as u64, "input"))
    } else {
        let hidden: String = player.hidden.iter().map(|units| format!("-{units}")).collect();
        format!("{inputs}{hidden}-1 network")
    };
    let search = if player.search == 0 { "" } else { ", with search" };
    format!("{scorer} {} lookahead{search}", if player.lookahead == 0 { "without" } else { "with" })
}

/// The last part of a folder's path. A page names no more of it, as it may be passed around.
pub(super) fn folder_name(dir: &Path) -> String {
    let whole = dir.canonicalize().unwrap_or_else(|_| dir.into());
    whole.file_name().unwrap_or(whole.as_os_str()).to_string_lossy().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_digits_at_every_size() {
        let values = [0.0, 0.031_23, -7.0, 99.96, 15_349.0, 999_700.0, 3.141e7, 2e9, 5e13];
        let expected =
            "0; 0.0312; −7.00; 100; 15,300; 1.00 million; 31.4 million; 2.00 billion; 5.00e13";
        assert_eq!(values.map(rounded).join("; "), expected);
        assert_eq!([[2e-36, 2e36], [0.0, 12.0]].map(span), ["unknown", "0 to 12.0"]);
    }
}
