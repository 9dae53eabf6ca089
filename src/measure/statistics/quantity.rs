//! A formula over the statistics of some games.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Statistic, Statistics};
use crate::{formula::Formula, settings::canonical};

/// What an objective, a metric or a behaviour measures. The shortest is a statistic's name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Quantity(Formula);

impl TryFrom<String> for Quantity {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        // A name alone may have `-` for `_`, as every name in a file may.
        let name = canonical(&text);
        let text = if Statistic::NAMES.contains(&name.as_str()) { &name } else { text.trim() };
        Formula::over(text, Statistic::NAMES).map(Self)
    }
}

impl From<Statistic> for Quantity {
    fn from(statistic: Statistic) -> Self {
        Self::try_from(statistic.name().to_owned()).expect("a statistic's name is a formula")
    }
}

impl From<Quantity> for String {
    fn from(quantity: Quantity) -> Self {
        quantity.to_string()
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Quantity {
    /// The statistic, if it is no more than one.
    pub fn as_statistic(&self) -> Option<Statistic> {
        self.0.as_variable().map(|index| Statistic::ALL[index])
    }

    pub fn uses(&self, statistic: Statistic) -> bool {
        self.0.variables().any(|index| Statistic::ALL[index] == statistic)
    }

    /// Whether games must be followed move by move for it.
    pub fn needs_moves(&self) -> bool {
        self.0.variables().any(|index| Statistic::ALL[index].needs_moves())
    }

    /// It is always finite. A statistic that the games do not have counts as 0.
    pub fn of(&self, statistics: &Statistics) -> f64 {
        self.0.value(|index| variable(statistics, index))
    }

    /// Whether its value for these games is huge only because a divisor is 0.
    pub fn divides_by_zero(&self, statistics: &Statistics) -> bool {
        self.0.divides_by_zero(|index| variable(statistics, index))
    }

    /// Whether any games could give it a divisor of 0.
    pub fn may_divide_by_zero(&self) -> bool {
        self.0.may_divide_by_zero(|index| f64::from(Statistic::ALL[index] == Statistic::Pieces))
    }

    /// For an axis or a heading, on one short line.
    pub fn label(&self) -> String {
        const LONGEST: usize = 48;
        let text = self.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        match self.as_statistic() {
            Some(Statistic::LinesPerDeath) => "lines / (deaths + 1)".into(),
            Some(statistic) => statistic.label().into(),
            None if text.chars().count() <= LONGEST => text,
            None => text.chars().take(LONGEST - 1).chain(['…']).collect(),
        }
    }
}

fn variable(statistics: &Statistics, index: usize) -> f64 {
    match Statistic::ALL[index] {
        Statistic::LinesPerDeath => statistics.lines_per_life,
        statistic => statistics.get(statistic).unwrap_or(0.0),
    }
}
