//! What travels: a task is some jobs, and its answer is their outcomes.
//!
//! Jobs go as JSON, which models are written for. Outcomes come back in the binary encoding, which
//! keeps infinities too. Both ends must be the same version; the carrier sees to that.

use std::{fmt::Display, time::Instant};

use serde::{Deserialize, Serialize};

use crate::{
    Error, Result, codec, json,
    measure::{Evaluator, Job},
};

#[derive(Serialize, Deserialize)]
pub(super) struct Answer<T> {
    pub outcomes: Vec<T>,
    pub pieces: u64,
    pub seconds: f64,
}

/// A task as a worker receives it: a line with the kind of its jobs, and then the jobs.
pub(crate) struct Task<'a> {
    pub kind: &'a str,
    jobs: &'a str,
}

impl<'a> Task<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let text = str::from_utf8(bytes).map_err(unreadable)?;
        let (kind, jobs) = text.split_once('\n').ok_or_else(|| unreadable("it has no kind"))?;
        Ok(Self { kind, jobs })
    }

    /// Runs the jobs, which are of the type `J`, on an evaluator that has run nothing else.
    pub fn answer<J: Job>(&self, evaluator: &Evaluator) -> Result<Vec<u8>> {
        let began = Instant::now();
        let mut jobs: Vec<J> = serde_json::from_str(self.jobs).map_err(unreadable)?;
        // A job's members share one scorer, which need be made only once.
        let mut last = None;
        for model in jobs.iter_mut().flat_map(J::players) {
            *model = model.with_code_of(last.as_ref())?.supplied_by(&evaluator.scorers)?;
            last.clone_from(&model.player.scorer);
        }
        let outcomes = evaluator.run(&jobs)?;
        let seconds = began.elapsed().as_secs_f64();
        codec::encode(&Answer { outcomes, pieces: evaluator.control.pieces(), seconds })
    }
}

fn unreadable(cause: impl Display) -> Error {
    Error::Failed(format!("cannot read a task: {cause}"))
}

pub(super) fn pack<J: Job>(jobs: &[J]) -> Result<Vec<u8>> {
    Ok(format!("{}\n{}", J::KIND, json::compact(&jobs)?).into())
}

pub(super) fn unpack<J: Job>(answer: &[u8], jobs: usize) -> Result<Answer<J::Outcome>> {
    let answer = codec::decode::<Answer<_>>(answer).ok().filter(|it| it.outcomes.len() == jobs);
    answer.ok_or_else(|| Error::Failed("a worker's answer does not fit its task".into()))
}
