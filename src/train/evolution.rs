//! Evolution as a trainer: ask an optimizer for members, measure them, and tell it how they did.

use std::mem;

use super::{
    Context, Event, EvolutionState, GenerationReport, GenerationRow, Genotype, MemberRow,
    SavedTrainer, Trainer, cautions::Cautions, scoring::Heat,
};
use crate::{
    Error, Result,
    evolve::{self, Custom, Damping, Elite, Evolver, Fitness, Generation, Optimizer, Progress},
    experiment::{EvolutionPlan, Experiment, Leader, TrainingPlan},
    measure::stats,
    random::{self, Purpose},
    scorer::Topology,
};

/// The average of the means is the polynomial-decay one of Shamir and Zhang (2013), which needs no
/// length of the run. It lags by about one part in this many.
const AVERAGE_SPEED: f32 = 10.0;

pub(super) struct Evolution {
    plan: EvolutionPlan,
    seed: u64,
    start_weights: Option<Vec<f32>>,
    is_for_survival: bool,
    optimizer: Box<dyn Evolver>,
    /// That of the next generation. The run saves it.
    stage: usize,
    /// The cap as grown so far.
    cap: u64,
    leader: Option<Genotype>,
    cautions: Cautions,
}

impl Evolution {
    pub fn new(run: &TrainingPlan, plan: &EvolutionPlan, optimizer: Box<dyn Evolver>) -> Self {
        Self {
            plan: plan.clone(),
            seed: run.seed,
            start_weights: run.training.start_weights.clone(),
            is_for_survival: run.judging.is_for_survival,
            optimizer,
            stage: 1,
            cap: 0,
            leader: None,
            cautions: Cautions::default(),
        }
    }

    /// The built-in optimizers are given the starting weights as they are built. Another is asked.
    pub fn with_custom(
        experiment: &Experiment,
        run: &TrainingPlan,
        plan: &EvolutionPlan,
        mut optimizer: Box<dyn Optimizer>,
    ) -> Self {
        let start = experiment.genome().start();
        let is_ignored = start.is_some_and(|start| !optimizer.start_from(&start));
        let mut evolution = Self::new(run, plan, Box::new(Custom(optimizer)));
        if is_ignored {
            let warning = "`training.start` does not reach this optimizer, since it does not \
                           implement `start_from`";
            evolution.cautions.warnings.push(warning.into());
        }
        evolution
    }

    /// The columns that describe the search.
    fn describe(
        &self,
        members: &Generation,
        progress: &Progress,
        row: GenerationRow,
    ) -> GenerationRow {
        let mean = |count: fn(&Topology) -> usize| {
            let sizes: Vec<f64> =
                members.topologies.iter().map(|graph| count(graph) as f64).collect();
            (!sizes.is_empty()).then(|| stats::mean(&sizes))
        };
        GenerationRow {
            diversity: progress.diversity.unwrap_or_else(|| evolve::diversity(&members.weights)),
            step_size: self.optimizer.step_size(),
            species: progress.species,
            hidden_units: mean(hidden_units),
            links: mean(links),
            coverage: progress.coverage,
            qd_score: progress.qd_score,
            ..row
        }
    }
}

impl Trainer for Evolution {
    fn enter_stage(&mut self, stage: usize, is_new: bool) {
        self.stage = stage;
        if is_new {
            self.optimizer.begin_stage();
        }
    }

