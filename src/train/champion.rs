//! The test of a champion, or of any player that is judged like one.

use super::validation::share_won;
use crate::{
    Result,
    experiment::{Experiment, Metric, UseSplitting},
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

/// Plays the experiment's test games, and estimates by splitting if its settings call for that.
pub(crate) fn test_player(
    model: &Model,
    experiment: &Experiment,
    evaluator: &Evaluator,
) -> Result<Test> {
    let settings = &experiment.champion;
    let seeds = Series::TEST_GAMES.seeds(experiment.seed, 0..settings.test_games);
    let test = evaluator.measure(model, &seeds, settings.max_pieces)?;
    let wants_estimate = match settings.splitting {
        UseSplitting::Never => false,
        UseSplitting::Auto => test.deaths() < ENOUGH_DEATHS.min(settings.test_games),
        UseSplitting::Always => true,
    };
    let seed = Series::TEST_ESTIMATE.seed(experiment.seed, 0);
    let splitting = settings.splitting_to(settings.precision);
    let estimate = wants_estimate.then(|| evaluator.estimate(model, model, &splitting, seed));
    let plays_matches = settings.metric == Metric::Wins;
    let wins = plays_matches.then(|| share_won(model, experiment, &seeds, evaluator));
    Ok(Test { games: test, estimate: estimate.transpose()?, wins: wins.transpose()? })
}
