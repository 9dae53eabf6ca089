//! A run in memory: the one generation loop, which knows no file, clock or thread.

use serde::{Deserialize, Serialize};

use super::{
    Context, Event, GenerationReport, OwnParts, RunResult, RunState, SavedTrainer, Trainer,
    conclusion, trainer_for,
};
use crate::{
    Error, Result,
    experiment::{Experiment, TrainingPlan},
};

/// An experiment on its way from the first generation to a champion.
pub(crate) struct Training {
    experiment: Experiment,
    plan: TrainingPlan,
    trainer: Box<dyn Trainer>,
    state: RunState,
    /// A generation that fails leaves the trainer half way through it.
    is_broken: bool,
}

/// All that a run needs to go on after a generation, but for its experiment.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Snapshot {
    pub state: RunState,
    pub trainer: SavedTrainer,
}

/// Why a run has no more generations. Of several reasons, the first here is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stop {
    Target,
    Budget,
    PlacementBudget,
    Generations,
}

impl Training {
    /// The caller's `own` parts take the place of the experiment's. A run that goes on from an `earlier`
    /// experiment keeps what was implied for that one's length.
    pub fn new(
        experiment: &Experiment,
        own: OwnParts,
        earlier: Option<&Experiment>,
    ) -> Result<Self> {
        let mut experiment = own.declared_in(experiment)?;
        if let Some(earlier) = earlier {
            experiment = experiment.continuing(earlier);
        }
        let experiment = experiment.supplied_by(&own.scorers)?;
        let plan = experiment.plan()?;
        let trainer = trainer_for(&experiment, &plan, own)?;
        Ok(Self { experiment, plan, trainer, state: RunState::default(), is_broken: false })
    }

    /// The settings in force.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    pub fn state(&self) -> &RunState {
        &self.state
    }

    /// `None` while there are generations left.
    pub fn stop(&self) -> Option<Stop> {
        let (settings, state) = (&self.plan.training, &self.state);
        let result =
            state.validated.as_ref().map(|leader| leader.validation.result(&self.experiment).value);
        let owes_main_stage =
            settings.limits_stages() && state.stage <= self.plan.course.stages().len();
        let is_spent = |budget: Option<u64>, spent: u64| {
            !owes_main_stage && budget.is_some_and(|budget| spent >= budget)
        };
        if settings.target.zip(result).is_some_and(|(target, result)| result >= target) {
            Some(Stop::Target)
        } else if is_spent(settings.budget, state.pieces) {
            Some(Stop::Budget)
        } else if is_spent(settings.placement_budget, state.placements) {
            Some(Stop::PlacementBudget)
        } else if settings.generations.is_some_and(|limit| state.generations >= limit) {
            Some(Stop::Generations)
        } else {
            None
        }
    }

    /// Trains one more generation, and validates its leader if that is due.
    pub fn step(&mut self, context: Context) -> Result<GenerationReport> {
        self.check_whole()?;
        context.evaluator.control.check()?;
        let report = self.train_and_validate(context);
        self.is_broken = report.is_err();
        report
    }

    fn train_and_validate(&mut self, context: Context) -> Result<GenerationReport> {
        let Self { experiment, plan, trainer, state, .. } = self;
        let generation = state.generations + 1;
        let stage = experiment.stage_at(generation, state.pieces);
        trainer.enter_stage(stage, generation > 1 && stage != state.stage);
        let mut report = trainer.step(generation, context)?;
        (state.generations, state.stage) = (generation, stage);
        state.pieces += report.pieces;
        state.leader = Some(report.leader.clone());

        let row = &mut report.row;
        row.generation = generation;
        row.stage = stage;
        row.pieces = state.pieces;
        if plan.training.placement_budget.is_some() {
            state.placements = state.placements.saturating_add(report.placements);
            row.placements = Some(state.placements);
        }
        if plan.judging.validates(generation)
            && let Some(validation) = state.validate_leader(experiment, &plan.judging, context)?
        {
            row.set_validation(validation, experiment);
        }
        Ok(report)
    }

    pub fn save(&self) -> Result<Snapshot> {
        self.check_whole()?;
        Ok(Snapshot { state: self.state.clone(), trainer: self.trainer.save()? })
    }

    /// Goes on exactly where a run of the same experiment was saved.
    pub fn restore(&mut self, snapshot: Snapshot) -> Result<()> {
        self.trainer.restore(&snapshot.trainer)?;
        self.state = snapshot.state;
        let RunState { leader, validated, finalists, .. } = &mut self.state;
        let others = validated.iter_mut().chain(finalists).map(|finalist| &mut finalist.model);
        for model in leader.iter_mut().chain(others) {
            *model = model.with_code_of(self.experiment.player.scorer.as_ref())?;
        }
        Ok(())
    }

    /// Chooses and tests the champion of the generations so far. The run can go on afterwards as if
    /// this had never happened.
    pub fn finish(&self, context: Context) -> Result<RunResult> {
        self.check_whole()?;
        if self.state.generations == 0 {
            return Err(Error::Input("a run has no champion before its first generation".into()));
        }
        conclusion::conclude(
            &self.experiment,
            &self.plan,
            self.state.clone(),
            self.trainer.archive(),
            context,
        )
    }

    /// Tells the listener that work begins.
    pub fn announce(&self, context: Context) {
        let (experiment, generations) = (&self.experiment, self.state.generations);
        (context.notify)(Event::Started { experiment, generations });
    }

    fn check_whole(&self) -> Result<()> {
        if self.is_broken {
            let problem = "this run failed or was stopped in the middle of a generation; restore \
                           it from what it last saved";
            return Err(Error::Failed(problem.into()));
        }
        Ok(())
    }
}
