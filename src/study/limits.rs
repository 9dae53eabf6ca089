//! Where a study's test games could not show how good its champions are, and why.

use super::{FinishedRun, StudyFiles, pairs::Pair};
use crate::{
    experiment::Metric,
    formula::NEAR_ZERO,
    game::Rules,
    measure::{Ending, GameRecord, Statistics, Summary},
};

/// With fewer deaths, the interval of a run's lines per death spans a factor of over 7.
const FEW_DEATHS: u64 = 5;

/// Why runs have only a lower bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Censor {
    /// Games reached `game.max_lines`.
    LineLimit,
    /// No test game died.
    NoDeaths,
    /// Some died, but the cap stopped too many others.
    Cap,
}

impl FinishedRun {
    /// How many test games reached the cap. Without their records, it is all that did not die.
    fn capped(&self) -> u64 {
        match self.games.is_empty() {
            true => self.row.test_games.saturating_sub(self.row.deaths),
            false => Summary::capped(&self.games),
        }
    }

    fn censor(&self, rules: &Rules) -> Censor {
        let has_finished = match self.games.is_empty() {
            true => rules.max_lines.is_some(),
            false => self.games.iter().any(|game| game.ended == Ending::Finished),
        };
        match self.row.deaths {
            _ if has_finished => Censor::LineLimit,
            0 => Censor::NoDeaths,
            _ => Censor::Cap,
        }
    }
}

impl StudyFiles {
    /// Every finished run, with its rules.
    fn ruled_runs(&self) -> impl Iterator<Item = (&FinishedRun, &Rules)> {
        self.arms().flat_map(|(arm, runs)| runs.iter().map(|run| (run, &arm.experiment.game)))
    }

    /// The cause of the bounds among the runs of these arms.
    pub(super) fn censor(&self, pair: &Pair) -> Censor {
        let of_arm = |&arm: &usize| {
            let bounded = self.runs[arm].iter().filter(|run| run.figure().is_bound);
            bounded.map(move |run| run.censor(&self.study.arms[arm].experiment.game))
        };
        let causes: Vec<Censor> = pair.iter().flat_map(of_arm).collect();
        let mut weightiest_first = [Censor::LineLimit, Censor::Cap].into_iter();
        weightiest_first.find(|cause| causes.contains(cause)).unwrap_or(Censor::NoDeaths)
    }

    /// Whether the result of some run or reference may be only the cap.
    pub(super) fn has_capped_figures(&self) -> bool {
        let Some(statistic) = self.study.metric.quantity().and_then(|it| it.as_statistic()) else {
            return false;
        };
        // The games of a reference are not kept, nor always those of a published study.
        let all_capped = [GameRecord::default()];
        let is_capped = |(run, rules): (&FinishedRun, &Rules)| {
            let may_be = !self.references.is_empty() || run.row.deaths == 0;
            may_be && statistic.is_bound(&all_capped, rules)
        };
        self.ruled_runs().any(is_capped)
    }

    /// A cap limits a mean. Lines per death are right under it, or else only a bound.
    pub(super) fn is_capped(&self, arm: usize) -> bool {
        let is_capped =
            |run: &FinishedRun| Summary::too_many_capped(run.row.test_games, run.capped());
        self.study.metric != Metric::LinesPerDeath && self.runs[arm].iter().any(is_capped)
    }

    pub(super) fn limit_warnings(&self) -> Vec<String> {
        let is_cut_by_lines = |(run, rules): (&FinishedRun, &Rules)| {
            run.figure().is_bound && run.censor(rules) == Censor::LineLimit
        };
        let warnings = match self.study.metric {
            Metric::LinesPerDeath if self.ruled_runs().any(is_cut_by_lines) => {
                let warning = "Games that end at `game.max_lines` do not tell the lines per death, \
                               so some runs have only a bound. Remove that limit, or judge by \
                               lines or score.";
                return vec![warning.into()];
            }
            Metric::LinesPerDeath => [self.few_deaths_warning(), self.short_cap_warning()],
            _ => [self.cap_warning(), self.zero_divisor_warning()],
        };
        warnings.into_iter().flatten().collect()
    }

    /// Advice to raise these keys, or to split if the rules allow it.
    fn advice(&self, keys: &str) -> String {
        match self.study.arms.iter().all(|arm| arm.experiment.game.is_steady()) {
            true => format!("Raise {keys}, or set champion.splitting=auto."),
            false => format!("Raise {keys}."),
        }
    }

    fn short_cap_warning(&self) -> Option<String> {
        self.has_withheld_figures().then(|| {
            format!(
                "The cap is too short to know the lines per death, so some runs have only a bound. {}",
                self.advice("champion.max_pieces")
            )
        })
    }

    fn few_deaths_warning(&self) -> Option<String> {
        let runs = || self.runs.iter().flatten();
        let is_vague = |run: &&FinishedRun| {
            run.row.splitting_estimate.is_none() && run.row.deaths < FEW_DEATHS
        };
        let (vague, all) = (runs().filter(is_vague).count(), runs().count());
        (vague > 0).then(|| {
            format!(
                "In {vague} of {all} runs, fewer than {FEW_DEATHS} test games died, so the figure \
                 is rough or only a bound. {}",
                self.advice("champion.test_games and champion.max_pieces")
            )
        })
    }

    fn cap_warning(&self) -> Option<String> {
        let capped = self.study.arms.iter().enumerate().filter(|&(arm, _)| self.is_capped(arm));
        let names: Vec<&str> = capped.map(|(_, arm)| arm.name.as_str()).collect();
        (!names.is_empty() && self.study.metric.is_survival()).then(|| {
            format!(
                "Many test games of {} reached the cap, which limits the {} and can hide a \
                 difference. Raise champion.max_pieces, or judge by lines_per_death.",
                names.join(", "),
                self.study.metric.label()
            )
        })
    }

    fn zero_divisor_warning(&self) -> Option<String> {
        let quantity = self.study.metric.quantity()?;
        let divides_by_zero = |(run, rules): &(&FinishedRun, &Rules)| {
            quantity.divides_by_zero(&Statistics::of(&run.games, rules))
        };
        let (count, all) =
            (self.ruled_runs().filter(divides_by_zero).count(), self.ruled_runs().count());
        (count > 0).then(|| {
            format!(
                "In {count} of {all} runs, the metric divides by 0, which is read as {NEAR_ZERO:e}. \
                 The wins and the verdicts hold, but the size of a mean or a ratio says nothing."
            )
        })
    }
}
