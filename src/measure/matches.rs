//! Head-to-head matches, and what they say about two players.

use serde::{Deserialize, Serialize};

use super::{Monitor, stats::normal_quantile};
use crate::{
    Result,
    game::{Match, MatchResult},
    player::{Model, Player},
};

/// How one match went for its first player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MatchRecord {
    /// `None` if both outlived the cap.
    pub verdict: Option<MatchResult>,
    pub rounds: u64,
    pub points: [u64; 2],
}

impl MatchRecord {
    /// One for a win, and a half if neither won.
    pub fn credit(&self) -> f64 {
        match self.verdict {
            Some(MatchResult::Won) => 1.0,
            Some(MatchResult::Drawn) | None => 0.5,
            Some(MatchResult::Lost) => 0.0,
        }
    }
}

/// Plays a match from each seed, under the first model's rules.
pub(super) fn play(
    models: &[Model; 2],
    seeds: &[u64],
    max_rounds: u64,
    monitor: &Monitor,
) -> Result<Vec<MatchRecord>> {
    let mut players = models.each_ref().map(Player::new);
    let one = |&seed: &u64| {
        let (mut contest, mut rounds) = (Match::new(&models[0].game, seed), 0);
        while contest.result().is_none() && rounds < max_rounds {
            monitor.check()?;
            contest.play([0, 1].map(|side| players[side].choose_unchecked(&contest.games()[side])));
            rounds += 1;
        }
        monitor.add_pieces(2 * rounds);
        let points = contest.games().each_ref().map(|game| game.score);
        Ok(MatchRecord { verdict: contest.result(), rounds, points })
    };
    seeds.iter().map(one).collect()
}

/// The first player's results over some matches.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Standings {
    pub matches: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Wins over matches, with Wilson's 95% interval.
    pub win_rate: f64,
    pub win_rate_ci: [f64; 2],
    pub mean_rounds: f64,
    pub mean_points: [f64; 2],
}

impl Standings {
    pub fn of(records: &[MatchRecord]) -> Self {
        let total = |figure: &dyn Fn(&MatchRecord) -> u64| records.iter().map(figure).sum::<u64>();
        let [wins, losses] = [MatchResult::Won, MatchResult::Lost]
            .map(|verdict| total(&|record| (record.verdict == Some(verdict)).into()));
        let matches = records.len() as u64;
        let mean = |total: u64| total as f64 / matches as f64;
        Self {
            matches,
            wins,
            draws: matches - wins - losses,
            losses,
            win_rate: mean(wins),
            win_rate_ci: share_interval(wins, matches),
            mean_rounds: mean(total(&|record| record.rounds)),
            mean_points: [0, 1].map(|side| mean(total(&|record| record.points[side]))),
        }
    }
}

/// Wilson's 95% interval for a share, which stays honest near none and all.
pub(crate) fn share_interval(hits: u64, trials: u64) -> [f64; 2] {
    let (hits, trials, z) = (hits as f64, trials as f64, normal_quantile(0.975));
    let half_width = z * (hits * (trials - hits) / trials + z * z / 4.0).sqrt();
    [-half_width, half_width]
        .map(|side| ((hits + z * z / 2.0 + side) / (trials + z * z)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_newcombes_worked_examples() {
        for (hits, trials, expected) in [(81, 263, [2553.0, 3662.0]), (0, 20, [0.0, 1611.0])] {
            assert_eq!(share_interval(hits, trials).map(|end| (end * 1e4).round()), expected);
        }
    }
}
