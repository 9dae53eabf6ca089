//! Runs jobs, here or on a cluster. Whoever asks does not know which.

use std::{collections::HashMap, sync::Arc};

use super::{Job, JobControl, Remote, cluster::Cluster, threads::Threads};
use crate::{Result, player::Model, scorer::Scorers};

/// Somewhere to run jobs, and someone to tell. Each kind of job adds its own methods.
pub(crate) struct Evaluator {
    executor: Executor,
    pub control: JobControl,
    /// For the models that are read from files or tasks.
    pub scorers: Scorers,
}

enum Executor {
    /// The thread that asks, which is all that some platforms have.
    Caller,
    Threads(Threads),
    Cluster(Cluster),
}

impl Evaluator {
    /// `None` takes a thread for each core. A single thread is the caller's own.
    pub fn on_threads(threads: Option<usize>, control: JobControl) -> Result<Self> {
        let executor = match threads.unwrap_or_else(Threads::cores) {
            1 => Executor::Caller,
            count => Executor::Threads(Threads::new(count)?),
        };
        Ok(Self { executor, control, scorers: Scorers::default() })
    }

    pub fn on_cluster(remote: Arc<dyn Remote>, control: JobControl) -> Self {
        Self {
            executor: Executor::Cluster(Cluster::new(remote)),
            control,
            scorers: Scorers::default(),
        }
    }

    /// The outcome of each job, in the order of the jobs.
    pub fn run<J: Job>(&self, jobs: &[J]) -> Result<Vec<J::Outcome>> {
        match &self.executor {
            Executor::Caller => self.run_in_turn(jobs),
            Executor::Threads(threads) => threads.execute(jobs, &self.control),
            Executor::Cluster(cluster) => cluster.execute(jobs, &self.control),
        }
    }

    fn run_in_turn<J: Job>(&self, jobs: &[J]) -> Result<Vec<J::Outcome>> {
        self.control.start_batch(jobs.len());
        let run = |job: &J| {
            self.control.check()?;
            let outcome = job.run(&self.control);
            self.control.finish_job();
            outcome
        };
        jobs.iter().map(run).collect()
    }

    pub fn run_one<J: Job>(&self, job: J) -> Result<J::Outcome> {
        Ok(self.run(&[job])?.remove(0))
    }

    /// How many jobs can run at once. It decides how finely work is cut, and never a result.
    pub fn workers(&self) -> usize {
        match &self.executor {
            Executor::Caller => 1,
            Executor::Threads(threads) => threads.workers(),
            Executor::Cluster(cluster) => cluster.workers(),
        }
    }

    /// How many of a study's runs it takes to keep the workers busy.
    pub fn runs_at_once(&self) -> usize {
        match &self.executor {
            Executor::Caller | Executor::Threads(_) => 1,
            Executor::Cluster(cluster) => cluster.runs_at_once(),
        }
    }

    /// A record for each model and seed. Equal models are played once. `size` gives the seeds of
    /// one job, from the number of records.
    pub fn each_on_each<T: Clone, J: Job<Outcome = Vec<T>>>(
        &self,
        models: &[Model],
        seeds: &[u64],
        size: impl Fn(&Model, usize) -> usize,
        job: impl Fn(Model, Vec<u64>) -> J,
    ) -> Result<Vec<Vec<T>>> {
        self.of_distinct(models, seeds, |distinct| {
            let mut jobs = Vec::new();
            for &model in distinct {
                let size = size(model, distinct.len() * seeds.len());
                jobs.extend(seeds.chunks(size).map(|seeds| job(model.clone(), seeds.into())));
            }
            jobs
        })
    }

    /// The same from any `jobs` for the models that differ, whose records come model by model.
    pub fn of_distinct<T: Clone, J: Job<Outcome = Vec<T>>>(
        &self,
        models: &[Model],
        seeds: &[u64],
        jobs: impl FnOnce(&[&Model]) -> Vec<J>,
    ) -> Result<Vec<Vec<T>>> {
        let (distinct, places) = distinct(models);
        self.control.set_models(distinct.len());
        let records = self.run(&jobs(&distinct))?.concat();
        let of_model = |place| records[place * seeds.len()..][..seeds.len()].to_vec();
        Ok(places.into_iter().map(of_model).collect())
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
