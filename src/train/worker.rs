//! A cluster worker's part: every kind of job that it may be sent.

use super::objective::EmulatedJob;
use crate::{
    Error, Result,
    learn::{LearningJob, RegretJob},
    measure::{EnsembleJob, Evaluator, GamesJob, Job, MatchesJob, PilotJob, RepeatJob, Task},
};

/// Carries out a task, and returns the answer to send back.
pub(crate) fn answer(task: &[u8], evaluator: &Evaluator) -> Result<Vec<u8>> {
    let task = Task::read(task)?;
    match task.kind {
        GamesJob::KIND => task.answer::<GamesJob>(evaluator),
        RegretJob::KIND => task.answer::<RegretJob>(evaluator),
        MatchesJob::KIND => task.answer::<MatchesJob>(evaluator),
        PilotJob::KIND => task.answer::<PilotJob>(evaluator),
        RepeatJob::KIND => task.answer::<RepeatJob>(evaluator),
        LearningJob::KIND => task.answer::<LearningJob>(evaluator),
        EnsembleJob::KIND => task.answer::<EnsembleJob>(evaluator),
        EmulatedJob::KIND => task.answer::<EmulatedJob>(evaluator),
        _ => Err(Error::Failed("cannot read a task: its kind is unknown".into())),
    }
}
