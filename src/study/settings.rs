//! A study's settings: its arms, its seeds, and the runs that they make.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer, ser};
use serde_json::{Map, Value};

use super::further::FurtherTest;
use crate::{
    Result,
    error::Invalid,
    experiment::{Experiment, Metric},
    settings::slug,
    store::names::EXPERIMENT,
};

/// The file that makes a folder a study's.
pub(crate) const STUDY: &str = "study.toml";
pub(super) const MAX_ARMS: usize = 64;
const MAX_NAME: usize = 200;

/// Several experiments, the arms, to be run over the same seeds and judged against each other.
///
/// Its files are read and its sweeps expanded, so that it depends on nothing else.
/// [`StudyBuilder`](crate::StudyBuilder) makes one.
#[derive(Debug, Clone, PartialEq)]
pub struct Study {
    pub(crate) name: String,
    pub(crate) description: String,
    /// How many runs each arm gets.
    pub(crate) seeds: usize,
    pub(crate) first_seed: u64,
    pub(crate) metric: Metric,
    pub(crate) arms: Vec<Arm>,
    /// The arms to judge against each other, as indices.
    pub(crate) pairs: Vec<[usize; 2]>,
    /// Built-in models to draw beside the arms.
    pub(crate) references: Vec<String>,
    /// Those that every champion takes after its own.
    pub(crate) tests: Vec<FurtherTest>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Arm {
    pub name: String,
    /// The name that it had before a sweep added to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The folder of its runs, if it had another name or place when they began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Each swept key, with its value or that value's label.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub swept: Map<String, Value>,
    #[serde(serialize_with = "with_record")]
    pub experiment: Experiment,
}

fn with_record<S: Serializer>(experiment: &Experiment, out: S) -> Result<S::Ok, S::Error> {
    experiment.recorded().map_err(ser::Error::custom)?.serialize(out)
}

impl Arm {
    pub fn new(name: &str, experiment: Experiment) -> Self {
        Self { name: name.into(), group: None, folder: None, swept: Map::new(), experiment }
    }

    pub fn group(&self) -> &str {
        self.group.as_ref().unwrap_or(&self.name)
    }

    /// The same arm at one value of a swept key. `suffix` is added to its name.
    pub(super) fn at(mut self, suffix: &str, key: &str, value: Value) -> Self {
        self.group = Some(self.group().into());
        self.name += suffix;
        self.swept.insert(key.into(), value);
        self
    }

    /// Where its runs are, given its place among the arms.
    pub(super) fn folder(&self, index: usize) -> String {
        self.folder.clone().unwrap_or_else(|| format!("{}-{}", index + 1, slug(&self.name)))
    }
}

pub(super) fn check_name(key: &str, name: &str) -> Result<(), Invalid> {
    if name.trim().is_empty() || name.contains(char::is_control) || name.chars().count() > MAX_NAME
    {
        return Err(Invalid::new(key, format!("must be one line of 1 to {MAX_NAME} characters")));
    }
    Ok(())
}

/// One arm at one seed: an ordinary run.
#[derive(Debug, Clone)]
pub struct Trial {
    pub(crate) arm: usize,
    pub(crate) experiment: Experiment,
    pub(crate) dir: PathBuf,
    label: String,
    arm_name: String,
}

impl Trial {
    /// The arm's name and the seed, such as `neuro, seed 3`.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The name of its arm.
    pub fn arm_name(&self) -> &str {
        &self.arm_name
    }

    /// Its settings, with its own seed.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }
}

impl Study {
    /// The name, which labels the study's folder and report.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many runs it has: one for each arm and seed.
    pub fn runs(&self) -> usize {
        self.arms.len() * self.seeds
    }

    /// Whether `dir` is the folder of a study, and not of a run.
    pub fn is_in(dir: impl AsRef<Path>) -> bool {
        let dir = dir.as_ref();
        dir.join(STUDY).is_file() && !dir.join(EXPERIMENT).exists()
    }

    /// The runs of the study in `dir`, seed by seed, so that a stopped study has favoured no arm.
    pub(crate) fn trials<'a>(&'a self, dir: &'a Path) -> impl Iterator<Item = Trial> + 'a {
        (self.first_seed..).take(self.seeds).flat_map(move |seed| {
            self.arms.iter().enumerate().map(move |(index, arm)| Trial {
                arm: index,
                arm_name: arm.name.clone(),
                label: format!("{}, seed {seed}", arm.name),
                experiment: arm.experiment.with_seed(seed),
                dir: dir.join("runs").join(arm.folder(index)).join(format!("seed-{seed}")),
            })
        })
    }

    /// The training pieces that every run may use, if that is the same for all.
    pub(crate) fn budget(&self) -> Option<u64> {
        self.shared(|experiment| experiment.training.budget).flatten()
    }

    /// The same for the placements scored.
    pub(crate) fn placement_budget(&self) -> Option<u64> {
        self.shared(|experiment| experiment.training.placement_budget).flatten()
    }

    /// Whether two arms are tested under the same cap, as all are but in a study of format 1.
    pub(super) fn has_one_cap(&self, pair: [usize; 2]) -> bool {
        let [a, b] = pair.map(|arm| self.arms[arm].experiment.champion.max_pieces);
        a == b
    }

    /// The metric of the learning curves: the study's, if every arm's validation gives it.
    pub(crate) fn curve_metric(&self) -> Metric {
        let is_own = self.arms.iter().all(|arm| arm.experiment.champion.metric == self.metric);
        if is_own || !matches!(self.metric, Metric::Formula(_)) {
            self.metric.clone()
        } else {
            Metric::Lines
        }
    }

    /// A setting, if all arms agree on it.
    pub(super) fn shared<T: PartialEq>(&self, setting: impl Fn(&Experiment) -> T) -> Option<T> {
        let first = setting(&self.arms[0].experiment);
        self.arms.iter().all(|arm| setting(&arm.experiment) == first).then_some(first)
    }

    /// What makes two studies the same one: their runs, however many and however long.
    pub(super) fn identity(&self) -> Result<String> {
        let mut identity = format!("{}\n", self.first_seed);
        for arm in &self.arms {
            identity += &format!("{}\n{}", arm.name, arm.experiment.identity()?);
        }
        Ok(identity)
    }
}
