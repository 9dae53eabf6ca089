//! Cuts a question about some models into jobs, and puts the answer together.

use std::collections::HashMap;

use super::{Executor, GameRecord, Job, Monitor, Outcome, course::ABREAST};
use crate::{Error, Result, player::Model};

/// Somewhere to run jobs, and someone to tell.
#[derive(Clone, Copy)]
pub(crate) struct Lab<'a> {
    pub executor: &'a dyn Executor,
    pub monitor: &'a Monitor,
}

impl Lab<'_> {
    /// Plays each model on each seed. Equal models are played once.
    pub fn play(
        &self,
        models: &[Model],
        seeds: &[u64],
        max_pieces: u64,
    ) -> Result<Vec<Vec<GameRecord>>> {
        let (distinct, places) = distinct(models);
        let mut jobs = Vec::new();
        for &model in &distinct {
            let size = self.games_per_job(model, distinct.len() * seeds.len());
            let job = |seeds: &[u64]| Job::Games {
                model: model.clone(),
                seeds: seeds.to_vec(),
                max_pieces,
            };
            jobs.extend(seeds.chunks(size).map(job));
        }
        let records = self.run(&jobs, |outcome| match outcome {
            Outcome::Games(records) => Some(records),
            _ => None,
        })?;
        let records = records.concat();
        Ok(places
            .iter()
            .map(|place| records[place * seeds.len()..][..seeds.len()].to_vec())
            .collect())
    }

    /// Small jobs keep every worker busy to the end, but without lookahead a job needs many games
    /// to fill its vectors.
    fn games_per_job(&self, model: &Model, games: usize) -> usize {
        let share = games.div_ceil(self.executor.workers());
        let least = if model.player.lookahead == 0 { share.min(ABREAST / 2) } else { 1 };
        (share / 32).max(least).max(1)
    }

    /// Runs jobs of one kind, and takes from each outcome what `open` finds in it.
    pub(super) fn run<T>(
        &self,
        jobs: &[Job],
        open: impl Fn(Outcome) -> Option<T>,
    ) -> Result<Vec<T>> {
        let outcomes = self.executor.execute(jobs, self.monitor)?;
        let opened: Vec<_> = outcomes.into_iter().filter_map(open).collect();
        if opened.len() != jobs.len() {
            return Err(Error::Failed(
                "the outcomes that came back are not those of the jobs sent".into(),
            ));
        }
        Ok(opened)
    }
}

/// The models that differ, and each model's place among them.
fn distinct(models: &[Model]) -> (Vec<&Model>, Vec<usize>) {
    let (mut distinct, mut places, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
    for model in models {
        let bits: Vec<_> = model.weights.iter().map(|weight| weight.to_bits()).collect();
        places.push(*seen.entry((model.game, &model.player, bits)).or_insert_with(|| {
            distinct.push(model);
            distinct.len() - 1
        }));
    }
    (distinct, places)
}
