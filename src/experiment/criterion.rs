//! The one figure by which runs are set against each other.

use serde::{Deserialize, Serialize};

use super::{
    Experiment, GenerationRow, RunFiles,
    config::{Metric, UseSplitting},
};
use crate::measure::{Summary, compare::Figure};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Criterion {
    /// By splitting, if the run has such an estimate.
    #[default]
    LinesPerDeath,
    /// The mean of the games, capped or not.
    Lines,
    /// The mean of the games, capped or not.
    Score,
}

impl From<Metric> for Criterion {
    fn from(metric: Metric) -> Self {
        match metric {
            Metric::LinesPerDeath => Self::LinesPerDeath,
            Metric::Score => Self::Score,
        }
    }
}

impl Criterion {
    /// What the experiments all choose their champions by, or else lines per death.
    pub fn common_to<'a>(mut experiments: impl Iterator<Item = &'a Experiment>) -> Self {
        let by_score = experiments.all(|experiment| experiment.champion.metric == Metric::Score);
        if by_score { Self::Score } else { Self::LinesPerDeath }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::LinesPerDeath => "lines per death",
            Self::Lines => "lines per game",
            Self::Score => "score per game",
        }
    }

    /// The champion's result on test seeds. An unfinished run has none.
    pub fn of_champion(self, run: &RunFiles) -> Option<Figure> {
        run.champion.as_ref()?;
        let test = Summary::of(&run.games);
        let (lines, (low, high)) = match &run.estimate {
            Some(estimate) => (Some(estimate.mean_lines), estimate.mean_lines_ci),
            None => (test.lines_per_death, test.lines_per_death_ci),
        };
        Some(match self {
            Self::LinesPerDeath => high.and(lines).map_or(Figure::at_least(low), Figure::measured),
            Self::Lines => Figure::measured(test.mean_lines),
            Self::Score => Figure::measured(test.mean_score),
        })
    }

    /// The leader's result on validation seeds, if it was validated.
    pub fn of_leader(self, row: &GenerationRow, experiment: &Experiment) -> Option<Figure> {
        let estimated = experiment.champion.splitting == UseSplitting::Always;
        let is_bound =
            self == Self::LinesPerDeath && !estimated && row.validation_deaths == Some(0);
        let value = match self {
            Self::LinesPerDeath => row.validation_lines_per_death,
            Self::Lines => row.validation_lines,
            Self::Score => row.validation_score,
        };
        value.map(|value| Figure { value, is_bound })
    }
}
