use std::sync::Arc;

use super::*;
use crate::measure::{Lab, Threads};

/// Three slots, which treat each task as the function says.
struct Carrier<F>(F);

impl<F: Fn(Vec<u8>, Reply) -> Ticket + Send + Sync> Remote for Carrier<F> {
    fn slots(&self) -> usize {
        3
    }

    fn submit(&self, task: Vec<u8>, reply: Reply) -> Result<Ticket> {
        Ok(self.0(task, reply))
    }
}

fn signature(
    monitor: &Monitor,
    carry: impl Fn(Vec<u8>, Reply) -> Ticket + Send + Sync + 'static,
) -> Result<String> {
    Lab { executor: &Cluster::new(Box::new(Carrier(carry))), monitor }.signature()
}

#[test]
fn answers_that_come_late_or_twice_give_the_local_results() {
    let (here, there) = (&Monitor::default(), &Monitor::default());
    let local = Lab { executor: &Threads::new(Some(1)).unwrap(), monitor: here }.signature();
    let tasks = AtomicUsize::new(0);
    let remote = signature(there, move |task, reply| {
        let delay = Duration::from_millis(30 * (2 - tasks.fetch_add(1, Relaxed) as u64 % 3));
        Box::new(thread::spawn(move || {
            thread::sleep(delay);
            (0..2).for_each(|_| reply(work(&task, &Monitor::default())));
        }))
    });
    assert_eq!(remote.unwrap(), local.unwrap());
    assert_eq!(there.pieces(), here.pieces());
}

#[test]
fn an_answer_to_another_task_is_an_error() {
    let outcome = signature(&Monitor::default(), |_, reply| {
        reply(work(b"[]", &Monitor::default()));
        Box::new(())
    });
    assert_eq!(outcome.unwrap_err().to_string(), "a worker's answer does not fit its task");
}

#[test]
fn stopping_withdraws_the_tasks_that_are_out() {
    let monitor = Arc::new(Monitor::default());
    let ticket = Arc::clone(&monitor);
    let outcome = signature(&monitor, move |_, _| {
        ticket.stop();
        Box::new(Arc::clone(&ticket))
    });
    assert!(matches!(outcome, Err(Error::Interrupted)));
    assert_eq!(Arc::strong_count(&monitor), 1);
}
