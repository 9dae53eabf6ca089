//! What passes between an optimizer and a run: members, their fitness, and the state of the search.

use crate::{measure::Statistics, scorer::Topology};

/// The members that an optimizer proposes. Each list has an entry for each member, or is empty.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Generation {
    /// The members' weights.
    pub weights: Vec<Vec<f32>>,
    /// The ranks of each one's parents in the generation before, from 0. A run writes them to
    /// `members.csv`.
    pub parents: Vec<Vec<usize>>,
    /// Whether to fill in [`Fitness::behaviours`]. Following the games takes a little time.
    pub needs_behaviours: bool,
    pub(crate) species: Vec<u64>,
    pub(crate) topologies: Vec<Topology>,
    /// What the optimizer did in place of giving members.
    pub(crate) failure: Option<String>,
}

impl Generation {
    /// Members that are known by their weights alone.
    pub fn new(weights: Vec<Vec<f32>>) -> Self {
        Self { weights, ..Self::default() }
    }
}

/// How some members did. Each list has an entry for each member.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Fitness {
    /// What was measured, over all the games that a member played. Higher is better.
    pub values: Vec<f64>,
    /// The same for each of several objectives. The first is in `values`.
    pub objectives: Vec<Vec<f64>>,
    /// What the built-in optimizers select by, which is no measurement. It equals `values`, except
    /// that after a second round the other members are lowered until none is ahead of a contender.
    pub standing: Vec<f64>,
    /// What each member did. It may be empty, unless it was asked for.
    pub behaviours: Vec<Statistics>,
    /// The pieces credited to the members in all, as a run's budget counts them.
    pub pieces: u64,
}

impl Fitness {
    /// That of members which were measured once, in one objective.
    pub fn new(values: &[f64]) -> Self {
        let objectives = values.iter().map(|&value| vec![value]).collect();
        Self { values: values.into(), standing: values.into(), objectives, ..Self::default() }
    }

    /// Each member's rank by its standing, with 0 for the best. Tied members share a rank.
    pub fn ranks(&self) -> Vec<usize> {
        let mut sorted = self.standing.clone();
        sorted.sort_by(|a, b| b.total_cmp(a));
        self.standing.iter().map(|own| sorted.partition_point(|other| other > own)).collect()
    }
}

/// What an optimizer reports after a generation. A run records and plots the figures that it gives.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// How far the members lie apart, in place of the spread of their weights.
    pub diversity: Option<f64>,
    /// How many species there are.
    pub species: Option<u64>,
    /// The share of an archive's cells that are filled.
    pub coverage: Option<f64>,
    /// The summed fitness of an archive's elites.
    pub qd_score: Option<f64>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// A member that a method keeps, such as the best of a cell.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Elite {
    /// Its cell, counted from 0 along each behaviour.
    pub cell: [usize; 2],
    /// Its mean behaviours over its tests.
    pub behaviours: [f64; 2],
    /// Its mean fitness over its tests.
    pub fitness: f64,
    /// How many generations it has played in.
    pub tests: u64,
    /// Its weights, which [`Experiment::model`](crate::Experiment::model) makes a player of.
    pub weights: Vec<f32>,
}
