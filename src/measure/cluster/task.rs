//! What travels: a task is some jobs, and its answer is their outcomes.
//!
//! Jobs go as JSON, which models are written for. Outcomes come back in the binary encoding, which
//! keeps infinities too. Both ends must be the same version; the carrier sees to that.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::{
    Error, Result, codec,
    measure::{Job, Monitor, Outcome},
};

#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    pub outcomes: Vec<Outcome>,
    pub pieces: u64,
    pub seconds: f64,
}

pub(super) fn pack(jobs: &[Job]) -> Result<Vec<u8>> {
    serde_json::to_vec(jobs).map_err(|cause| Error::Failed(format!("cannot send a task: {cause}")))
}

/// Carries out a task on this thread, under a monitor of its own, and returns the answer.
pub(crate) fn work(task: &[u8], monitor: &Monitor) -> Result<Vec<u8>> {
    let began = Instant::now();
    let jobs: Vec<Job> = serde_json::from_slice(task)
        .map_err(|cause| Error::Failed(format!("cannot read a task: {cause}")))?;
    let outcomes = jobs.iter().map(|job| job.run(monitor)).collect::<Result<_>>()?;
    let seconds = began.elapsed().as_secs_f64();
    codec::encode(&Answer { outcomes, pieces: monitor.pieces(), seconds })
}

pub(super) fn unpack(answer: &[u8], jobs: usize) -> Result<Answer> {
    let answer = codec::decode::<Answer>(answer).ok().filter(|it| it.outcomes.len() == jobs);
    answer.ok_or_else(|| Error::Failed("a worker's answer does not fit its task".into()))
}
