//! Jobs on other processes or machines, behind anything that can carry bytes there and back.

mod pace;
mod task;
#[cfg(test)]
mod tests;

use std::{
    collections::HashMap,
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver},
    },
    thread::{self, ThreadId},
    time::Duration,
};

use self::pace::Pace;
pub(crate) use self::task::work;
use super::{Executor, Job, Monitor, Outcome};
use crate::{Error, Result};

/// How soon a request to stop is noticed.
const TICK: Duration = Duration::from_millis(50);
/// One task runs while the next travels.
const TASKS_PER_SLOT: usize = 2;
/// Each run holds a thread and a few open files on the driver.
const MAX_RUNS_ABREAST: usize = 64;

/// Workers that are somewhere else.
pub trait Remote: Send + Sync {
    /// How many tasks can run at once just now. It is asked often, and must not wait.
    fn slots(&self) -> usize;

    /// Has a worker carry out `task`, and gives `reply` what came of it, from any thread. The task
    /// is withdrawn when the ticket is dropped.
    fn submit(&self, task: Vec<u8>, reply: Reply) -> Result<Ticket>;
}

/// Takes a worker's answer, or the reason that there is none.
pub type Reply = Box<dyn Fn(Result<Vec<u8>>) + Send + Sync>;

/// Stands for a task for as long as its answer is wanted.
pub type Ticket = Box<dyn Send>;

/// Cuts each round of jobs into tasks, and puts the answers back in order.
pub(crate) struct Cluster {
    remote: Box<dyn Remote>,
    /// How many rounds are under way, each from its own run.
    rounds: AtomicUsize,
    /// The pace of each run's last round of about the same size. Size is what tells a generation's
    /// many short games from a validation's few long ones.
    paces: Mutex<HashMap<(ThreadId, u32), Pace>>,
}

impl Cluster {
    pub fn new(remote: Box<dyn Remote>) -> Self {
        Self { remote, rounds: AtomicUsize::new(0), paces: Mutex::default() }
    }

    /// Returns the outcomes, and the pace at which they came.
    fn play_round(
        &self,
        jobs: &[Job],
        earlier: Pace,
        monitor: &Monitor,
    ) -> Result<(Vec<Outcome>, Pace)> {
        let (sender, answers) = mpsc::channel();
        let mut outcomes = vec![None; jobs.len()];
        let mut tickets = HashMap::new();
        let (mut sent, mut pace) = (0, Pace::default());
        while pace.jobs < jobs.len() {
            monitor.check()?;
            let slots = self.workers().div_ceil(self.rounds.load(Relaxed));
            if sent < jobs.len() && tickets.len() < TASKS_PER_SLOT * slots {
                let size = pace.or(earlier).task_size(jobs.len() - sent, jobs.len(), slots);
                let (range, sender) = (sent..sent + size, sender.clone());
                let task = task::pack(&jobs[range.clone()])?;
                // No one listens once the round has been given up.
                let reply = move |answer| drop(sender.send((range.clone(), answer)));
                tickets.insert(sent, self.remote.submit(task, Box::new(reply))?);
                sent += size;
            } else if let Some((range, answer)) = next_answer(&answers, &mut tickets) {
                let answer = task::unpack(&answer?, range.len())?;
                pace =
                    Pace { jobs: pace.jobs + range.len(), seconds: pace.seconds + answer.seconds };
                monitor.add_pieces(answer.pieces);
                for (place, outcome) in outcomes[range].iter_mut().zip(answer.outcomes) {
                    *place = Some(outcome);
                    monitor.finish_job();
                }
            }
        }
        let outcomes = outcomes.into_iter().collect::<Option<_>>();
        Ok((outcomes.ok_or_else(|| Error::Failed("a job was never answered".into()))?, pace))
    }
}

type Answer = (Range<usize>, Result<Vec<u8>>);

/// Waits a moment for an answer. A task that is answered twice counts once.
fn next_answer(answers: &Receiver<Answer>, tickets: &mut HashMap<usize, Ticket>) -> Option<Answer> {
    answers.recv_timeout(TICK).ok().filter(|(range, _)| tickets.remove(&range.start).is_some())
}

impl Executor for Cluster {
    fn execute(&self, jobs: &[Job], monitor: &Monitor) -> Result<Vec<Outcome>> {
        let paces = || self.paces.lock().unwrap_or_else(PoisonError::into_inner);
        let kind = (thread::current().id(), jobs.len().max(1).ilog2());
        let earlier = paces().get(&kind).copied().unwrap_or_default();
        monitor.start_batch(jobs.len());
        self.rounds.fetch_add(1, Relaxed);
        let played = self.play_round(jobs, earlier, monitor);
        self.rounds.fetch_sub(1, Relaxed);
        let (outcomes, pace) = played?;
        paces().insert(kind, pace);
        Ok(outcomes)
    }

    fn workers(&self) -> usize {
        self.remote.slots().max(1)
    }

    /// A run may be down to one long game, or be drawing its plots.
    fn runs_abreast(&self) -> usize {
        (self.workers() + 1).min(MAX_RUNS_ABREAST)
    }
}
