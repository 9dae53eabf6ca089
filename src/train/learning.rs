//! Value learning as a trainer. Its one member is the leader of every generation.

use std::slice;

use super::{
    Context, Event, GenerationReport, GenerationRow, LearningState, SavedTrainer, Trainer,
};
use crate::{
    Error, Result,
    experiment::Experiment,
    learn::{LearningJob, LearningPlan},
    player::Model,
    random::{self, Purpose},
};

pub(super) struct Learning {
    start: Model,
    plan: LearningPlan,
    seed: u64,
    /// The cap on a game that someone watches.
    max_pieces: u64,
    state: LearningState,
    /// The last leader, or the start. Only shown, so it is not saved.
    member: Model,
}

impl Learning {
    pub fn new(experiment: &Experiment, plan: &LearningPlan) -> Result<Self> {
        let start = experiment.first_model()?;
        Ok(Self {
            member: start.clone(),
            start,
            plan: plan.clone(),
            seed: experiment.seed,
            max_pieces: experiment.champion.max_pieces,
            state: LearningState::default(),
        })
    }
}

impl Trainer for Learning {
    fn step(&mut self, generation: u64, context: Context) -> Result<GenerationReport> {
        let (seed, max_pieces) = (self.seed, self.max_pieces);
        let members = slice::from_ref(&self.member);
        let seeds = &[random::derive(seed, Purpose::Training, generation, 0)];
        (context.notify)(Event::Playing { generation, members, seeds, max_pieces });

        let report = context.evaluator.run_one(LearningJob {
            start: self.start.clone(),
            plan: self.plan.clone(),
            seed,
            generation,
            learner: self.state.learner.take(),
        })?;
        if let Some(symptom) = report.divergence {
            let kept = match generation - 1 {
                0 => String::new(),
                done => format!(
                    ". The generations before are kept, and `resume --generations {done}` takes a \
                     champion from them"
                ),
            };
            return Err(Error::Failed(format!(
                "learning diverged in generation {generation}: {symptom}; lower \
                 `learning.rate`, or widen `player.hidden`{kept}"
            )));
        }
        self.member = self.start.with_weights(report.weights())?;
        self.state.learner = Some(report.learner);
        let row = GenerationRow { loss: Some(report.loss), ..GenerationRow::without_fitness() };
        Ok(GenerationReport {
            leader: self.member.clone(),
            members: 1,
            pieces: report.backups,
            placements: self.start.player.placements_in_backups(&self.start.game, report.backups),
            row,
            member_rows: Vec::new(),
            warnings: Vec::new(),
        })
    }

    fn save(&self) -> Result<SavedTrainer> {
        SavedTrainer::of(&self.state)
    }

    fn restore(&mut self, saved: &SavedTrainer) -> Result<()> {
        self.state = saved.read()?;
        Ok(())
    }
}
