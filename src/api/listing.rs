//! The table of the runs and studies in some folders.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::{
    Error, Result,
    experiment::{Profile, contrasts, differing_keys},
    json,
    settings::{Document, Syntax},
    store::{
        Glance, Links, Table,
        names::{CHECKPOINT, EXPERIMENT, GENERATIONS, LOCK, MANIFEST},
        usual_home,
    },
    study::{COMPARISON, Study, Trial},
};

/// How many folders down a run may lie.
const DEPTH: usize = 4;

/// What a folder holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ListedKind {
    /// One experiment with one seed.
    Run,
    /// Several experiments over many seeds.
    Study,
}

/// How far a run or a study has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ListedState {
    /// It has its results.
    Finished,
    /// It was stopped, or is still under way.
    Unfinished,
    /// Its files cannot be read, or are not as it left them.
    Damaged,
}

/// A row of [`runs`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Listed {
    /// Where it is.
    #[serde(serialize_with = "as_text")]
    pub folder: PathBuf,
    /// A run or a study.
    pub kind: ListedKind,
    /// That of its settings, unless they cannot be read.
    pub name: Option<String>,
    /// Whether it has ended.
    pub state: ListedState,
    /// A run's seed.
    pub seed: Option<u64>,
    /// The generations that a run has finished, or the runs that a study has.
    pub done: Option<u64>,
    /// How many of those it is to have, if a number ends it.
    pub planned: Option<u64>,
    /// What `result` measures, in words.
    pub metric: Option<String>,
    /// The champion's test, or the interquartile mean of a study's highest arm.
    pub result: Option<f64>,
    /// Whether `result` is only a lower bound.
    pub is_bound: bool,
    /// The arm that a study's `result` is of. It need not have won a verdict.
    pub arm: Option<String>,
    /// What is wrong with a damaged one.
    pub problem: Option<String>,
    /// The most telling of `differs` in a few words, such as `population=50`.
    pub label: String,
    /// Its value of each key in which the listed runs differ. Studies are set against each other,
    /// by the settings that all their arms share.
    pub differs: Map<String, Value>,
    #[serde(skip)]
    profile: Option<Profile>,
}

fn as_text<S: Serializer>(path: &Path, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&path.to_string_lossy())
}

/// Lists the runs and studies in these folders, by path. With no folder, it looks in `results/runs`.
/// One that is damaged gets a row that says so.
pub fn runs(folders: &[impl AsRef<Path>]) -> Result<Vec<Listed>> {
    list_runs(folders, Links::Followed)
}

/// [`runs`], which need not follow links.
pub(crate) fn list_runs(folders: &[impl AsRef<Path>], links: Links) -> Result<Vec<Listed>> {
    let mut found = Vec::new();
    for folder in folders.iter().map(AsRef::as_ref) {
        folder.read_dir().map_err(|cause| {
            Error::Input(format!("cannot list the runs in {}: {cause}", folder.display()))
        })?;
        find(folder, DEPTH, links, &mut found);
    }
    if folders.is_empty() {
        find(&usual_home(), DEPTH, links, &mut found);
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found.dedup();
    found.retain(|(dir, _)| links.let_use(dir));
    let mut rows: Vec<_> =
        found.into_par_iter().map(|(dir, kind)| Listed::read(dir, kind)).collect();
    for kind in [ListedKind::Run, ListedKind::Study] {
        set_against_each_other(rows.iter_mut().filter(|row| row.kind == kind));
    }
    Ok(rows)
}

fn find(dir: &Path, depth: usize, links: Links, found: &mut Vec<(PathBuf, ListedKind)>) {
    // A person's own `study.toml` or `experiment.toml` has none of our other files beside it.
    let has = |name: &str| dir.join(name).exists();
    if [EXPERIMENT, MANIFEST, GENERATIONS, CHECKPOINT]
        .into_iter()
        .filter(|name| has(name))
        .nth(1)
        .is_some()
    {
        found.push((dir.into(), ListedKind::Run));
    } else if has(COMPARISON) || Study::is_in(dir) && has(LOCK) {
        found.push((dir.into(), ListedKind::Study));
    } else if depth > 0 {
        let entries = dir.read_dir().into_iter().flatten().flatten();
        for entry in entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
            if links.let_enter(&entry.path()) && entry.path().is_dir() {
                find(&entry.path(), depth - 1, links, found);
            }
        }
    }
}

