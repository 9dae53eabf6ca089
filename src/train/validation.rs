//! Judging leaders on validation seeds, and keeping the best few for the playoff.

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    experiment::{ChampionSettings, Experiment, Metric, UseSplitting},
    measure::{Ending, Evaluator},
    player::Model,
    random::{self, Purpose},
};

/// The totals of a leader's validation games.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Validation {
    pub games: u64,
    pub deaths: u64,
    pub lines: u64,
    pub score: u64,
    /// Lines per game by splitting.
    pub estimate: Option<f64>,
}

impl Validation {
    /// Validates a leader. Every generation meets the same seeds.
    pub fn of(model: &Model, experiment: &Experiment, evaluator: &Evaluator) -> Result<Self> {
        let settings = &experiment.champion;
        let (games, precision) = (settings.validation_games, settings.validation_precision);
        Self::default().add_round(0, games, precision, model, experiment, evaluator)
    }

    /// Pools further games on fresh seeds. A sharper estimate replaces the first.
    pub fn with_playoff(
        self,
        model: &Model,
        experiment: &Experiment,
        evaluator: &Evaluator,
    ) -> Result<Self> {
        let settings = &experiment.champion;
        self.add_round(1, settings.playoff_games, settings.precision, model, experiment, evaluator)
    }

    fn add_round(
        mut self,
        round: u64,
        games: u64,
        precision: f64,
        model: &Model,
        experiment: &Experiment,
        evaluator: &Evaluator,
    ) -> Result<Self> {
        let settings = &experiment.champion;
        let seeds = random::seeds(experiment.seed, Purpose::Validation, round, 0..games);
        for game in evaluator.play(model, &seeds, settings.max_pieces)? {
            self.games += 1;
            self.deaths += u64::from(game.ended == Ending::Died);
            self.lines += game.lines;
            self.score += game.score;
        }
        if settings.splitting == UseSplitting::Always {
            let seed = random::derive(experiment.seed, Purpose::Validation, round, games);
            let estimate = evaluator.estimate_unchecked(
                model,
                model,
                &settings.splitting_to(precision),
                seed,
            )?;
            self.estimate = Some(estimate.mean_lines);
        }
        Ok(self)
    }

    pub fn result(&self) -> ValidationResult {
        ValidationResult {
            lines: self.lines as f64 / self.games as f64,
            score: self.score as f64 / self.games as f64,
            deaths: self.deaths,
            lines_per_death: self.estimate.unwrap_or(self.lines as f64 / self.deaths.max(1) as f64),
        }
    }
}

/// What a leader's validation games come to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ValidationResult {
    pub lines: f64,
    pub score: f64,
    pub deaths: u64,
    /// All lines if no game died; the estimate under splitting.
    pub lines_per_death: f64,
}

impl ValidationResult {
    pub fn by(&self, metric: Metric) -> f64 {
        match metric {
            Metric::LinesPerDeath => self.lines_per_death,
            Metric::Score => self.score,
        }
    }

    /// Whether the lines per death are only a lower bound, since no game died.
    pub fn is_bound(&self, settings: &ChampionSettings) -> bool {
        settings.splitting != UseSplitting::Always && self.deaths == 0
    }

    /// Higher is better. Leaders that never died tie: their lines differ only by what was left on
    /// the board.
    pub fn rank(&self, settings: &ChampionSettings) -> f64 {
        match settings.metric {
            Metric::LinesPerDeath if self.is_bound(settings) => f64::INFINITY,
            metric => self.by(metric),
        }
    }
}

/// A validated leader.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Finalist {
    pub generation: u64,
    pub model: Model,
    pub validation: Validation,
}

/// Puts a newcomer among the finalists, which are kept best first. It goes before those it ties
/// with, and takes the place of an earlier self.
pub(super) fn admit(finalists: &mut Vec<Finalist>, new: Finalist, settings: &ChampionSettings) {
    finalists.retain(|finalist| finalist.model != new.model);
    let rank = new.validation.result().rank(settings);
    let place =
        finalists.partition_point(|finalist| finalist.validation.result().rank(settings) > rank);
    finalists.insert(place, new);
    finalists.truncate(settings.finalists);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(settings: &ChampionSettings, leaders: &[(f32, u64, u64)]) -> Vec<u64> {
        let (mut finalists, lee) = (Vec::new(), Model::builtin("lee").unwrap());
        for (generation, &(weight, lines, deaths)) in (1..).zip(leaders) {
            let validation = Validation { games: 4, deaths, lines, score: lines, estimate: None };
            let new = Finalist {
                generation,
                model: lee.with_weights(vec![weight; 4]).unwrap(),
                validation,
            };
            admit(&mut finalists, new, settings);
        }
        finalists.iter().map(|finalist| finalist.generation).collect()
    }

    #[test]
    fn survivors_tie_and_the_later_one_goes_first() {
        let leaders = [(1.0, 900, 0), (2.0, 950, 1), (3.0, 898, 0), (4.0, 100, 4)];
        let settings = ChampionSettings::default();
        assert_eq!(order(&settings, &leaders), [3, 1, 2]);
        let by_score = ChampionSettings { metric: Metric::Score, ..settings };
        assert_eq!(order(&by_score, &leaders), [2, 1, 3]);
    }

    #[test]
    fn a_leader_that_leads_again_holds_one_place() {
        let leaders = [(1.0, 50, 4), (2.0, 90, 4), (2.0, 90, 4), (2.0, 90, 4)];
        assert_eq!(order(&ChampionSettings::default(), &leaders), [4, 1]);
    }
}
