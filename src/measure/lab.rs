//! Cuts a question about some models into jobs, and puts the answer together.

use std::collections::HashMap;

use super::{Executor, GameRecord, Job, MatchRecord, Monitor, Outcome, course::ABREAST};
use crate::{Error, Result, bridge::Cartridge, player::Model};

/// Enough to pay for setting up two players.
const MATCHES_PER_JOB: usize = 16;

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
        let size = |model: &Model, games| self.games_per_job(model, games);
        let job = |model: &Model, seeds: &[u64]| Job::Games {
            model: model.clone(),
            seeds: seeds.into(),
            max_pieces,
        };
        self.each_on_each(models, seeds, size, job, |outcome| match outcome {
            Outcome::Games(records) => Some(records),
            _ => None,
        })
    }

    /// The same in the emulator.
    pub fn emulate(
        &self,
        models: &[Model],
        rom: &Cartridge,
        seeds: &[u64],
        max_pieces: u64,
    ) -> Result<Vec<Vec<GameRecord>>> {
        let job = |model: &Model, seeds: &[u64]| Job::Emulated {
            model: model.clone(),
            rom: rom.clone(),
            seed: seeds[0],
            max_pieces,
        };
        self.each_on_each(
            models,
            seeds,
            |_, _| 1,
            job,
            |outcome| match outcome {
                Outcome::Emulated(record) => Some(vec![record]),
                _ => None,
            },
        )
    }

    /// Plays each model against one opponent, a match on each seed.
    pub fn matches(
        &self,
        models: &[Model],
        opponent: &Model,
        seeds: &[u64],
        max_rounds: u64,
    ) -> Result<Vec<Vec<MatchRecord>>> {
        let job = |model: &Model, seeds: &[u64]| {
            let models = Box::new([model.clone(), opponent.clone()]);
            Job::Matches { models, seeds: seeds.into(), max_rounds }
        };
        self.each_on_each(
            models,
            seeds,
            |_, _| MATCHES_PER_JOB,
            job,
            |outcome| match outcome {
                Outcome::Matches(records) => Some(records),
                _ => None,
            },
        )
    }

    /// A record for each model and seed. `size` gives a job's seeds, from the number of records.
    fn each_on_each<T: Clone>(
        &self,
        models: &[Model],
        seeds: &[u64],
        size: impl Fn(&Model, usize) -> usize,
        job: impl Fn(&Model, &[u64]) -> Job,
        open: impl Fn(Outcome) -> Option<Vec<T>>,
    ) -> Result<Vec<Vec<T>>> {
        let (distinct, places) = distinct(models);
        let mut jobs = Vec::new();
        for &model in &distinct {
            let size = size(model, distinct.len() * seeds.len());
            jobs.extend(seeds.chunks(size).map(|seeds| job(model, seeds)));
        }
        let records = self.run(&jobs, open)?.concat();
        let of_model = |place| records[place * seeds.len()..][..seeds.len()].to_vec();
        Ok(places.into_iter().map(of_model).collect())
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
        let bits: Vec<_> = model.weights().iter().map(|weight| weight.to_bits()).collect();
        places.push(*seen.entry((model.game, &model.player, bits)).or_insert_with(|| {
            distinct.push(model);
            distinct.len() - 1
        }));
    }
    (distinct, places)
}