fn set_against_each_other<'a>(rows: impl Iterator<Item = &'a mut Listed>) {
    let (rows, profiles): (Vec<_>, Vec<_>) =
        rows.filter_map(|row| row.profile.take().map(|profile| (row, profile))).unzip();
    let profiles: Vec<&Profile> = profiles.iter().collect();
    let keys = differing_keys(&profiles);
    for ((row, profile), label) in rows.into_iter().zip(&profiles).zip(contrasts(&profiles)) {
        (row.differs, row.label) = (profile.values_of(&keys), label);
    }
}

impl Listed {
    fn read(folder: PathBuf, kind: ListedKind) -> Self {
        let mut row = Self {
            folder,
            kind,
            name: None,
            state: ListedState::Unfinished,
            seed: None,
            done: None,
            planned: None,
            metric: None,
            result: None,
            is_bound: false,
            arm: None,
            problem: None,
            label: String::new(),
            differs: Map::new(),
            profile: None,
        };
        let outcome = match kind {
            ListedKind::Run => row.read_run(),
            ListedKind::Study => row.read_study(),
        };
        if let Err(error) = outcome {
            (row.state, row.problem) = (ListedState::Damaged, Some(error.to_string()));
        }
        row
    }

    fn read_run(&mut self) -> Result<()> {
        let Glance { experiment, generations, is_finished, result } = Glance::at(&self.folder)?;
        (self.name, self.seed) = (Some(experiment.name.clone()), Some(experiment.seed));
        (self.done, self.planned) = (Some(generations), experiment.generations());
        self.metric = Some(experiment.champion.metric.label());
        self.profile = Some(experiment.profile()?);
        if is_finished {
            self.state = ListedState::Finished;
        }
        if let Some(figure) = result {
            (self.result, self.is_bound) = (Some(figure.value), figure.is_bound);
        }
        Ok(())
    }

    fn read_study(&mut self) -> Result<()> {
        #[derive(Deserialize)]
        struct Verdicts {
            arms: Vec<Arm>,
        }
        #[derive(Deserialize)]
        struct Arm {
            name: String,
            interquartile_mean: Option<Mean>,
        }
        #[derive(Deserialize)]
        struct Mean {
            value: f64,
            is_bound: bool,
        }
        let study = Study::stored(&self.folder)?;
        (self.name, self.metric) = (Some(study.name.clone()), Some(study.metric.label()));
        self.planned = Some(study.runs() as u64);
        self.profile = Some(study.profile()?);
        let path = self.folder.join(COMPARISON);
        if !path.exists() {
            self.done = Some(study.trials(&self.folder).filter(Trial::is_finished).count() as u64);
            return Ok(());
        }
        let Verdicts { arms } = Document::read(path, Syntax::Json)?.parse()?;
        (self.state, self.done) = (ListedState::Finished, self.planned);
        let means = arms.into_iter().filter_map(|arm| Some((arm.name, arm.interquartile_mean?)));
        if let Some((arm, mean)) = means.max_by(|(_, a), (_, b)| a.value.total_cmp(&b.value)) {
            (self.arm, self.result, self.is_bound) = (Some(arm), Some(mean.value), mean.is_bound);
        }
        Ok(())
    }

    /// The rows as a flat table, with a column for each key of `differs`.
    pub fn table(rows: &[Self]) -> Result<Table> {
        let flat = |row: &Self| {
            let Value::Object(mut cells) = json::tree(row)? else { unreachable!("it is a struct") };
            cells.shift_remove("differs");
            cells.extend(row.differs.clone());
            Ok(cells)
        };
        Table::of(rows.iter().map(flat).collect::<Result<Vec<_>>>()?)
    }
}
