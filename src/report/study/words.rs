//! A study's results as tables and sentences.

#[cfg(feature = "plots")]
use super::{appendix, transfer};
#[cfg(feature = "plots")]
use crate::study::StudyFiles;
use crate::{
    measure::compare::{Finding, MAX_SEEDS},
    report::{
        TextTable,
        wording::{capitalised, figure, rounded, span},
    },
    study::{ArmResult, Censor, Comparison, Reference, Study, Verdict},
};

/// With more pairs than this, the inconclusive ones are left to the table.
const PAIRS_IN_WORDS: usize = 8;
const ENOUGH_SEEDS: usize = 10;

pub(crate) fn arms_table(comparison: &Comparison) -> TextTable {
    let by_placements = comparison.arms.iter().all(|arm| arm.mean_training_placements.is_some());
    let row = |arm: &ArmResult| {
        let mean = arm.interquartile_mean;
        let value = mean.map(|mean| figure(mean.value, mean.is_bound));
        let cells = [
            Some(arm.name.clone()),
            Some(arm.figures.len().to_string()),
            value,
            mean.and_then(|mean| mean.interval).map(span),
            arm.mean_training_placements
                .filter(|_| by_placements)
                .or(arm.mean_training_pieces)
                .map(rounded),
        ];
        cells.map(|cell| cell.unwrap_or("-".into())).into()
    };
    let reference = |it: &Reference| {
        let (name, value) = (format!("{} (reference)", it.model), figure(it.figure, it.is_bound));
        vec![name, "-".into(), value, "-".into(), "-".into()]
    };
    let mean = format!("{} (IQM)", capitalised(&comparison.metric.label()));
    let effort = if by_placements { "Placements scored" } else { "Training pieces" };
    TextTable {
        headings: ["Arm", "Runs", &mean, "95% interval", effort].map(String::from).into(),
        rows: comparison
            .arms
            .iter()
            .map(row)
            .chain(comparison.references.iter().map(reference))
            .collect(),
    }
}

/// The arms, the pairs, the transfer matrix and the settings, each as a `tabular`.
#[cfg(feature = "plots")]
pub(crate) fn latex_tables(files: &StudyFiles, comparison: &Comparison) -> String {
    let has_evidence = !comparison.verdicts.is_empty() && comparison.seeds > 1;
    let mut tables = vec![arms_table(comparison).to_latex(1)];
    tables.extend(has_evidence.then(|| all_pairs(comparison).to_latex(2)));
    let transfer = transfer::table(files, comparison);
    tables.extend(transfer.map(|table| format!("% Transfer\n{}", table.to_latex(1))));
    let settings = appendix::settings_tables(&files.study);
    tables.extend(settings.iter().map(|table| format!("% Settings\n{}", table.to_wrapped_latex())));
    format!("% Needs \\usepackage{{booktabs}}.\n{}", tables.join("\n"))
}

/// `None` if there is no evidence to list, or so little that the verdict holds it all.
pub(crate) fn pairs_table(comparison: &Comparison) -> Option<TextTable> {
    (comparison.verdicts.len() > 1 && comparison.seeds > 1).then(|| all_pairs(comparison))
}

fn all_pairs(comparison: &Comparison) -> TextTable {
    let row = |pair: &Verdict| {
        let outcome = match (pair.finding, pair.seeds_to_settle) {
            (Finding::FirstWins, _) => "A".into(),
            (Finding::SecondWins, _) => "B".into(),
            (Finding::HiddenByBounds, _) => match pair.censor {
                Censor::LineLimit => "hidden by game.max_lines".into(),
                Censor::NoDeaths | Censor::Cap => "hidden by the cap".into(),
            },
            (_, Some(seeds)) => {
                format!("inconclusive; needs {}", more_seeds(seeds, comparison.seeds))
            }
            (_, None) => "inconclusive".into(),
        };
        let flag = if pair.rules_differ { " (rules differ)" } else { "" };
        let chances =
            [pair.probability_a_beats_b, pair.probability_b_beats_a].map(percent).join(" : ");
        let (ratio, interval) =
            (ratio(pair).unwrap_or("-".into()), pair.ratio_ci.map_or("-".into(), span));
        vec![
            pair.a.clone(),
            pair.b.clone(),
            ratio,
            interval,
            chances,
            p_value(pair),
            outcome + flag,
        ]
    };
    let headings = ["A", "B", "A / B", "95% interval", "Wins, A : B", "Corrected p", "Winner"];
    TextTable {
        headings: headings.map(String::from).into(),
        rows: comparison.verdicts.iter().map(row).collect(),
    }
}

