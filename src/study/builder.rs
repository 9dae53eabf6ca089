//! Putting a study together from experiments, files and sweeps.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::{
    STUDY, Study,
    file::{StudyFile, take_own},
    one_test::share_test,
    settings::Arm,
    sweep::{Settings, sweep_points},
};
use crate::{
    Error, Result,
    experiment::Experiment,
    settings::{Document, Override, Syntax},
};

/// Makes a [`Study`]. Nothing is read or checked until [`Self::build`].
///
/// ```
/// use evomino::{Experiment, StudyBuilder};
///
/// let study = StudyBuilder::default()
///     .arm("small", Experiment::preset("neuro")?)
///     .sweep("evolution.ga.mutation_rate", [0.01, 0.05, 0.2])
///     .seeds(6)
///     .set("game.height=8")
///     .build()?;
/// assert_eq!(study.runs(), 18);
/// # Ok::<(), evomino::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct StudyBuilder {
    sources: Vec<Source>,
    sweep: Settings,
    tests: Settings,
    overrides: Vec<Override>,
    /// The first thing that was wrong with the arguments.
    fault: Option<Error>,
}

#[derive(Debug)]
enum Source {
    Path(PathBuf),
    Arm(Box<Arm>),
}

impl StudyBuilder {
    /// Adds an arm.
    pub fn arm(mut self, name: &str, experiment: Experiment) -> Self {
        self.sources.push(Source::Arm(Box::new(Arm::new(name, experiment))));
        self
    }

    /// Adds a preset, an experiment file or a run folder as an arm. As the only source, it may
    /// also be a study's file or folder.
    pub fn source(mut self, source: impl Into<PathBuf>) -> Self {
        self.sources.push(Source::Path(source.into()));
        self
    }

    /// Tries each arm with each of these values of a key. Several sweeps try every combination.
    pub fn sweep<T: Serialize>(self, key: &str, values: impl IntoIterator<Item = T>) -> Self {
        self.sweep_over(key, &values.into_iter().collect::<Vec<T>>(), |values| values)
    }

    /// Like [`Self::sweep`], with a label for each value. The labels name the arms.
    pub fn labelled_sweep<'a, T: Serialize>(
        self,
        key: &str,
        values: impl IntoIterator<Item = (&'a str, T)>,
    ) -> Self {
        let (labels, values): (Vec<&str>, Vec<T>) = values.into_iter().unzip();
        self.sweep_over(key, &values, |values| labels.into_iter().zip(values).collect::<Value>())
    }

    fn sweep_over<V: Into<Value>>(
        mut self,
        key: &str,
        values: &impl Serialize,
        arrange: impl FnOnce(Vec<Value>) -> V,
    ) -> Self {
        // By way of text, so that an `f32` keeps its short decimal form.
        match serde_json::to_string(values).and_then(|text| serde_json::from_str(&text)) {
            Ok(values) => drop(self.sweep.insert(key.into(), arrange(values).into())),
            Err(cause) => drop(self.fault.get_or_insert(Error::Input(format!("`{key}`: {cause}")))),
        }
        self
    }

    /// Adds a further test, which every champion takes with these changes, such as `"game.height=12"`.
    pub fn test(mut self, name: &str, changes: &[impl AsRef<str>]) -> Self {
        let mut document = Document::from_toml("", name);
        for change in changes {
            document = document.and_then(|mut it| it.set(change.as_ref()).map(|()| it));
        }
        match document.and_then(|document| document.parse()) {
            Ok(table) => drop(self.tests.insert(name.into(), table)),
            Err(error) => drop(self.fault.get_or_insert(error)),
        }
        self
    }

    /// Gives each arm so many runs. The default is 10.
    pub fn seeds(mut self, seeds: usize) -> Self {
        self.overrides.push(Override::new("seeds", seeds));
        self
    }

    /// Ends each run after so many training pieces, in place of its number of generations.
    pub fn budget(mut self, pieces: u64) -> Self {
        self.overrides.push(Override::new("budget", pieces));
        self
    }

