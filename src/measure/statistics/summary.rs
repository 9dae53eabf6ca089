//! What a set of games says about a player.

use serde::{Deserialize, Serialize};

use super::{
    Ending, GameRecord, knows_lines_per_death,
    stats::{gamma_quantile, mean, standard_deviation, t_quantile},
};
use crate::game::Rules;

/// Totals, means and 95% intervals over some games.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub games: u64,
    pub deaths: u64,
    pub pieces: u64,
    pub lines: u64,
    pub max_lines: u64,
    /// Of the games as played: a capped game counts with the lines it had.
    pub mean_lines: f64,
    pub mean_lines_ci: [f64; 2],
    pub mean_score: f64,
    pub mean_score_ci: [f64; 2],
    /// All lines over all deaths. `None` if no game died, or if the cap was too short to know it.
    pub lines_per_death: Option<f64>,
    /// Takes deaths to come at a steady rate. Without a figure, there is only a lower end.
    pub lines_per_death_ci: (f64, Option<f64>),
}

impl Summary {
    pub fn of(games: &[GameRecord], rules: &Rules) -> Self {
        let deaths = games.iter().filter(|game| game.ended == Ending::Died).count() as u64;
        let lines = games.iter().map(|game| game.lines).sum();
        let (mean_lines, mean_lines_ci) = mean_with_interval(games, |game| game.lines);
        let (mean_score, mean_score_ci) = mean_with_interval(games, |game| game.score);
        let per = |deaths: f64| lines as f64 / deaths;
        let is_known = knows_lines_per_death(rules, games.len() as u64, deaths, lines);
        let has_figure = is_known && deaths > 0;
        Self {
            games: games.len() as u64,
            deaths,
            pieces: games.iter().map(|game| game.pieces).sum(),
            lines,
            max_lines: games.iter().map(|game| game.lines).max().unwrap_or(0),
            mean_lines,
            mean_lines_ci,
            mean_score,
            mean_score_ci,
            lines_per_death: has_figure.then(|| per(deaths as f64)),
            lines_per_death_ci: (
                // A whole game is never shorter than a capped one.
                if is_known { per(gamma_quantile(0.975, deaths + 1)) } else { mean_lines_ci[0] },
                has_figure.then(|| per(gamma_quantile(0.025, deaths))),
            ),
        }
    }

    /// The interval of the mean score, cut off at the most that a game can score.
    pub fn possible_score_ci(&self, rules: &Rules) -> [f64; 2] {
        self.mean_score_ci.map(|end| end.min(rules.parts().points.highest() as f64))
    }

    /// Whether so many games were capped that the means fall well short of the player's own. They
    /// do by about the share capped.
    pub fn cap_hides_result(games: &[GameRecord]) -> bool {
        Self::too_many_capped(games.len() as u64, Self::capped(games))
    }

    pub fn capped(games: &[GameRecord]) -> u64 {
        games.iter().filter(|game| game.ended == Ending::Capped).count() as u64
    }

    /// The same, where only the counts are known.
    pub fn too_many_capped(games: u64, capped: u64) -> bool {
        capped * 10 > games
    }
}

/// Game lengths are skewed like an exponential, so the interval is taken on the logarithm of the
/// mean, whose spread does not depend on the mean.
fn mean_with_interval(games: &[GameRecord], figure: fn(&GameRecord) -> u64) -> (f64, [f64; 2]) {
    let values: Vec<_> = games.iter().map(|game| figure(game) as f64).collect();
    if values.iter().all(|&value| value == 0.0) {
        return (0.0, [0.0; 2]);
    }
    let (mean, count) = (mean(&values), values.len() as f64);
    if let [only] = values[..] {
        return (mean, [0.975, 0.025].map(|p| only / gamma_quantile(p, 1)));
    }
    let error = standard_deviation(&values) / count.sqrt() / mean;
    // The logarithm of a mean runs low by half its variance.
    let (shift, half_width) = (error * error / 2.0, t_quantile(0.975, count - 1.0) * error);
    (mean, [-half_width, half_width].map(|side| mean * libm::exp(shift + side)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{self, Stream};

    /// Games of a player whose true mean is 1,000 lines.
    fn games(count: usize, cap: u64, stream: &mut Stream) -> Vec<GameRecord> {
        let game = |_| {
            let lines = (-1000.0 * libm::log(1.0 - random::unit(stream))).round() as u64;
            let ended = if lines > cap { Ending::Capped } else { Ending::Died };
            GameRecord::new(0, lines.min(cap), 0, 0, ended)
        };
        (0..count).map(game).collect()
    }

    #[test]
    fn intervals_cover_the_true_mean_of_few_skewed_games() {
        let mut stream = random::stream(1);
        for count in [1, 3, 10, 30] {
            let covers = |_: &usize| {
                let [low, high] =
                    Summary::of(&games(count, u64::MAX, &mut stream), &Rules::default())
                        .mean_lines_ci;
                (low..high).contains(&1000.0)
            };
            let covered = (0..2000).filter(covers).count();
            assert!((1840..1950).contains(&covered), "{covered} of 2000 with {count} games");
        }
    }

    #[test]
    fn a_short_cap_gives_only_a_bound_and_a_long_one_the_figure() {
        let mut stream = random::stream(2);
        let [short, long] =
            [200, 2500].map(|cap| Summary::of(&games(300, cap, &mut stream), &Rules::default()));
        let (low, high) = short.lines_per_death_ci;
        assert!(short.lines_per_death.is_none() && high.is_none() && low < short.mean_lines);
        let (low, high) = long.lines_per_death_ci;
        assert!(long.deaths < 300 && (850.0..1000.0).contains(&low));
        assert!((1000.0..1200.0).contains(&high.unwrap()));
    }

    #[test]
    fn no_deaths_give_only_a_lower_bound() {
        let game = GameRecord::new(0, 3689, 0, 9000, Ending::Capped);
        let Summary { lines_per_death, lines_per_death_ci: (low, high), .. } =
            Summary::of(&[game], &Rules::default());
        assert_eq!((lines_per_death, low.round(), high), (None, 1000.0, None));
    }
}
