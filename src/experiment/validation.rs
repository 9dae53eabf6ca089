//! Judging leaders on validation seeds, and keeping the best few for the playoff.

use std::{ops::Range, slice};

use serde::{Deserialize, Serialize};

use super::{
    Experiment, GenerationRow,
    config::{ChampionSettings, Metric, UseSplitting},
};
use crate::{
    Result,
    measure::{Ending, GameRecord, Lab},
    player::Model,
    random::{self, Purpose},
};

/// The totals of a leader's validation games.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Validation {
    pub games: u64,
    pub deaths: u64,
    pub lines: u64,
    pub score: u64,
    /// Lines per game by splitting.
    pub estimate: Option<f64>,
}

impl Validation {
    /// Validates a leader. Every generation meets the same seeds.
    pub fn of(model: &Model, experiment: &Experiment, lab: &Lab) -> Result<Self> {
        let settings = &experiment.champion;
        let (games, precision) = (settings.validation_games, settings.validation_precision);
        Self::default().add_round(0, games, precision, model, experiment, lab)
    }

    /// Pools further games on fresh seeds. A sharper estimate replaces the first.
    pub fn with_playoff(self, model: &Model, experiment: &Experiment, lab: &Lab) -> Result<Self> {
        let settings = &experiment.champion;
        self.add_round(1, settings.playoff_games, settings.precision, model, experiment, lab)
    }

    fn add_round(
        mut self,
        round: u64,
        games: u64,
        precision: f64,
        model: &Model,
        experiment: &Experiment,
        lab: &Lab,
    ) -> Result<Self> {
        let settings = &experiment.champion;
        let seeds = seeds(experiment.seed, Purpose::Validation, round, 0..games);
        for game in play(lab, model, &seeds, settings.max_pieces)? {
            self.games += 1;
            self.deaths += u64::from(game.ended == Ending::Died);
            self.lines += game.lines;
            self.score += game.score;
        }
        if settings.splitting == UseSplitting::Always {
            let seed = random::derive(experiment.seed, Purpose::Validation, round, games);
            let estimate = lab.estimate(model, &settings.splitting_to(precision), seed)?;
            self.estimate = Some(estimate.mean_lines);
        }
        Ok(self)
    }

    pub fn write_into(&self, row: &mut GenerationRow) {
        row.validation_lines = Some(self.lines as f64 / self.games as f64);
        row.validation_score = Some(self.score as f64 / self.games as f64);
        row.validation_deaths = Some(self.deaths);
        row.validation_lines_per_death =
            self.estimate.or(Some(self.lines as f64 / self.deaths.max(1) as f64));
    }

    /// Higher is better.
    pub fn rank(&self, settings: &ChampionSettings) -> f64 {
        let mut row = GenerationRow::default();
        self.write_into(&mut row);
        Self::rank_of_row(&row, settings).unwrap_or(f64::NEG_INFINITY)
    }

    /// Leaders that never died tie: their lines differ only by what was left on the board.
    pub fn rank_of_row(row: &GenerationRow, settings: &ChampionSettings) -> Option<f64> {
        let unbounded = settings.metric == Metric::LinesPerDeath
            && settings.splitting != UseSplitting::Always
            && row.validation_deaths == Some(0);
        if unbounded { Some(f64::INFINITY) } else { row.validation(settings.metric) }
    }
}

impl GenerationRow {
    pub(crate) fn validation(&self, metric: Metric) -> Option<f64> {
        match metric {
            Metric::LinesPerDeath => self.validation_lines_per_death,
            Metric::Score => self.validation_score,
        }
    }
}

/// A validated leader.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Finalist {
    pub generation: u64,
    pub weights: Vec<f32>,
    pub validation: Validation,
}

/// Puts a newcomer among the finalists, which are kept best first. It goes before those it ties
/// with, and takes the place of an earlier self.
pub(super) fn admit(finalists: &mut Vec<Finalist>, new: Finalist, settings: &ChampionSettings) {
    finalists.retain(|finalist| finalist.weights != new.weights);
    let rank = new.validation.rank(settings);
    let place = finalists.partition_point(|finalist| finalist.validation.rank(settings) > rank);
    finalists.insert(place, new);
    finalists.truncate(settings.finalists);
}

pub(crate) fn seeds(seed: u64, purpose: Purpose, round: u64, indices: Range<u64>) -> Vec<u64> {
    indices.map(|index| random::derive(seed, purpose, round, index)).collect()
}

/// One model's games.
pub(crate) fn play(lab: &Lab, model: &Model, seeds: &[u64], cap: u64) -> Result<Vec<GameRecord>> {
    Ok(lab.play(slice::from_ref(model), seeds, cap)?.pop().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(settings: &ChampionSettings, leaders: &[(f32, u64, u64)]) -> Vec<u64> {
        let mut finalists = Vec::new();
        for (generation, &(weight, lines, deaths)) in (1..).zip(leaders) {
            let validation = Validation { games: 4, deaths, lines, score: lines, estimate: None };
            let new = Finalist { generation, weights: vec![weight], validation };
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
