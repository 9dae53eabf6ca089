//! Measurements in words, each with its uncertainty.

pub(super) use crate::report::wording::{counted, grouped as count};
use crate::{
    Ending, Estimate, Experiment, Measurement, Rules, Scoring,
    experiment::Metric,
    measure::{Statistic, Summary},
    report::wording::BY_ZERO,
};

const LINES_PER_DEATH: &str = "Lines per death";
const LINES: &str = "Lines per game";
const LONGEST: &str = "Longest game";
const DEATHS: &str = "Deaths";
const SCORE: &str = "Points per game";
const TETRIS_SHARE: &str = "Tetris share";

/// At least three significant digits of a figure above 1, with its thousands grouped.
pub(super) fn number(value: f64) -> String {
    match value.abs() {
        size if size < 10.0 => format!("{value:.2}"),
        size if size < 1000.0 => format!("{value:.1}"),
        size if size < 1e12 => {
            format!("{}{}", if value < 0.0 { "-" } else { "" }, count(size.round() as u64))
        }
        _ => format!("{value:.2e}"),
    }
}

fn with_interval(value: f64, [low, high]: [f64; 2]) -> String {
    format!("{} ({} to {})", number(value), number(low), number(high))
}

/// Labelled figures of played games.
pub(super) fn of_games(games: &Measurement, rules: &Rules) -> Vec<(&'static str, String)> {
    let summary = &games.summary;
    let figure = |statistic: Statistic| {
        let value = games.statistics().get(statistic).filter(|_| statistic.applies_to(rules))?;
        Some(match (statistic, games.interval(statistic)) {
            _ if games.is_bound(statistic) => format!("at least {} (the cap)", number(value)),
            (Statistic::TetrisShare | Statistic::Maxouts, Some(ends)) => share(value, ends),
            (Statistic::TetrisShare | Statistic::Maxouts, None) => format!("{:.1}%", 100.0 * value),
            (Statistic::AttackPerPiece, Some([low, high])) => {
                format!("{value:.3} ({low:.3} to {high:.3})")
            }
            (Statistic::HolesMade, Some([low, high])) => {
                format!("{value:.4} ({low:.4} to {high:.4})")
            }
            (_, Some(ends)) => with_interval(value, ends),
            (_, None) => number(value),
        })
    };
    let bound = || {
        let cause =
            if summary.deaths == 0 { "no game died" } else { "the cap is too short to tell" };
        format!("over {} ({cause})", number(summary.lines_per_death_ci.0))
    };
    // In a game that ends by its rules, the score matters more than survival.
    let (endless, finite) = (rules.is_steady(), |it| figure(it).filter(|_| !rules.is_steady()));
    let deaths = format!("{} in {}", count(summary.deaths), counted(summary.games, "game"));
    let is_longest_cut = (games.games().iter())
        .any(|game| game.lines == summary.max_lines && game.ended == Ending::Capped);
    let longest = counted(summary.max_lines, "line");
    let longest = if is_longest_cut { format!("at least {longest} (the cap)") } else { longest };
    let rows = [
        (LINES_PER_DEATH, endless.then(|| figure(Statistic::LinesPerDeath).unwrap_or_else(bound))),
        (LINES, figure(Statistic::Lines)),
        ("Moves per game", finite(Statistic::Pieces)),
        (SCORE, figure(Statistic::Score)),
        ("Median points", finite(Statistic::MedianScore)),
        (LONGEST, Some(longest)),
        (DEATHS, Some(deaths)),
        ("Maxouts", figure(Statistic::Maxouts)),
        ("Points at transition", figure(Statistic::TransitionScore)),
        ("Last level", figure(Statistic::Level)),
        ("Attack per piece", figure(Statistic::AttackPerPiece)),
        ("T-spins", figure(Statistic::TSpins)),
        ("Perfect clears", figure(Statistic::PerfectClears)),
        ("Longest combo", figure(Statistic::LongestCombo)),
        (TETRIS_SHARE, figure(Statistic::TetrisShare)),
        ("Singles", figure(Statistic::Singles)),
        ("Doubles", figure(Statistic::Doubles)),
        ("Triples", figure(Statistic::Triples)),
        ("Tetrises", figure(Statistic::Tetrises)),
        ("Longest drought", figure(Statistic::LongestDrought)),
        ("Stack height", figure(Statistic::StackHeight)),
        ("Holes made a piece", figure(Statistic::HolesMade)),
    ];
    rows.into_iter().filter_map(|(label, figure)| Some((label, figure?))).collect()
}

/// The main ones for a run's champion, with its metric first and no mean given under two names.
pub(super) fn of_test(test: &Measurement, experiment: &Experiment) -> Vec<(&'static str, String)> {
    let (rules, metric) = (&experiment.game, &experiment.champion.metric);
    let mut rows = of_games(test, rules);
    rows.truncate(
        rows.iter().position(|row| row.0 == TETRIS_SHARE).map_or(rows.len(), |it| it + 1),
    );
    // Where the cap cut games short, their lengths would only contradict the lines per death.
    let Summary { deaths, games, lines, .. } = test.summary;
    let is_cut = deaths < games && metric.is_survival() && rules.is_steady();
    rows.retain(|&(label, _)| match label {
        LINES_PER_DEATH => is_cut,
        LINES | LONGEST | DEATHS => !is_cut,
        SCORE => rules.scoring != Scoring::Lines && !is_cut,
        _ => true,
    });
    if is_cut {
        let ends =
            format!("{} died, and {} were stopped alive", count(deaths), count(games - deaths));
        let ends = if games - deaths == 1 { ends.replace("were", "was") } else { ends };
        rows.splice(..0, [("Games", ends), ("Lines in all", count(lines))]);
    }
    rows.sort_by_key(|&(label, _)| label != SCORE || *metric != Metric::Score);
    if let Metric::Formula(quantity) = metric {
        let value = number(quantity.of(test.statistics()));
        let is_bound = quantity.as_statistic().is_some_and(|statistic| test.is_bound(statistic));
        let bound = if is_bound { "at least " } else { "" };
        let caveat = if quantity.divides_by_zero(test.statistics()) { BY_ZERO } else { "" };
        rows.insert(0, ("Metric", format!("{bound}{value}, for {}{caveat}", quantity.label())));
    }
    rows
}

pub(super) fn share(value: f64, [low, high]: [f64; 2]) -> String {
    format!("{:.1}% ({:.1}% to {:.1}%)", 100.0 * value, 100.0 * low, 100.0 * high)
}

pub(super) fn of_estimate(estimate: &Estimate) -> String {
    match estimate.mean_lines_ci {
        (low, Some(high)) => with_interval(estimate.mean_lines, [low, high]),
        (low, None) if low < 1.0 => "unknown".into(),
        (low, None) => format!("over {}", number(low)),
    }
}

/// The two estimates behind one by value.
pub(super) fn of_parts(estimate: &Estimate) -> impl Iterator<Item = (&'static str, String)> {
    ["  by the value", "  by clutter, as a check"]
        .into_iter()
        .zip(estimate.parts.iter().map(of_estimate))
}
