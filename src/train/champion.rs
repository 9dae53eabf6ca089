//! The test of a champion, or of any player that is judged like one.

use super::validation::share_won;
use crate::{
    Result,
    experiment::{Judging, Merit, Metric, Trial},
    measure::{Estimate, Evaluator, Measurement, compare::Figure},
    player::Model,
    random::Series,
};

/// With fewer deaths, the 95% interval of lines per death spans more than a factor of about 2.5.
const ENOUGH_DEATHS: u64 = 20;

/// How a player did on test seeds.
pub(crate) struct Test {
    pub games: Measurement,
    pub estimate: Option<Estimate>,
    /// The share of the matches won, under the metric "wins".
    pub wins: Option<f64>,
}

impl Test {
    pub fn figure(&self, metric: &Metric) -> Figure {
        let games = &self.games.summary;
        let (lines, (low, high)) = match &self.estimate {
            Some(estimate) => (Some(estimate.mean_lines), estimate.mean_lines_ci),
            None => (games.lines_per_death, games.lines_per_death_ci),
        };
        let statistic = metric.quantity().and_then(|quantity| quantity.as_statistic());
        let is_bound = statistic.is_some_and(|statistic| self.games.is_bound(statistic));
        let of_games = |value| Figure { value, is_bound };
        match metric {
            Metric::LinesPerDeath => {
                high.and(lines).map_or(Figure::at_least(low), Figure::measured)
            }
            Metric::Lines => of_games(games.mean_lines),
            Metric::Score => of_games(games.mean_score),
            Metric::Formula(quantity) => of_games(quantity.of(self.games.statistics())),
            Metric::Wins => self.wins.map_or(Figure::at_least(0.0), Figure::measured),
        }
    }
}

/// Plays the test games, and estimates by splitting if the judging calls for that.
pub(crate) fn test_player(model: &Model, judging: &Judging, evaluator: &Evaluator) -> Result<Test> {
    let Trial { games, splitting } = judging.test;
    let seeds = Series::TEST_GAMES.seeds(judging.seed, 0..games);
    let test = evaluator.measure(model, &seeds, judging.cap)?;
    let is_wanted =
        judging.validation.splitting.is_some() || test.deaths() < ENOUGH_DEATHS.min(games);
    let seed = Series::TEST_ESTIMATE.seed(judging.seed, 0);
    let estimate = |splitting| evaluator.estimate(model, model, &splitting, seed);
    let estimate = splitting.filter(|_| is_wanted).map(estimate).transpose()?;
    let wins = match &judging.merit {
        Merit::Wins { opponent } if games > 0 => {
            Some(share_won(model, &opponent.0, &seeds, judging.cap, evaluator)?)
        }
        _ => None,
    };
    Ok(Test { games: test, estimate, wins })
}
