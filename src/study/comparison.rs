//! What a study's runs show, worked out from their files alone.

use serde::Serialize;

use super::{Censor, FinishedRun, Reference, Study, StudyFiles, settings::Arm};
use crate::{
    experiment::Metric,
    measure::{
        compare::{self, Figure, Finding, InterquartileMean, Sample},
        stats,
    },
};

const FORMAT: u32 = 1;
/// Training efforts within this factor of each other count as equal.
const EQUAL_EFFORT: f64 = 1.25;

/// What a study's runs show. It serializes to `comparison.json`.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    format: u32,
    pub(crate) name: String,
    pub(crate) metric: Metric,
    pub(crate) seeds: usize,
    /// Whether every run has ended.
    pub finished: bool,
    pub(crate) arms: Vec<ArmResult>,
    /// Empty until the study has finished: a test repeated as runs come in finds false winners.
    pub verdicts: Vec<Verdict>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) references: Vec<Reference>,
    /// What may mislead a reader of the verdicts.
    // Not stored, so that a change of wording cannot make an old study fail to reproduce.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct ArmResult {
    pub name: String,
    pub interquartile_mean: Option<InterquartileMean>,
    pub mean_training_pieces: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_training_placements: Option<f64>,
    /// One for each finished run, in the order of the seeds.
    pub figures: Vec<Figure>,
}

/// What the runs of two arms show: a row of `verdicts.csv`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The first arm's name.
    pub a: String,
    /// The second arm's name.
    pub b: String,
    /// `None` when the runs cannot tell.
    pub winner: Option<String>,
    pub(crate) finding: Finding,
    /// The share of pairings, of a run from each arm, that the first arm wins.
    pub probability_a_beats_b: f64,
    /// The share that the second arm wins.
    pub probability_b_beats_a: f64,
    /// Of the two-sided Mann-Whitney test.
    pub p_value: f64,
    /// After Holm's correction for the number of pairs.
    pub adjusted_p_value: f64,
    pub(crate) seeds_to_settle: Option<usize>,
    pub(crate) rules_differ: bool,
    /// The first arm's interquartile mean over the second's. `None` if the second is zero, or if
    /// both are only lower bounds.
    pub ratio: Option<f64>,
    /// The ratio's 95% interval, which is not corrected for the number of pairs. `None` for a single
    /// seed, if the runs do not vary, or if a mean is zero or only a lower bound.
    pub ratio_ci: Option<[f64; 2]>,
    /// Whether each arm's mean is only a lower bound.
    #[serde(skip)]
    pub(crate) bounds: [bool; 2],
    /// Whether the cap limits either arm's result, and so may hide a difference.
    #[serde(skip)]
    pub(crate) is_capped: bool,
    /// Why some of their runs have only a bound, if any has.
    #[serde(skip)]
    pub(crate) censor: Censor,
}

impl StudyFiles {
    /// Judges the arms by their finished runs.
    pub fn compare(&self) -> Comparison {
        let study = &self.study;
        let arms: Vec<ArmResult> = self.arms().map(|(arm, runs)| self.result(arm, runs)).collect();
        let finished = self.runs.iter().all(|runs| runs.len() == study.seeds);
        let is_fair = |&pair: &[usize; 2]| {
            study.has_one_cap(pair) || !pair.iter().any(|&arm| self.is_capped(arm))
        };
        let pairs: &[_] =
            &study.pairs.iter().copied().filter(|it| finished && is_fair(it)).collect::<Vec<_>>();
        let figures: Vec<_> = arms.iter().map(|arm| arm.figures.clone()).collect();
        let samples: Vec<_> = figures.iter().map(|figures| Sample::of(figures)).collect();
        let verdicts = compare::judge(&figures, pairs).into_iter().zip(pairs);
        let verdicts = verdicts.map(|(verdict, pair)| {
            let [a, b] = pair.map(|index| &study.arms[index]);
            let means = pair.map(|index| arms[index].interquartile_mean);
            let [ours, theirs] = pair.map(|index| samples[index].as_ref());
            let ratio = ours.zip(theirs).and_then(|(ours, theirs)| ours.over(theirs));
            Verdict {
                a: a.name.clone(),
                b: b.name.clone(),
                winner: match verdict.finding {
                    Finding::FirstWins => Some(a.name.clone()),
                    Finding::SecondWins => Some(b.name.clone()),
                    _ => None,
                },
                finding: verdict.finding,
                probability_a_beats_b: verdict.chances[0],
                probability_b_beats_a: verdict.chances[1],
                p_value: verdict.p_value,
                adjusted_p_value: verdict.adjusted_p_value,
                seeds_to_settle: verdict.seeds_to_settle,
                rules_differ: a.experiment.game != b.experiment.game,
                ratio: ratio.map(|it| it.value),
                ratio_ci: ratio.and_then(|it| it.interval),
                is_capped: study.metric.is_survival()
                    && pair.iter().any(|&arm| self.is_capped(arm)),
                censor: self.censor(pair),
                bounds: means.map(|mean| mean.is_some_and(|it| it.is_bound)),
            }
        });
        let mut warnings = [self.changes.clone(), study.warnings()].concat();
        warnings.extend(self.effort_warning(&arms));
        warnings.extend(self.other_board_warnings());
        warnings.extend(self.limit_warnings());
        Comparison {
            format: FORMAT,
            name: study.name.clone(),
            metric: study.metric.clone(),
            seeds: study.seeds,
            finished,
            verdicts: verdicts.collect(),
            references: self.references.clone(),
            warnings,
            arms,
        }
    }