/// Over a lower bound, a ratio is an upper one.
fn ratio(pair: &Verdict) -> Option<String> {
    let value = pair.ratio?;
    Some(if pair.bounds[1] {
        format!("at most {}", rounded(value))
    } else {
        figure(value, pair.bounds[0])
    })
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
    let sentence = |pair| sentence(pair, &comparison.metric.label(), *seeds);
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

/// The ratio comes first, and then what the test makes of it.
fn sentence(pair: &Verdict, unit: &str, played: usize) -> String {
    let mut sides = [(&pair.a, pair.probability_a_beats_b), (&pair.b, pair.probability_b_beats_a)];
    sides.sort_by(|a, b| b.1.total_cmp(&a.1));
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
    let interval = pair.ratio_ci.map(|ends| format!(" (95% interval {})", span(ends)));
    let size = match ratio(pair) {
        Some(ratio) => {
            format!("{a} has {ratio} times the {unit} of {b}{}.", interval.unwrap_or_default())
        }
        None => format!("The ratio of {a} to {b} is not known."),
    };
    let finding = match (pair.finding, pair.seeds_to_settle) {
        (Finding::FirstWins | Finding::SecondWins, _) => {
            format!("{ahead} beats {behind}: it {evidence}.")
        }
        (Finding::HiddenByBounds, _) => {
            let cause = match pair.censor {
                Censor::LineLimit => "`game.max_lines` ends test games before they die",
                Censor::NoDeaths => "too many champions never died in their test games",
                Censor::Cap => "the cap stopped too many test games",
            };
            format!("That is inconclusive: {cause}, so only lower bounds are known.")
        }
        (_, Some(seeds)) => format!(
            "{} {ahead} {evidence}. If that lead is real, showing it would take a new study of about {}.",
            tie(pair),
            more_seeds(seeds, played)
        ),
        (_, None) => format!("{} even {MAX_SEEDS} seeds may not tell them apart.", tie(pair)),
    };
    format!("{size} {finding}{}", if pair.rules_differ { " Their rules differ." } else { "" })
}

/// The advice for the study in `dir`, if a pair may yet be settled. It must be a new study: adding
/// seeds until a winner appears would raise the chance of a false one.
pub(crate) fn fresh_study(study: &Study, comparison: &Comparison, dir: &str) -> Option<String> {
    let seeds = comparison.verdicts.iter().filter_map(|pair| pair.seeds_to_settle).min()?;
    let first_seed = study.first_seed + study.seeds as u64;
    Some(format!(
        "To confirm on fresh seeds, with {}:\n  evomino compare {dir} --seeds {seeds} --set first_seed={first_seed}\n",
        more_seeds(seeds, comparison.seeds)
    ))
}

/// "42 seeds (14 times the work)".
fn more_seeds(needed: usize, played: usize) -> String {
    let factor = needed as f64 / played as f64;
    format!("{needed} seeds ({factor:.*} times the work)", usize::from(factor < 10.0))
}

/// How close two arms are known to be, though neither wins.
fn tie(pair: &Verdict) -> String {
    let Some([low, high]) = pair.ratio_ci.filter(|_| !pair.is_capped) else {
        return "That is inconclusive:".into();
    };
    // Rounded up, so that the bound holds.
    let closeness = match high.max(1.0 / low) {
        _ if low > 1.0 || high < 1.0 => {
            return "The interval leaves out 1, but the test of ranks names no winner:".into();
        }
        factor @ ..2.0 => format!("{:.0}%", (100.0 * (factor - 1.0)).ceil()),
        factor @ ..20.0 => format!("a factor of {:.1}", (10.0 * factor).ceil() / 10.0),
        _ => return "That is inconclusive:".into(),
    };
    format!("They are within {closeness} of each other, and which is better is inconclusive:")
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
