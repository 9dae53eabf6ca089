//! The genetic algorithm's settings. Each operator is chosen independently of the others.

use serde::{Deserialize, Serialize};

use crate::{
    error::Invalid,
    evolve::{Genome, genome::MAX_WEIGHT},
};

/// The table `[evolution.ga]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GaSettings {
    pub init: Init,
    /// The half-width or standard deviation of `init`.
    pub init_scale: f64,
    /// The noise that turns a start into a first generation, relative to its root mean square.
    pub start_spread: f64,
    /// How many of the best members pass unchanged into the next generation.
    pub elites: usize,
    /// The same as a share of the population. The larger of the two applies.
    pub survivor_share: f64,
    pub selection: Selection,
    /// The share of the population, best first, that may be chosen as parents.
    pub parent_share: f64,
    pub tournament_size: usize,
    /// Whether a child's two parents must be different members.
    pub distinct_parents: bool,
    pub crossover: Crossover,
    pub crossover_within: Segment,
    pub mutation: Mutation,
    pub mutation_rate: f64,
    pub mutation_per: MutationUnit,
    /// The half-width or standard deviation of what a mutation adds.
    pub mutation_scale: f64,
    /// The largest size of a weight, or 0 for no limit.
    pub clamp: f64,
    /// 1, -1 or 0 (free) for each group of weights; or empty.
    pub signs: Vec<i8>,
    /// Whether `signs` binds children too, or only the first generation.
    pub keep_signs: bool,
    /// Whether members are scaled to length 1.
    pub unit_length: bool,
}

/// The distribution of a new weight, centred on zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Init {
    Uniform,
    Normal,
}

/// How parents are drawn from the best `parent_share` of the members.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Selection {
    /// In proportion to fitness.
    Roulette,
    /// All alike.
    Truncation,
    /// Each parent is the best of its own tournament.
    Tournament,
    /// The parents are the best two of one tournament.
    TournamentPair,
}

/// How two parents make a child.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Crossover {
    /// A copy of the first parent.
    None,
    /// The first parent up to a random cut in each segment, then the second.
    OnePoint,
    /// The same, with the cut in the middle.
    Midpoint,
    /// Each weight from either parent.
    Uniform,
    /// The parents' mean, weighted by fitness.
    WeightedMean,
    /// The caller's own.
    Custom,
}

/// The stretch of weights that gets one cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Segment {
    Genome,
    Layer,
    Group,
}

/// What happens to a mutated weight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mutation {
    /// Normal noise is added.
    Normal,
    /// Uniform noise is added.
    Uniform,
    /// It is drawn anew from `init`.
    Redraw,
    /// The caller's own operator is given the whole child.
    Custom,
}

/// What `mutation_rate` is the chance of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MutationUnit {
    /// That each weight mutates.
    Weight,
    /// That one random weight of a child mutates.
    Child,
}

impl Default for GaSettings {
    fn default() -> Self {
        Self {
            init: Init::Uniform,
            init_scale: 1.0,
            start_spread: 0.1,
            elites: 1,
            survivor_share: 0.0,
            selection: Selection::Roulette,
            parent_share: 1.0,
            tournament_size: 3,
            distinct_parents: false,
            crossover: Crossover::OnePoint,
            crossover_within: Segment::Layer,
            mutation: Mutation::Normal,
            mutation_rate: 0.05,
            mutation_per: MutationUnit::Weight,
            mutation_scale: 0.2,
            clamp: 1.0,
            signs: Vec::new(),
            keep_signs: true,
            unit_length: false,
        }
    }
}

impl GaSettings {
    pub fn has_own_operators(&self) -> bool {
        self.mutation == Mutation::Custom || self.crossover == Crossover::Custom
    }

    pub(super) fn check_values(&self, population: usize, genome: &Genome) -> Result<(), Invalid> {
        Invalid::unless_in("init_scale", self.init_scale, 0.0..=MAX_WEIGHT)?;
        Invalid::unless_in("start_spread", self.start_spread, 0.0..=1000.0)?;
        Invalid::unless_in("elites", self.elites, 0..=population - 1)?;
        Invalid::unless_in("survivor_share", self.survivor_share, 0.0..=1.0)?;
        Invalid::unless_in("parent_share", self.parent_share, 0.0..=1.0)?;
        Invalid::unless_in("tournament_size", self.tournament_size, 2..=1000)?;
        Invalid::unless_in("mutation_rate", self.mutation_rate, 0.0..=1.0)?;
        Invalid::unless_in("mutation_scale", self.mutation_scale, 0.0..=MAX_WEIGHT)?;
        Invalid::unless_in("clamp", self.clamp, 0.0..=MAX_WEIGHT)?;
        self.check_signs(genome)
    }

    fn check_signs(&self, genome: &Genome) -> Result<(), Invalid> {
        genome.check_per_group("signs", &self.signs)?;
        self.signs.iter().try_for_each(|&sign| Invalid::unless_in("signs", sign, -1..=1))?;
        let signs = genome.per_weight(&self.signs, 0);
        let mut start = genome.centre.iter().filter(|_| genome.has_start).zip(signs);
        match start.position(|(weight, sign)| weight * f32::from(sign) < 0.0) {
            Some(index) => Err(Invalid::new(
                "signs",
                format!("weight {} of the start has the other sign; `[]` frees them", index + 1),
            )),
            None => Ok(()),
        }
    }
}