    fn result(&self, arm: &Arm, runs: &[FinishedRun]) -> ArmResult {
        let figures: Vec<_> = runs.iter().map(FinishedRun::figure).collect();
        let mean = |read: fn(&FinishedRun) -> Option<u64>| {
            let counts = runs.iter().map(|run| read(run).map(|count| count as f64));
            counts
                .collect::<Option<Vec<_>>>()
                .filter(|it| !it.is_empty())
                .map(|it| stats::mean(&it))
        };
        ArmResult {
            name: arm.name.clone(),
            interquartile_mean: InterquartileMean::of(&figures),
            mean_training_pieces: mean(|run| Some(run.row.training_pieces)),
            mean_training_placements: mean(|run| run.row.training_placements),
            figures,
        }
    }

    fn other_board_warnings(&self) -> impl Iterator<Item = String> {
        self.arms().filter_map(|(arm, runs)| {
            let last_rows = runs.iter().filter_map(|run| run.generations.last());
            let count = last_rows.filter_map(|row| row.other_height(&arm.experiment)).count();
            (count > 0).then(|| {
                format!(
                    "In {count} of {} runs of {}, training ended in a stage, and never got to the \
                     {} rows that judge it. Shorten the stages, or set training.stage_budget.",
                    runs.len(),
                    arm.name,
                    arm.experiment.game.height
                )
            })
        })
    }

    fn effort_warning(&self, arms: &[ArmResult]) -> Option<String> {
        let ordered = self.study.pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let by_placements = self.study.placement_budget().is_some();
        let effort = |arm: usize| match by_placements {
            true => arms[arm].mean_training_placements,
            false => arms[arm].mean_training_pieces,
        };
        let ratios = ordered.filter_map(|(a, b)| Some((effort(a)? / effort(b)?, a, b)));
        let (ratio, more, less) = ratios.max_by(|x, y| x.0.total_cmp(&y.0))?;
        let unit = if by_placements { "placements" } else { "pieces" };
        let advice = match by_placements || self.study.budget().is_some() {
            true => "Runs stopped short of the budget, or far past it in one long generation",
            false => "For equal effort, set a `budget` or a `placement_budget`",
        };
        (ratio > EQUAL_EFFORT).then(|| {
            let (more, less) = (&arms[more].name, &arms[less].name);
            format!("{more} trained on {ratio:.1} times as many {unit} as {less}. {advice}.")
        })
    }
}

impl Study {
    /// A sentence for each set of rules, naming the arms that play by it.
    pub(crate) fn rules(&self) -> Vec<String> {
        let mut sentences: Vec<String> = Vec::new();
        for rules in self.arms.iter().map(|arm| arm.experiment.test_rules()) {
            let players = self.arms.iter().filter(|arm| arm.experiment.test_rules() == rules);
            let names: Vec<&str> = players.map(|arm| arm.name.as_str()).collect();
            let sentence = match names.len() == self.arms.len() {
                true => format!("Rules: {rules}."),
                false => format!("Rules of {}: {rules}.", names.join(", ")),
            };
            if !sentences.contains(&sentence) {
                sentences.push(sentence);
            }
        }
        sentences
    }
}
