//! The report of a study, and the words for its results.

mod finals;
mod learning;

use super::{
    page::{Page, Plot, TextTable, recipe},
    wording::{capitalised, counted, rounded, span},
};
use crate::{
    Result,
    measure::compare::{Finding, MAX_SEEDS},
    study::{ArmResult, Comparison, STUDY, Study, StudyFiles, Verdict},
};

/// With more pairs than this, the inconclusive ones are left to the table.
const PAIRS_IN_WORDS: usize = 6;
const ENOUGH_SEEDS: usize = 10;

pub(super) fn page(files: &StudyFiles) -> Result<Page> {
    let (study, comparison) = (&files.study, files.compare());
    let mut plots = vec![
        Plot {
            stem: "intervals",
            description: "Each run's final result, and each arm's interquartile mean and interval",
            picture: finals::intervals(study, &comparison),
        },
        Plot {
            stem: "learning_by_pieces",
            description: "Validation results across seeds, against the pieces used in training",
            picture: learning::by_pieces(files),
        },
        Plot {
            stem: "learning_by_generation",
            description: "Validation results across seeds, by generation",
            picture: learning::by_generation(files),
        },
    ];
    let mut warnings = comparison.warnings.clone();
    if files.has_games() {
        plots.push(Plot {
            stem: "survival",
            description: "The share of test games still alive, against the pieces played",
            picture: finals::survival(files),
        });
    } else {
        warnings.push(
            "The folder has no record of each test game, so their survival is not drawn.".into(),
        );
    }
    Ok(Page {
        title: study.name.clone(),
        description: study.description.clone(),
        verdict: verdicts(study, &comparison),
        tables: [Some(arms_table(&comparison)), pairs_table(&comparison)]
            .into_iter()
            .flatten()
            .collect(),
        warnings,
        plots,
        settings: recipe("compare", STUDY, &study.to_toml()?),
    })
}

/// What a figure must say about where it comes from.
fn subtitle(study: &Study) -> String {
    let budget =
        study.budget().map(|pieces| format!(", of {} pieces each", rounded(pieces as f64)));
    let rules = match &study.rules()[..] {
        [shared] => shared.clone(),
        _ => "The arms play by different rules.".into(),
    };
    format!("{} per arm{}. {rules}", counted(study.seeds as u64, "run"), budget.unwrap_or_default())
}

pub(crate) fn arms_table(comparison: &Comparison) -> TextTable {
    let row = |arm: &ArmResult| {
        let mean = arm.interquartile_mean;
        let value = mean.map(|mean| {
            format!("{}{}", if mean.is_bound { "at least " } else { "" }, rounded(mean.value))
        });
        let cells = [
            Some(arm.name.clone()),
            Some(arm.figures.len().to_string()),
            value,
            mean.and_then(|mean| mean.interval).map(span),
            arm.mean_training_pieces.map(rounded),
        ];
        cells.map(|cell| cell.unwrap_or("-".into())).into()
    };
    let figure = format!("{} (IQM)", capitalised(comparison.metric.label()));
    let headings = ["Arm", "Runs", &figure, "95% interval", "Training pieces"];
    TextTable {
        headings: headings.map(String::from).into(),
        rows: comparison.arms.iter().map(row).collect(),
    }
}

/// `None` if there is no evidence to list, or so little that the verdict holds it all.
pub(crate) fn pairs_table(comparison: &Comparison) -> Option<TextTable> {
    let row = |pair: &Verdict| {
        let outcome = match (pair.finding, pair.seeds_to_settle) {
            (Finding::FirstWins, _) => "A".into(),
            (Finding::SecondWins, _) => "B".into(),
            (Finding::HiddenByBounds, _) => "hidden by the cap".into(),
            (_, Some(seeds)) => format!("inconclusive; try {seeds} seeds"),
            (_, None) => "inconclusive".into(),
        };
        let flag = if pair.rules_differ { " (rules differ)" } else { "" };
        let chances =
            [pair.probability_a_beats_b, pair.probability_b_beats_a].map(percent).join(" : ");
        vec![pair.a.clone(), pair.b.clone(), chances, p_value(pair), outcome + flag]
    };
    let headings = ["A", "B", "Wins, A : B", "Corrected p", "Winner"].map(String::from).into();
    let worth_it = comparison.verdicts.len() > 1 && comparison.seeds > 1;
    worth_it.then(|| TextTable { headings, rows: comparison.verdicts.iter().map(row).collect() })
}

/// The results in plain words, and the rules that they hold under.
pub(crate) fn verdicts(study: &Study, comparison: &Comparison) -> Vec<String> {
    // Where they differ within a pair, a warning lists them.
    let flagged = comparison.verdicts.iter().any(|pair| pair.rules_differ);
    [findings(comparison), if flagged { Vec::new() } else { study.rules() }].concat()
}

fn findings(comparison: &Comparison) -> Vec<String> {
    let Comparison { verdicts, arms, seeds, .. } = comparison;
    if !comparison.finished {
        let (done, all) =
            (arms.iter().map(|arm| arm.figures.len()).sum::<usize>(), seeds * arms.len());
        return vec![format!("No verdict yet: {done} of {all} runs have finished.")];
    }
    if *seeds == 1 {
        return vec![format!(
            "No verdict: one seed says nothing about a method. Use {ENOUGH_SEEDS} or more."
        )];
    }
    let told = |pair: &&Verdict| pair.winner.is_some() || verdicts.len() <= PAIRS_IN_WORDS;
    let mut sentences: Vec<String> = verdicts.iter().filter(told).map(sentence).collect();
    let (untold, all) = (verdicts.len() - sentences.len(), verdicts.len());
    if untold > 0 {
        sentences.push(format!("Inconclusive: {untold} of the {all} pairs; the table has each."));
    }
    if *seeds < ENOUGH_SEEDS && verdicts.iter().any(|pair| pair.winner.is_none()) {
        sentences
            .push(format!("So few seeds show only large differences. Use {ENOUGH_SEEDS} or more."));
    }
    sentences
}

fn sentence(pair: &Verdict) -> String {
    let mut sides = [(&pair.a, pair.probability_a_beats_b), (&pair.b, pair.probability_b_beats_a)];
    sides.sort_by(|x, y| y.1.total_cmp(&x.1));
    let [(ahead, chance), (behind, _)] = sides;
    let evidence = format!(
        "wins {} of the pairings of their runs (p {})",
        percent(chance),
        match p_value(pair) {
            text if text.starts_with('<') => text,
            text => format!("= {text}"),
        }
    );
    let (a, b) = (&pair.a, &pair.b);
    let sentence = match (pair.finding, pair.seeds_to_settle) {
        (Finding::FirstWins | Finding::SecondWins, _) => {
            format!("{ahead} beats {behind}: it {evidence}.")
        }
        (Finding::HiddenByBounds, _) => format!(
            "Inconclusive between {a} and {b}: too many champions never died in their test games, \
             so only lower bounds are known."
        ),
        (_, Some(seeds)) => format!(
            "Inconclusive between {a} and {b}: {ahead} {evidence}. If that lead is real, about \
             {seeds} seeds would likely settle it."
        ),
        (_, None) => format!(
            "Inconclusive between {a} and {b}: {ahead} {evidence}. If they are as alike as that, \
             even {MAX_SEEDS} seeds may not settle it."
        ),
    };
    sentence + if pair.rules_differ { " Their rules differ." } else { "" }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn p_value(pair: &Verdict) -> String {
    match pair.adjusted_p_value {
        ..0.001 => "< 0.001".into(),
        p @ ..0.1 => format!("{p:.3}"),
        p => format!("{p:.2}"),
    }
}
