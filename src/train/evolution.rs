//! Evolution as a trainer: ask an optimizer for members, measure them, and tell it how they did.

use std::mem;

use serde::{Deserialize, Serialize};

use super::{
    Context, Event, GenerationRow, Trainer,
    scoring::{Contest, Scores, best_first},
    trainer::Step,
};
use crate::{
    Error, Result, codec,
    evolve::{self, Optimizer},
    experiment::{Experiment, FitnessSettings, Leader, StageSettings},
    measure::stats,
    player::Model,
    random::{self, Purpose},
};

/// With this share of the games at a cap that cannot grow, most members are tied.
const FLATTENED_SHARE: f64 = 0.5;

pub(super) struct Evolution {
    experiment: Experiment,
    optimizer: Box<dyn Optimizer>,
    /// The cap as grown so far.
    cap: u64,
    /// The weights of the last leader.
    leader: Option<Vec<f32>>,
    warnings: Vec<String>,
    /// The last stage whose cap was warned of.
    flattened_stage: Option<usize>,
    /// The last stage in which members were too safe to measure.
    bounded_stage: Option<usize>,
}

/// What [`Evolution`] saves. A change needs a new checkpoint format.
#[derive(Serialize, Deserialize)]
pub(crate) struct EvolutionState {
    pub cap: u64,
    pub leader: Option<Vec<f32>>,
    pub optimizer: Vec<u8>,
}

impl Evolution {
    pub fn new(experiment: &Experiment, optimizer: Box<dyn Optimizer>) -> Self {
        let (experiment, warnings) = (experiment.clone(), Vec::new());
        Self {
            experiment,
            optimizer,
            cap: 0,
            leader: None,
            warnings,
            flattened_stage: None,
            bounded_stage: None,
        }
    }

    /// The built-in optimizers are given the starting weights as they are built. Another is asked.
    pub fn with_custom(experiment: &Experiment, optimizer: Box<dyn Optimizer>) -> Self {
        let mut evolution = Self::new(experiment, optimizer);
        if let Some(start) = &experiment.evolution.start_weights
            && !evolution.optimizer.start_from(start)
        {
            let warning = "`evolution.start` does not reach this optimizer, since it does not \
                           implement `start_from`";
            evolution.warnings.push(warning.into());
        }
        evolution
    }

    /// Warns, once a stage, if splitting could give some members only a lower bound.
    fn check_bounds(&mut self, stage: usize, settings: &FitnessSettings, bounds: usize) {
        if bounds > 0 && self.bounded_stage.replace(stage) != Some(stage) {
            let advice = match settings.own_levels {
                false => "set `fitness.own_levels` to true to measure them on levels of their own",
                true => "lower `game.height`, or try another `fitness.danger`",
            };
            self.warnings.push(format!(
                "{bounds} of the members all but never got past a level of splitting, so their \
                 fitness is only a lower bound and may rank them under worse ones; {advice}"
            ));
        }
    }

    /// Warns, once a stage, if the cap has left fitness unable to tell members apart.
    fn check_cap(&mut self, stage: usize, settings: &FitnessSettings, row: &GenerationRow) {
        if row.max_pieces == settings.max_pieces
            && row.capped_share >= FLATTENED_SHARE
            && self.flattened_stage.replace(stage) != Some(stage)
        {
            self.warnings.push(format!(
                "{:.0}% of the games reached the cap of {} pieces, so fitness no longer shows who \
                 survives longest; raise `fitness.max_pieces`, lower `game.height`, or set \
                 `fitness.objective` to \"splitting\"",
                100.0 * row.capped_share,
                row.max_pieces
            ));
        }
    }
}

impl Trainer for Evolution {
    fn step(&mut self, generation: u64, context: Context) -> Result<Step> {
        let Self { experiment, optimizer, .. } = self;
        let stage = experiment.stage_of(generation);
        let StageSettings { rules, player, fitness: settings } = experiment.stage(stage);
        let misbehaved = |problem: &str| {
            Error::Failed(format!("in generation {generation}, the optimizer {problem}"))
        };
        let unusable = |cause| misbehaved(&format!("gave unusable weights: {cause}"));

        let seed = experiment.seed;
        let weights = optimizer.ask(random::derive(seed, Purpose::Optimizer, generation, 0));
        let first = weights.first().ok_or_else(|| misbehaved("gave no members"))?;
        let start = experiment.evolution.start_weights.as_ref();
        let guide = self.leader.as_ref().or(start).unwrap_or(first);
        let guide = &Model::new(rules, player, guide.clone()).map_err(unusable)?;
        let members = weights.iter().map(|weights| guide.with_weights(weights.clone()));
        let members = members.collect::<Result<Vec<_>>>().map_err(unusable)?;

        let (objective, cap) = (&*experiment.objective(stage), settings.cap(self.cap));
        let contest = Contest { objective, settings: &settings, seed, generation, cap, guide };
        let seeds = &contest.first_seeds();
        (context.notify)(Event::Playing { generation, members: &members, seeds, max_pieces: cap });
        let scores = contest.score(&members, context.evaluator)?;
        optimizer.tell(&weights, &scores.standing)?;

        let leader = match experiment.evolution.leader {
            Leader::Best => weights[best_first(&scores.standing)[0]].clone(),
            Leader::Mean => optimizer.mean().ok_or_else(|| misbehaved("has no mean"))?,
        };
        let leader = experiment.model(self.leader.insert(leader).clone()).map_err(unusable)?;
        let crowded = objective.is_capped() && scores.capped_share >= settings.growth_share;
        self.cap = if crowded { settings.cap(2 * cap) } else { cap };

        let (pieces, diversity) = (scores.pieces, evolve::diversity(&weights));
        self.check_bounds(stage, &settings, scores.bounds);
        let row = GenerationRow { max_pieces: cap, diversity, ..fitness_columns(scores) };
        self.check_cap(stage, &settings, &row);
        let warnings = mem::take(&mut self.warnings);
        Ok(Step { leader, members: members.len(), pieces, row, warnings })
    }

    fn save(&self) -> Result<Vec<u8>> {
        let (cap, leader) = (self.cap, self.leader.clone());
        codec::encode(&EvolutionState { cap, leader, optimizer: self.optimizer.save()? })
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        let EvolutionState { cap, leader, optimizer } = codec::decode(state)?;
        (self.cap, self.leader) = (cap, leader);
        self.optimizer.restore(&optimizer)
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
