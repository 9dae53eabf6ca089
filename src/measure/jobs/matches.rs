//! Head-to-head matches, and what they say about two players.

use serde::{Deserialize, Serialize};

use super::{Evaluator, Job, JobControl};
use crate::{
    Result,
    game::{Fixture, Game, Match, MatchResult, Rules},
    measure::stats::{share_interval, share_interval_of_pairs},
    player::{Model, Player},
};

/// Enough to pay for setting up two players.
const MATCHES_PER_JOB: usize = 16;
/// A match in turns is long, and must share a job with its return.
const MATCHES_IN_TURNS_PER_JOB: usize = 2;

/// How one match went for its first player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MatchRecord {
    /// `None` if both outlived the cap.
    pub verdict: Option<MatchResult>,
    pub pieces: [u64; 2],
    pub points: [u64; 2],
    pub attack: [u64; 2],
}

impl MatchRecord {
    pub fn of(contest: &Match) -> Self {
        let games = contest.games().each_ref();
        Self {
            verdict: contest.result(),
            pieces: games.map(Game::pieces),
            points: games.map(Game::score),
            attack: contest.attack(),
        }
    }

    /// Those that were begun.
    pub fn rounds(&self) -> u64 {
        self.pieces[0].max(self.pieces[1])
    }

    /// One for a win, and a half if neither won.
    pub fn credit(&self) -> f64 {
        match self.verdict {
            Some(MatchResult::Won) => 1.0,
            Some(MatchResult::Drawn) | None => 0.5,
            Some(MatchResult::Lost) => 0.0,
        }
    }
}

impl Evaluator {
    /// Plays each model against one opponent, a [match](Fixture::nth) for each seed.
    pub fn matches(
        &self,
        models: &[Model],
        opponent: &Model,
        seeds: &[u64],
        max_rounds: u64,
    ) -> Result<Vec<Vec<MatchRecord>>> {
        let size = |model: &Model, _| match Match::is_in_turns(&model.game) {
            true => MATCHES_IN_TURNS_PER_JOB,
            false => MATCHES_PER_JOB,
        };
        let job =
            |model, seeds| MatchesJob { models: [model, opponent.clone()], seeds, max_rounds };
        self.each_on_each(models, seeds, size, job)
    }
}

/// A match for each seed, under the first model's rules.
#[derive(Serialize, Deserialize)]
pub(crate) struct MatchesJob {
    models: [Model; 2],
    seeds: Vec<u64>,
    max_rounds: u64,
}

impl Job for MatchesJob {
    const KIND: &str = "matches";
    type Outcome = Vec<MatchRecord>;

    fn players(&mut self) -> Vec<&mut Model> {
        self.models.iter_mut().collect()
    }

    fn run(&self, control: &JobControl) -> Result<Vec<MatchRecord>> {
        // No player may count on the garbage of a game alone.
        let [first, second] = self.models.each_ref().map(|model| {
            model.with_rules(Rules { garbage_rate: 0.0, ..model.game }).map(|own| Player::new(&own))
        });
        let (rules, mut players) = (&self.models[0].game, [first?, second?]);
        let one = |number| {
            let seed_of = |number| self.seeds[number as usize];
            let mut contest =
                Match::new(rules, Fixture::nth(rules, number, seed_of, self.max_rounds));
            while !contest.is_over() {
                contest.play(|side, game| {
                    control.check().map(|()| players[side].choose_unchecked(game))
                })?;
            }
            players.iter().try_for_each(Player::check_scorer)?;
            let record = MatchRecord::of(&contest);
            control.add_pieces(record.pieces.iter().sum());
            Ok(record)
        };
        (0..self.seeds.len() as u64).map(one).collect()
    }
}

/// The first player's results over some matches.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standings {
    /// How many were played.
    pub matches: u64,
    /// Those that the first player won.
    pub wins: u64,
    /// Those that neither won.
    pub draws: u64,
    /// Those that the opponent won.
    pub losses: u64,
    /// The draws in which both were alive at the cap.
    pub capped: u64,
    /// Wins over matches.
    pub win_rate: f64,
    /// Wilson's 95% interval of the win rate. It is widened as far as the two matches of a seed agree.
    pub win_rate_ci: [f64; 2],
    /// The mean length of a match.
    pub mean_rounds: f64,
    /// The mean points of the first player, and of the opponent.
    pub mean_points: [f64; 2],
    /// The rows of attack of each, before cancelling, over its pieces.
    pub attack_per_piece: [f64; 2],
}

impl Standings {
    /// Of a series of [fixtures](Fixture::nth) under these rules.
    pub(crate) fn of(records: &[MatchRecord], rules: &Rules) -> Self {
        let total = |figure: &dyn Fn(&MatchRecord) -> u64| records.iter().map(figure).sum::<u64>();
        let [wins, losses, capped] = [Some(MatchResult::Won), Some(MatchResult::Lost), None]
            .map(|verdict| total(&|record| (record.verdict == verdict).into()));
        let matches = records.len() as u64;
        let mean = |total: u64| total as f64 / matches as f64;
        let won = records.iter().map(|record| record.verdict == Some(MatchResult::Won));
        let attack_per_piece = |side: usize| {
            let pieces = total(&|record| record.pieces[side]).max(1);
            total(&|record| record.attack[side]) as f64 / pieces as f64
        };
        Self {
            matches,
            wins,
            draws: matches - wins - losses,
            losses,
            capped,
            win_rate: mean(wins),
            win_rate_ci: match Match::is_in_turns(rules) {
                true => share_interval_of_pairs(&won.collect::<Vec<_>>()),
                false => share_interval(wins, matches),
            },
            mean_rounds: mean(total(&MatchRecord::rounds)),
            mean_points: [0, 1].map(|side| mean(total(&|record| record.points[side]))),
            attack_per_piece: [0, 1].map(attack_per_piece),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_return_match_that_always_agrees_adds_no_certainty() {
        let interval = |pattern: &[MatchResult]| {
            let (pieces, points, attack) = Default::default();
            let record = |&verdict| MatchRecord { verdict: Some(verdict), pieces, points, attack };
            let records: Vec<_> = pattern.iter().cycle().take(80).map(record).collect();
            Standings::of(&records, &Rules::modern()).win_rate_ci
        };
        let [won, lost] = [MatchResult::Won, MatchResult::Lost];
        assert_eq!(interval(&[won, won, lost, lost]), share_interval(20, 40));
        assert_eq!(interval(&[won]), share_interval(40, 40));
        assert_eq!(interval(&[won, won, won, lost, lost, won, lost, lost]), share_interval(40, 80));
        assert_eq!(interval(&[won, lost]), share_interval(40, 80));
    }
}
