//! Measurements in words, each with its uncertainty.

use crate::measure::{Estimate, Summary};
pub(super) use crate::report::wording::{counted, grouped as count};

/// At least three significant digits of a figure above 1, with its thousands grouped.
pub(super) fn number(value: f64) -> String {
    match value.abs() {
        size if size < 10.0 => format!("{value:.2}"),
        size if size < 1000.0 => format!("{value:.1}"),
        size if size < 1e15 && value > 0.0 => count(value.round() as u64),
        _ => format!("{value:.2e}"),
    }
}

fn with_interval(value: f64, [low, high]: [f64; 2]) -> String {
    format!("{} ({} to {})", number(value), number(low), number(high))
}

/// Labelled figures of played games.
pub(super) fn of_games(summary: &Summary) -> Vec<(&'static str, String)> {
    let lines_per_death = match (summary.lines_per_death, summary.lines_per_death_ci) {
        (Some(value), (low, Some(high))) => with_interval(value, [low, high]),
        (_, (low, _)) => format!("over {} (no game died)", number(low)),
    };
    vec![
        ("Lines per death", lines_per_death),
        ("Lines per game", with_interval(summary.mean_lines, summary.mean_lines_ci)),
        ("Score per game", with_interval(summary.mean_score, summary.mean_score_ci)),
        ("Longest game", counted(summary.max_lines, "line")),
        ("Deaths", format!("{} in {}", count(summary.deaths), counted(summary.games, "game"))),
    ]
}

pub(super) fn of_estimate(estimate: &Estimate) -> String {
    match estimate.mean_lines_ci {
        (low, Some(high)) => with_interval(estimate.mean_lines, [low, high]),
        (low, None) => format!("over {}", number(low)),
    }
}
