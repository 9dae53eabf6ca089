//! The one figure by which runs are set against each other.

use serde::{Deserialize, Serialize};

use crate::{
    experiment::{Experiment, Metric},
    measure::{Estimate, Summary, compare::Figure},
    store::RunFiles,
    train::{GenerationRow, ValidationResult},
};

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
        Some(self.of_test(&Summary::of(&run.games), run.estimate.as_ref()))
    }

    pub fn of_test(self, test: &Summary, estimate: Option<&Estimate>) -> Figure {
        let (lines, (low, high)) = match estimate {
            Some(estimate) => (Some(estimate.mean_lines), estimate.mean_lines_ci),
            None => (test.lines_per_death, test.lines_per_death_ci),
        };
        match self {
            Self::LinesPerDeath => high.and(lines).map_or(Figure::at_least(low), Figure::measured),
            Self::Lines => Figure::measured(test.mean_lines),
            Self::Score => Figure::measured(test.mean_score),
        }
    }

    /// The leader's result on validation seeds, if it was validated.
    pub fn of_leader(self, row: &GenerationRow, experiment: &Experiment) -> Option<Figure> {
        Some(self.of_validation(row.validation()?, experiment))
    }

    pub fn of_validation(self, result: ValidationResult, experiment: &Experiment) -> Figure {
        match self {
            Self::LinesPerDeath => Figure {
                value: result.lines_per_death,
                is_bound: result.is_bound(&experiment.champion),
            },
            Self::Lines => Figure::measured(result.lines),
            Self::Score => Figure::measured(result.score),
        }
    }
}
