//! What a working thread has to tell the thread that watches it.

use std::{
    mem,
    sync::{Mutex, MutexGuard, PoisonError},
};

use evomino::{Event, StudyEvent};

#[derive(Default)]
pub struct Status(Mutex<State>);

#[derive(Default)]
struct State {
    step: String,
    warnings: Vec<String>,
    /// A run's last generation, if it has one.
    limit: Option<u64>,
    /// How many of a study's runs are finished, and how many it has.
    runs: (usize, usize),
}

impl Status {
    /// What is being done, and the warnings that have come up since the last look.
    pub fn take(&self) -> (String, Vec<String>) {
        let mut state = self.lock();
        (state.step.clone(), mem::take(&mut state.warnings))
    }

    pub fn follow_run(&self, event: Event) {
        let mut state = self.lock();
        match event {
            Event::Started { experiment, .. } => state.limit = experiment.generations(),
            Event::Playing { generation, .. } => {
                let limit = state.limit.map_or(String::new(), |limit| format!("/{limit}"));
                state.step = format!("generation {generation}{limit}");
            }
            Event::Playoff => state.step = "playoff".into(),
            Event::Testing => state.step = "testing the champion".into(),
            Event::Warning(warning) => state.warnings.push(warning.into()),
            _ => {}
        }
    }

    pub fn follow_study(&self, event: StudyEvent) {
        let mut state = self.lock();
        match event {
            StudyEvent::Started { study, waiting, .. } => {
                state.runs = (study.runs() - waiting.len(), study.runs());
                state.warnings.extend(study.warnings());
            }
            StudyEvent::RunStarted { trial, .. } => state.step = trial.label().into(),
            StudyEvent::Playing { generation, .. } => {
                let (finished, all) = state.runs;
                state.step = format!("run {}/{all}, generation {generation}", finished + 1);
            }
            StudyEvent::Warning { trial, text, .. } => {
                state.warnings.push(format!("{}: {text}", trial.label()));
            }
            StudyEvent::Testing { trial, .. } => state.step = format!("testing {}", trial.label()),
            StudyEvent::RunFinished { .. } => state.runs.0 += 1,
            _ => {}
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
