//! A line for each of a study's runs, with the time that the rest will take.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use indicatif::HumanDuration;

use super::{output::quoted, progress::Progress};
use crate::{
    RunFiles, Study, StudyEvent, Trial,
    report::wording::{counted, rounded},
};

pub(super) struct StudyProgress<'a> {
    progress: &'a Progress,
    dir: &'a Path,
    study: Option<Study>,
    /// How long each arm's runs have taken.
    times: Vec<Vec<Duration>>,
    /// By folder.
    unfinished: HashMap<PathBuf, Unfinished>,
    /// The most runs that have been under way together.
    at_once: usize,
}

struct Unfinished {
    arm: usize,
    began: Option<Instant>,
    /// A run that began earlier says nothing about the time that a whole one takes.
    resumed: bool,
}

impl<'a> StudyProgress<'a> {
    pub fn new(progress: &'a Progress, dir: &'a Path) -> Self {
        let (times, unfinished) = Default::default();
        Self { progress, dir, study: None, times, unfinished, at_once: 1 }
    }

    pub fn show(&mut self, event: StudyEvent) {
        let all = self.study.as_ref().map_or(0, Study::runs);
        let place = format!("run {}/{all}", all - self.unfinished.len() + 1);
        match event {
            StudyEvent::Started { study, waiting } => self.introduce(study, waiting),
            StudyEvent::RunStarted { trial, resumed } => self.start(trial, resumed),
            StudyEvent::Playing { generation, .. } => {
                self.progress
                    .begin(format!("{place}, generation {generation}{}", self.time_left()));
            }
            StudyEvent::GenerationFinished { .. } => {}
            StudyEvent::Testing { trial } => {
                self.progress.begin(format!("further tests of {}", trial.label()));
            }
            StudyEvent::Warning { trial, text } => {
                self.progress.warn(&format!("{}: {text}", trial.label()));
            }
            StudyEvent::RunFinished { trial, files } => {
                self.finish(trial);
                let (label, result, left) = (trial.label(), self.result(files), self.time_left());
                self.progress.say(&format!("{place}: {label}: {result}{left}"));
            }
        }
    }

    fn introduce(&mut self, study: &Study, waiting: &[Trial]) {
        let (arms, seeds) = (study.arms.len(), counted(study.seeds as u64, "seed"));
        let (name, folder) = (study.name(), quoted(self.dir));
        self.progress.say(&format!("{name}: {arms} arms, {seeds} each\nFolder: {folder}"));
        study.warnings().iter().for_each(|warning| self.progress.warn(warning));
        if waiting.len() < study.runs() {
            let (done, all) = (study.runs() - waiting.len(), study.runs());
            self.progress.say(&format!("{done} of its {all} runs are finished."));
        }
        let unfinished =
            |it: &Trial| (it.dir.clone(), Unfinished { arm: it.arm, began: None, resumed: false });
        self.unfinished = waiting.iter().map(unfinished).collect();
        (self.study, self.times) = (Some(study.clone()), vec![Vec::new(); arms]);
    }

    fn start(&mut self, trial: &Trial, resumed: bool) {
        if let Some(run) = self.unfinished.get_mut(&trial.dir) {
            (run.began, run.resumed) = (Some(Instant::now()), resumed);
        }
        let under_way = self.unfinished.values().filter(|run| run.began.is_some()).count();
        self.at_once = self.at_once.max(under_way);
    }

    fn finish(&mut self, trial: &Trial) {
        if let Some(run) = self.unfinished.remove(&trial.dir).filter(|run| !run.resumed) {
            self.times[run.arm].extend(run.began.map(|began| began.elapsed()));
        }
    }

    /// The time that the rest will take. An arm not timed yet is taken to be like the others.
    fn expected(&self) -> Option<Duration> {
        let mean =
            |times: &[Duration]| times.iter().sum::<Duration>().checked_div(times.len() as u32);
        let usual = mean(&self.times.concat())?;
        let by_arm: Vec<Duration> =
            self.times.iter().map(|runs| mean(runs).unwrap_or(usual)).collect();
        let left = self.unfinished.values().map(|run| {
            by_arm[run.arm].saturating_sub(run.began.map_or(Duration::ZERO, |it| it.elapsed()))
        });
        left.sum::<Duration>().checked_div(self.at_once.min(self.unfinished.len()) as u32)
    }

    /// The end of a progress line.
    fn time_left(&self) -> String {
        let Some(left) = self.expected() else { return String::new() };
        let left = HumanDuration(left.max(Duration::from_secs(1)));
        if self.unfinished.values().any(|run| self.times[run.arm].is_empty()) {
            format!("; {left} left, at a guess")
        } else {
            format!("; about {left} left")
        }
    }

    fn result(&self, run: &RunFiles) -> String {
        self.study.as_ref().zip(run.whole_test()).map_or(String::new(), |(study, test)| {
            let figure = test.figure(&study.metric);
            let bound = if figure.is_bound { "at least " } else { "" };
            format!("{bound}{} {}", rounded(figure.value), study.metric.label())
        })
    }
}
