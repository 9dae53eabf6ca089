//! Fitness from plain games.

use super::{Objective, Outcome, Round};
use crate::{
    Result,
    measure::{Ending, Evaluator, GameRecord},
};

/// What is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Games {
    Score,
    Lines,
    LinesPerDeath,
}

impl Games {
    /// Adds each member's games to its outcome.
    pub fn count(self, played: &[Vec<GameRecord>], outcomes: &mut [Outcome]) {
        for (games, outcome) in played.iter().zip(outcomes) {
            for game in games {
                outcome.sum += if self == Self::Score { game.score } else { game.lines } as f64;
                outcome.games += 1;
                outcome.deaths += u64::from(game.ended == Ending::Died);
                outcome.capped += u64::from(game.ended == Ending::Capped);
                outcome.pieces += game.pieces;
            }
        }
    }
}

impl Objective for Games {
    fn label(&self) -> &'static str {
        match self {
            Self::Score => "score per game",
            Self::Lines => "lines per game",
            Self::LinesPerDeath => "lines / (deaths + 1)",
        }
    }

    fn play(&self, round: &Round, evaluator: &Evaluator, outcomes: &mut [Outcome]) -> Result<()> {
        self.count(&evaluator.play_each(round.members, round.seeds, round.cap)?, outcomes);
        Ok(())
    }

    fn fitness(&self, outcome: &Outcome) -> f64 {
        let per = if *self == Self::LinesPerDeath { outcome.deaths + 1 } else { outcome.games };
        outcome.sum / per as f64
    }

    fn spans_magnitudes(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_objective_reads_the_same_games_its_own_way() {
        let game =
            |lines, ended| GameRecord { seed: 0, lines, score: 100 * lines, pieces: 9, ended };
        let games = [game(10, Ending::Died), game(40, Ending::Capped), game(40, Ending::Capped)];
        for (objective, expected) in
            [(Games::Score, 3000.0), (Games::Lines, 30.0), (Games::LinesPerDeath, 45.0)]
        {
            let mut outcomes = [Outcome::default()];
            objective.count(&[games.into()], &mut outcomes);
            assert_eq!(objective.fitness(&outcomes[0]), expected);
        }
    }
}
