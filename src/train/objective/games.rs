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
    Pieces,
}

impl Games {
    /// Adds each member's games to its outcome.
    pub fn count(self, played: &[Vec<GameRecord>], outcomes: &mut [Outcome]) {
        for (games, outcome) in played.iter().zip(outcomes) {
            for game in games {
                outcome.sum += match self {
                    Self::Score => game.score,
                    Self::Lines | Self::LinesPerDeath => game.lines,
                    Self::Pieces => game.pieces,
                } as f64;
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
            Self::Pieces => "pieces per game",
        }
    }

    fn play(&self, round: &Round, evaluator: &Evaluator, outcomes: &mut [Outcome]) -> Result<()> {
        let Round { members, seeds, cap, .. } = *round;
        if !round.follows {
            self.count(&evaluator.play_each(members, seeds, cap)?, outcomes);
            return Ok(());
        }
        let mut played = Vec::new();
        for (games, outcome) in
            evaluator.follow_each(members, seeds, cap)?.iter().zip(&mut *outcomes)
        {
            games.iter().for_each(|&(_, conduct)| outcome.conduct += conduct);
            played.push(games.iter().map(|&(record, _)| record).collect());
        }
        self.count(&played, outcomes);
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
        for (objective, expected) in [
            (Games::Score, 3000.0),
            (Games::Lines, 30.0),
            (Games::LinesPerDeath, 45.0),
            (Games::Pieces, 9.0),
        ] {
            let mut outcomes = [Outcome::default()];
            objective.count(&[games.into()], &mut outcomes);
            assert_eq!(objective.fitness(&outcomes[0]), expected);
        }
    }
}
