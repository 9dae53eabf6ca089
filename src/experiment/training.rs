//! One generation: ask, play, tell, validate.

use serde::{Deserialize, Serialize};

use super::{
    Context, Event, Experiment, GenerationRow,
    config::{Leader, Objective},
    scoring::{Scores, Trial, best_first},
    validation::{Finalist, Validation, admit},
};
use crate::{
    Error, Result,
    evolve::{self, Optimizer},
    measure::stats,
    player::Model,
    random::{self, Purpose},
};

/// With this share of the games at a cap that cannot grow, most members are tied.
const FLATTENED_SHARE: f64 = 0.5;

/// All that one generation hands to the next, apart from the optimizer. Its size does not grow with
/// the run. Checkpoints store it, so a change needs a new checkpoint format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    /// How many are finished.
    pub generations: u64,
    pub pieces: u64,
    /// The cap as grown so far.
    pub cap: u64,
    pub leader: Vec<f32>,
    /// The leader that was validated last.
    pub validated: Option<Finalist>,
    pub finalists: Vec<Finalist>,
}

/// Why a run has no more generations.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stop {
    Target,
    Budget,
    Generations,
}

impl State {
    pub fn stop(&self, experiment: &Experiment) -> Option<Stop> {
        let settings = &experiment.evolution;
        let mut row = GenerationRow::default();
        self.validated.iter().for_each(|leader| leader.validation.write_into(&mut row));
        let result = row.validation(experiment.champion.metric);
        if settings.target.zip(result).is_some_and(|(target, result)| result >= target) {
            Some(Stop::Target)
        } else if settings.max_pieces.is_some_and(|budget| self.pieces >= budget) {
            Some(Stop::Budget)
        } else if settings.generations.is_some_and(|limit| self.generations >= limit) {
            Some(Stop::Generations)
        } else {
            None
        }
    }

    /// Validates the present leader, unless its result is known, and offers it a finalist's place.
    pub fn validate(&mut self, experiment: &Experiment, context: Context) -> Result<Validation> {
        let mut known = self.validated.iter().chain(&self.finalists);
        let validation = match known.find(|earlier| earlier.weights == self.leader) {
            Some(earlier) => earlier.validation,
            None => {
                (context.notify)(Event::Validating);
                Validation::of(&experiment.model(self.leader.clone())?, experiment, context.lab)?
            }
        };
        let leader =
            Finalist { generation: self.generations, weights: self.leader.clone(), validation };
        admit(&mut self.finalists, leader.clone(), &experiment.champion);
        self.validated = Some(leader);
        Ok(validation)
    }

    /// Plays the next generation. After an error, neither this state nor the optimizer is of use.
    pub fn advance(
        &mut self,
        experiment: &Experiment,
        optimizer: &mut dyn Optimizer,
        context: Context,
    ) -> Result<GenerationRow> {
        let generation = self.generations + 1;
        let stage = experiment.stage_of(generation);
        let (rules, settings) = experiment.training(stage);
        let cap = settings.cap(self.cap);
        let model = |weights: &Vec<f32>| {
            Model::new(rules, experiment.trainee(stage), weights.clone())
                .map_err(|cause| misbehaved(generation, &format!("gave unusable weights: {cause}")))
        };

        let weights =
            optimizer.ask(random::derive(experiment.seed, Purpose::Optimizer, generation, 0));
        let first = weights.first().ok_or_else(|| misbehaved(generation, "gave no members"))?;
        let members = weights.iter().map(model).collect::<Result<Vec<_>>>()?;
        let start = experiment.evolution.start_weights.as_ref().unwrap_or(first);
        let guide = &model(if generation == 1 { start } else { &self.leader })?;

        let (seed, rom) = (experiment.seed, experiment.rom.as_ref());
        let trial = Trial { settings: &settings, seed, generation, cap, guide, rom };
        let seeds = &trial.first_seeds();
        (context.notify)(Event::Playing { generation, members: &members, seeds, max_pieces: cap });
        let scores = trial.score(&members, context.lab)?;
        optimizer.tell(&weights, &scores.standing)?;

        self.leader = match experiment.evolution.leader {
            Leader::Best => weights[best_first(&scores.standing)[0]].clone(),
            Leader::Mean => {
                optimizer.mean().ok_or_else(|| misbehaved(generation, "has no mean"))?
            }
        };
        self.generations = generation;
        self.pieces += scores.pieces;
        let crowded = scores.capped_share >= settings.growth_share;
        let grows = crowded && settings.objective != Objective::Splitting;
        self.cap = if grows { settings.cap(2 * cap) } else { cap };

        let mut row = GenerationRow {
            generation,
            stage,
            max_pieces: cap,
            diversity: evolve::diversity(&weights),
            pieces: self.pieces,
            ..fitness_columns(scores)
        };
        if experiment.champion.validates(generation) {
            self.validate(experiment, context)?.write_into(&mut row);
        }
        Ok(row)
    }
}

fn fitness_columns(Scores { mut fitness, capped_share, .. }: Scores) -> GenerationRow {
    fitness.sort_by(f64::total_cmp);
    GenerationRow {
        best_fitness: stats::quantile(&fitness, 1.0),
        mean_fitness: stats::mean(&fitness),
        min_fitness: stats::quantile(&fitness, 0.0),
        q25_fitness: stats::quantile(&fitness, 0.25),
        median_fitness: stats::quantile(&fitness, 0.5),
        q75_fitness: stats::quantile(&fitness, 0.75),
        capped_share,
        ..GenerationRow::default()
    }
}

fn misbehaved(generation: u64, problem: &str) -> Error {
    Error::Failed(format!("in generation {generation}, the optimizer {problem}"))
}

/// A warning, if the cap has left this generation's fitness unable to tell members apart.
pub(super) fn flattened(experiment: &Experiment, row: &GenerationRow) -> Option<String> {
    let at_limit = row.max_pieces == experiment.training(row.stage).1.max_pieces;
    (at_limit && row.capped_share >= FLATTENED_SHARE).then(|| {
        format!(
            "{:.0}% of the games reached the cap of {} pieces, so fitness no longer shows who \
             survives longest; raise `fitness.max_pieces`, lower `game.height`, or set \
             `fitness.objective` to \"splitting\"",
            100.0 * row.capped_share,
            row.max_pieces
        )
    })
}
