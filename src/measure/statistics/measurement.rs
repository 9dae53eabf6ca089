//! A player's games, and the figures that come of them.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::{GameRecord, Statistic, Statistics, Summary};
use crate::game::Rules;

/// What a player's games say about it. It serializes to the figures of `evomino eval --json`.
#[derive(Debug, Clone, PartialEq)]
pub struct Measurement {
    pub(crate) summary: Summary,
    statistics: Statistics,
    games: Vec<GameRecord>,
    rules: Rules,
}

impl Serialize for Measurement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let interval = |&it: &Statistic| (it.name().to_owned(), json!(self.interval(it)));
        let mut figures = json!(self.summary);
        // JSON has null for an infinite end.
        figures["mean_lines_ci"] = json!(self.mean_lines_ci());
        if self.is_bound(Statistic::Score) {
            figures["mean_score_ci"] = json!([self.mean_score(), f64::INFINITY]);
        }
        figures["mean_pieces"] = json!(self.statistics.pieces);
        figures["median_score"] = json!(self.statistics.median_score);
        let ends = self.interval(Statistic::MedianScore);
        figures["median_score_ci"] = json!(ends.map(|ends| ends.map(|end| end as u64)));
        if Statistic::Maxouts.applies_to(&self.rules) {
            figures["maxed_out"] = json!(self.statistics.maxouts);
            figures["maxed_out_ci"] = json!(self.interval(Statistic::Maxouts));
        }
        figures["statistics"] = json!(self.statistics);
        figures["statistics_ci"] =
            Value::Object(Map::from_iter(Statistic::ALL.iter().map(interval)));
        figures.serialize(serializer)
    }
}

impl Measurement {
    /// Without a game, its figures mean nothing.
    pub(crate) fn of(games: Vec<GameRecord>, rules: &Rules) -> Self {
        let (summary, statistics) = (Summary::of(&games, rules), Statistics::of(&games, rules));
        Self { summary, statistics, games, rules: *rules }
    }

    /// What the player did in the games.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    pub(crate) fn interval(&self, statistic: Statistic) -> Option<[f64; 2]> {
        statistic.interval(&self.games, &self.rules)
    }

    /// Whether the statistic is only the cap.
    pub(crate) fn is_bound(&self, statistic: Statistic) -> bool {
        statistic.is_bound(&self.games, &self.rules)
    }

    /// The record of each game.
    pub fn games(&self) -> &[GameRecord] {
        &self.games
    }

    /// The pieces played in all the games.
    pub fn pieces(&self) -> u64 {
        self.summary.pieces
    }

    /// How many games died before the cap.
    pub fn deaths(&self) -> u64 {
        self.summary.deaths
    }

    /// The mean lines of the games as played. A capped game counts with the lines it had.
    pub fn mean_lines(&self) -> f64 {
        self.summary.mean_lines
    }

    /// The 95% interval of the mean lines. If every game reached the cap, the mean is only a lower
    /// bound, and this runs from it to infinity.
    pub fn mean_lines_ci(&self) -> [f64; 2] {
        self.interval(Statistic::Lines).unwrap_or([self.mean_lines(), f64::INFINITY])
    }

    /// The mean score of the games as played.
    pub fn mean_score(&self) -> f64 {
        self.summary.mean_score
    }

    /// The median score of the games as played.
    pub fn median_score(&self) -> f64 {
        self.statistics.median_score.unwrap_or_default()
    }

    /// All lines over all deaths. `None` if no game died, or if the cap was too short to know it.
    pub fn lines_per_death(&self) -> Option<f64> {
        self.summary.lines_per_death
    }

    /// The 95% interval of the lines per death. Without a figure, it has no upper end.
    pub fn lines_per_death_ci(&self) -> (f64, Option<f64>) {
        self.summary.lines_per_death_ci
    }
}