    fn step(&mut self, generation: u64, context: Context) -> Result<GenerationReport> {
        let Self { plan, optimizer, .. } = self;
        let (stage, seed) = (self.stage, self.seed);
        let contest = plan.contest(stage);
        let misbehaved = |problem: &str| {
            Error::Failed(format!("in generation {generation}, the optimizer {problem}"))
        };
        let unusable = |cause| misbehaved(&format!("gave unusable weights: {cause}"));

        let asked = optimizer.ask(random::derive(seed, Purpose::Optimizer, generation, 0));
        if asked.weights.is_empty() {
            return Err(misbehaved(asked.failure.as_deref().unwrap_or("gave no members")));
        }
        let (count, most) = (asked.weights.len(), contest.max_members());
        if count > most {
            return Err(misbehaved(&format!("gave {count} members, but the limit is {most}")));
        }
        let genotype = |index: usize| Genotype {
            topology: asked.topologies.get(index).cloned().unwrap_or_default(),
            weights: asked.weights[index].clone(),
        };
        let plain = |weights| Genotype { topology: Topology::new(), weights };
        let blank = contest.setup.blank()?;
        let model =
            |Genotype { topology, weights }| blank.with_graph(&topology, weights).map_err(unusable);
        let start = || self.start_weights.clone().map(plain);
        let guide = &model(self.leader.clone().or_else(start).unwrap_or_else(|| genotype(0)))?;
        let members = (0..count).map(genotype).map(model).collect::<Result<Vec<_>>>()?;

        let cap = contest.cap.at(self.cap);
        let (traits, keeps) = (plan.method.traits(), plan.method.keeps_members);
        let follows = keeps || traits.needs_behaviours || asked.needs_behaviours;
        let heat = Heat { contest, seed, generation, cap, guide, follows };
        let seeds = &heat.first_seeds();
        (context.notify)(Event::Playing { generation, members: &members, seeds, max_pieces: cap });
        let scores = heat.score(&members, context.evaluator)?;
        let fitness = &scores.fitness;
        (context.notify)(Event::Measured { members: &asked, fitness });
        optimizer.damp(Damping::at(generation));
        let progress = optimizer.tell(&asked, fitness)?;

        let Genotype { topology, mut weights } = match plan.method.leader {
            Leader::Best => genotype(evolve::ranking(&fitness.standing)[0]),
            Leader::Mean | Leader::Average => {
                plain(optimizer.mean().ok_or_else(|| misbehaved("has no mean"))?)
            }
        };
        if plan.method.leader == Leader::Average {
            let share = AVERAGE_SPEED / (generation as f32 + AVERAGE_SPEED - 1.0);
            for (weight, earlier) in
                weights.iter_mut().zip(self.leader.iter().flat_map(|last| &last.weights))
            {
                *weight = earlier + share * (*weight - earlier);
            }
        }
        let leader =
            plan.main.setup.blank()?.with_graph(&topology, weights.clone()).map_err(unusable)?;
        self.leader = Some(Genotype { topology, weights });
        self.cap = contest.cap.after(cap, scores.capped_share);

        let row =
            self.describe(&asked, &progress, GenerationRow { max_pieces: cap, ..scores.row() });
        self.cautions.check_bounds(stage, scores.bounds);
        if self.is_for_survival {
            self.cautions.check_cap(stage, &self.plan.contest(stage).cap, &row);
        }
        self.cautions.warnings.extend(progress.warnings);
        let member_rows = if keeps { member_rows(generation, &asked, fitness) } else { Vec::new() };
        let warnings = mem::take(&mut self.cautions.warnings);
        Ok(GenerationReport {
            leader,
            members: members.len(),
            pieces: fitness.pieces,
            placements: blank.player.placements_in(&blank.game, fitness.pieces),
            row,
            member_rows,
            warnings,
        })
    }

    fn archive(&self) -> Vec<Elite> {
        self.optimizer.archive()
    }

    fn save(&self) -> Result<SavedTrainer> {
        let (cap, leader) = (self.cap, self.leader.clone());
        SavedTrainer::of(&EvolutionState { cap, leader, optimizer: self.optimizer.save()? })
    }

    fn restore(&mut self, saved: &SavedTrainer) -> Result<()> {
        let EvolutionState { cap, leader, optimizer } = saved.read()?;
        (self.cap, self.leader) = (cap, leader);
        self.optimizer.restore(&optimizer)
    }
}

/// All but the last, which gives the score.
fn hidden_units(graph: &Topology) -> usize {
    graph.len() - 1
}

fn links(graph: &Topology) -> usize {
    graph.iter().map(Vec::len).sum()
}

/// Members are numbered by rank, as their children know them.
fn member_rows(generation: u64, members: &Generation, fitness: &Fitness) -> Vec<MemberRow> {
    let row = |(rank, index): (usize, usize)| {
        let parents = members.parents.get(index).map_or(&[][..], Vec::as_slice);
        let graph = members.topologies.get(index);
        MemberRow {
            species: members.species.get(index).copied(),
            hidden_units: graph.map(hidden_units),
            links: graph.map(links),
            ..MemberRow::new(generation, rank, parents, fitness, index)
        }
    };
    evolve::ranking(&fitness.standing).into_iter().enumerate().map(row).collect()
}
