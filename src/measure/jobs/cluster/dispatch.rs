//! Cuts each batch of jobs into tasks, and puts the answers back in order.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver},
    },
    thread::{self, ThreadId},
    time::Duration,
};

use super::{Remote, Ticket, task, throughput::Throughput};
use crate::{
    Error, Result,
    measure::{Job, JobControl},
};

/// How soon a request to stop is noticed.
const TICK: Duration = Duration::from_millis(50);
/// One task runs while the next travels.
const TASKS_PER_SLOT: usize = 2;
/// Each run holds a thread and a few open files on the driver.
const MAX_RUNS_AT_ONCE: usize = 64;

/// Runs jobs on a [`Remote`].
pub(crate) struct Cluster {
    remote: Arc<dyn Remote>,
    /// How many batches are under way, each from its own run.
    batches: AtomicUsize,
    /// The throughput of each run's last batch of about the same size. Size is what tells a generation's
    /// many short games from a validation's few long ones.
    throughputs: Mutex<HashMap<(ThreadId, u32), Throughput>>,
}

/// Some jobs of any kind.
struct Batch<'a> {
    jobs: usize,
    /// Makes the task for a range of them.
    pack: &'a dyn Fn(Range<usize>) -> Result<Vec<u8>>,
    unpack: Unpack<'a>,
}

/// Takes the answer for a range of jobs, and returns the pieces and the seconds that they took.
type Unpack<'a> = &'a mut dyn FnMut(Range<usize>, &[u8]) -> Result<(u64, f64)>;

impl Cluster {
    pub fn new(remote: Arc<dyn Remote>) -> Self {
        Self { remote, batches: AtomicUsize::new(0), throughputs: Mutex::default() }
    }

    pub fn execute<J: Job>(&self, jobs: &[J], control: &JobControl) -> Result<Vec<J::Outcome>> {
        let mut outcomes: Vec<_> = jobs.iter().map(|_| None).collect();
        let unpack = &mut |range: Range<usize>, answer: &[u8]| {
            let answer = task::unpack::<J>(answer, range.len())?;
            for (place, outcome) in outcomes[range].iter_mut().zip(answer.outcomes) {
                *place = Some(outcome);
            }
            Ok((answer.pieces, answer.seconds))
        };
        let pack = &|range| task::pack::<J>(&jobs[range]);
        self.run(Batch { jobs: jobs.len(), pack, unpack }, control)?;
        let outcomes = outcomes.into_iter().collect::<Option<_>>();
        outcomes.ok_or_else(|| Error::Failed("a job was never answered".into()))
    }

    fn run(&self, batch: Batch, control: &JobControl) -> Result<()> {
        let throughputs = || self.throughputs.lock().unwrap_or_else(PoisonError::into_inner);
        let kind = (thread::current().id(), batch.jobs.max(1).ilog2());
        let earlier = throughputs().get(&kind).copied().unwrap_or_default();
        control.start_batch(batch.jobs);
        self.batches.fetch_add(1, Relaxed);
        let throughput = self.deal_out(batch, earlier, control);
        self.batches.fetch_sub(1, Relaxed);
        throughputs().insert(kind, throughput?);
        Ok(())
    }

    /// Returns the throughput at which the answers came.
    fn deal_out(
        &self,
        batch: Batch,
        earlier: Throughput,
        control: &JobControl,
    ) -> Result<Throughput> {
        let (Batch { jobs, pack, unpack }, (sender, answers)) = (batch, mpsc::channel());
        let mut tickets = HashMap::new();
        let (mut sent, mut throughput) = (0, Throughput::default());
        while throughput.jobs < jobs {
            control.check()?;
            let slots = self.workers().div_ceil(self.batches.load(Relaxed));
            if sent < jobs && tickets.len() < TASKS_PER_SLOT * slots {
                let size = throughput.or(earlier).task_size(jobs - sent, jobs, slots);
                let (range, sender) = (sent..sent + size, sender.clone());
                let task = pack(range.clone())?;
                // No one listens once the batch has been given up.
                let reply = move |answer| drop(sender.send((range.clone(), answer)));
                tickets.insert(sent, self.remote.submit(task, Box::new(reply))?);
                sent += size;
            } else if let Some((range, answer)) = next_answer(&answers, &mut tickets) {
                let (pieces, seconds) = unpack(range.clone(), &answer?)?;
                throughput.jobs += range.len();
                throughput.seconds += seconds;
                control.add_pieces(pieces);
                range.for_each(|_| control.finish_job());
            }
        }
        Ok(throughput)
    }

    pub fn workers(&self) -> usize {
        self.remote.slots().max(1)
    }

    /// A run may be down to one long game, or be drawing its plots.
    pub fn runs_at_once(&self) -> usize {
        (self.workers() + 1).min(MAX_RUNS_AT_ONCE)
    }
}

type Answer = (Range<usize>, Result<Vec<u8>>);

/// Waits a moment for an answer. A task that is answered twice counts once.
fn next_answer(answers: &Receiver<Answer>, tickets: &mut HashMap<usize, Ticket>) -> Option<Answer> {
    answers.recv_timeout(TICK).ok().filter(|(range, _)| tickets.remove(&range.start).is_some())
}