    /// Overrides a key of the study, such as `"baseline=small"`, or of every arm, such as
    /// `"game.height=8"`.
    pub fn set(mut self, assignment: &str) -> Self {
        match Override::parse(assignment) {
            Ok(changes) => self.overrides.extend(changes),
            Err(error) => drop(self.fault.get_or_insert(error)),
        }
        self
    }

    /// Reads the sources, expands the sweeps, and checks every arm.
    pub fn build(mut self) -> Result<Study> {
        self.fault.take().map_or(Ok(()), Err)?;
        let mut study = self.of_sources()?;
        study.add_tests(&self.tests)?;
        Ok(study)
    }

    fn of_sources(&self) -> Result<Study> {
        let [Source::Path(source)] = &self.sources[..] else { return self.of_experiments() };
        let path = if source.is_dir() { &source.join(STUDY) } else { source };
        let document = path.exists().then(|| Document::read(path, Syntax::Toml)).transpose()?;
        let is_experiment = |document: &Document| {
            document.get("arms").is_none() && Experiment::find(source, &[]).is_ok()
        };
        match document {
            Some(document) if !is_experiment(&document) => {
                Study::read(document, path, &self.sweep, &self.overrides)
            }
            _ if !self.sweep.is_empty()
                || self.overrides.iter().any(|it| it.key() == "leave_one_out") =>
            {
                self.of_experiments()
            }
            _ => Err(Error::Input(format!(
                "`{}` is not a study file; give one, or two or more presets or experiment files",
                source.display()
            ))),
        }
    }

    fn of_experiments(&self) -> Result<Study> {
        let mut document = Document::from_toml("", "the study")?;
        let overrides = take_own(&mut document, &self.overrides)?;
        let file: StudyFile = document.parse()?;
        let blame = |invalid| document.blame(invalid);
        let points = sweep_points(&self.sweep, Path::new(""), &overrides).map_err(blame)?;
        file.check(self.sources.len() * points.len()).map_err(blame)?;

        let mut by_source = Vec::new();
        for source in &self.sources {
            let experiments = points.iter().map(|point| {
                source
                    .resolve(&[&file.budget_overrides()[..], &point.overrides, &overrides].concat())
            });
            by_source.push(experiments.collect::<Result<Vec<_>>>()?);
        }
        let names = self.names(&by_source.iter().map(|all| all[0].name()).collect::<Vec<_>>());
        let mut arms = Vec::new();
        for (name, experiments) in names.iter().zip(by_source) {
            let at_points = points.iter().zip(experiments);
            arms.extend(
                at_points.map(|(point, experiment)| point.mark(Arm::new(name, experiment))),
            );
        }
        let name = match &names[..] {
            [only] if file.leave_one_out => format!("{only} ablation"),
            [only] => format!("{only} sweep"),
            [a, b] if a.len() + b.len() < 100 => format!("{a} vs {b}"),
            _ => format!("{} experiments", names.len()),
        };
        share_test(&mut arms, file.metric.as_ref()).map_err(blame)?;
        file.into_study(name, arms).map_err(blame)
    }

    /// A name for each source, given the names of their experiments.
    fn names(&self, own_names: &[&str]) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for (source, &own) in self.sources.iter().zip(own_names) {
            let path = match source {
                Source::Arm(arm) => {
                    names.push(arm.name.clone());
                    continue;
                }
                Source::Path(path) => path,
            };
            // Files copied from one preset share its name, so theirs must tell them apart.
            let shared = own_names.iter().filter(|&&other| other == own).count() > 1;
            let stem = path.file_stem().filter(|_| shared).map(|stem| stem.to_string_lossy());
            let mut name = stem.map_or_else(|| own.into(), String::from);
            while names.contains(&name) {
                name += &format!(" #{}", names.len() + 1);
            }
            names.push(name);
        }
        names
    }
}

impl Source {
    fn resolve(&self, overrides: &[Override]) -> Result<Experiment> {
        match self {
            Self::Path(path) => Experiment::find(path, overrides),
            Self::Arm(arm) => arm.experiment.with(overrides),
        }
    }
}
