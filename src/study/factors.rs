//! The ways in which a study's arms differ.

use super::{Study, sweep::text_of};

/// A swept key, or else the arms as the file lists them.
#[derive(Debug, PartialEq)]
pub(crate) struct Factor {
    /// `None` for the listed arms.
    pub key: Option<String>,
    /// Its values or their labels, in the order that they come.
    pub levels: Vec<String>,
    /// The levels as numbers, if they all are.
    pub numbers: Option<Vec<f64>>,
    /// The level of each arm.
    pub of_arm: Vec<usize>,
}

impl Factor {
    /// `labels` has one for each arm.
    pub fn new(key: Option<&str>, labels: impl Iterator<Item = String>) -> Self {
        let mut levels: Vec<String> = Vec::new();
        let level_of = |label| {
            levels.iter().position(|it| *it == label).unwrap_or_else(|| {
                levels.push(label);
                levels.len() - 1
            })
        };
        let of_arm = labels.map(level_of).collect();
        let number = |level: &String| level.parse().ok().filter(|it: &f64| it.is_finite());
        let numbers = levels.iter().map(number).collect();
        Self { key: key.map(String::from), levels, numbers, of_arm }
    }

    /// A level as a legend names it.
    pub fn describe(&self, level: usize) -> String {
        match self.key.as_ref().and_then(|key| key.rsplit('.').next()) {
            Some(key) => format!("{key}={}", self.levels[level]),
            None => self.levels[level].clone(),
        }
    }
}

impl Study {
    /// Those with several levels: first the listed arms, and then each swept key.
    pub(crate) fn factors(&self) -> Vec<Factor> {
        let mut factors = vec![Factor::new(None, self.arms.iter().map(|arm| arm.group().into()))];
        for key in self.arms.iter().flat_map(|arm| arm.swept.keys()) {
            if factors.iter().all(|factor| factor.key.as_ref() != Some(key)) {
                let labels =
                    self.arms.iter().map(|arm| arm.swept.get(key).map_or("-".into(), text_of));
                factors.push(Factor::new(Some(key), labels));
            }
        }
        factors.retain(|factor| factor.levels.len() > 1);
        factors
    }
}
