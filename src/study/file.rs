//! The study file: reading one, and writing a study as one that needs no other file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    STUDY, Study,
    one_test::{metric_of, share_test},
    pairs::{self, Pair},
    settings::{Arm, MAX_ARMS, check_name},
    sweep::{Settings, ablate, check_labels, overrides_in, sweep_points},
};
use crate::{
    Error, Result,
    error::Invalid,
    experiment::{Author, Experiment, FORMAT, MAX_INTEGER, Metric},
    measure::compare::MAX_SEEDS,
    settings::{self, Document, Override, Syntax, is_within},
    store::migrate_study,
};

/// An override of one of these is for the study. Any other is for each of its arms.
const OWN_KEYS: [&str; 10] = [
    "name",
    "description",
    "seeds",
    "first_seed",
    "budget",
    "placement_budget",
    "metric",
    "baseline",
    "references",
    "leave_one_out",
];

#[derive(Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct StudyFile {
    format: u32,
    name: Option<String>,
    description: String,
    seeds: usize,
    first_seed: u64,
    /// Training pieces per run, in place of a number of generations.
    #[serde(skip_serializing)]
    budget: Option<u64>,
    /// The same in placements scored.
    #[serde(skip_serializing)]
    placement_budget: Option<u64>,
    /// By default, the one that the arms choose their champions by.
    pub metric: Option<Metric>,
    /// Every pair, unless this or one of the next two chooses some.
    pairs: Option<Vec<Vec<String>>>,
    #[serde(skip_serializing)]
    baseline: Option<String>,
    #[serde(skip_serializing)]
    pub leave_one_out: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    references: Vec<String>,
    #[serde(skip_serializing_if = "Settings::is_empty")]
    tests: Settings,
    #[serde(skip_serializing)]
    set: Settings,
    #[serde(skip_serializing)]
    sweep: Settings,
    #[serde(skip_serializing)]
    arms: Vec<ArmEntry>,
}

impl Default for StudyFile {
    fn default() -> Self {
        Self {
            format: FORMAT,
            name: None,
            description: String::new(),
            seeds: 10,
            first_seed: 1,
            budget: None,
            metric: None,
            pairs: None,
            placement_budget: None,
            baseline: None,
            leave_one_out: false,
            references: Vec::new(),
            tests: Settings::new(),
            set: Settings::new(),
            sweep: Settings::new(),
            arms: Vec::new(),
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ArmEntry {
    name: Option<String>,
    /// A preset, a path, or a table that holds the experiment itself.
    experiment: Value,
    set: Settings,
    /// These three are those of an [`Arm`], as a study's folder stores it.
    group: Option<String>,
    folder: Option<String>,
    swept: Settings,
}

impl Study {
    /// The study that `dir` holds the results of.
    pub(crate) fn stored(dir: &Path) -> Result<Self> {
        let path = dir.join(STUDY);
        Self::read(Document::read(&path, Syntax::Toml)?, &path, &Settings::new(), &[])
    }

    /// The study as a file with every setting of every arm.
    pub fn to_toml(&self) -> Result<String> {
        #[derive(Serialize)]
        struct Stored<'a> {
            arms: &'a [Arm],
        }
        let names = |pair: &[usize; 2]| pair.map(|arm| self.arms[arm].name.clone()).to_vec();
        let chosen = self.pairs != pairs::all(self.arms.len());
        let head = StudyFile {
            name: Some(self.name.clone()),
            description: self.description.clone(),
            seeds: self.seeds,
            first_seed: self.first_seed,
            metric: Some(self.metric.clone()),
            pairs: chosen.then(|| self.pairs.iter().map(names).collect()),
            references: self.references.clone(),
            tests: self.tests_table(),
            ..StudyFile::default()
        };
        Ok(settings::to_toml(&head)? + "\n" + &settings::to_toml(&Stored { arms: &self.arms })?)
    }

    /// `sweep` is added to the file's own.
    pub(super) fn read(
        mut document: Document,
        path: &Path,
        sweep: &Settings,
        overrides: &[Override],
    ) -> Result<Self> {
        // Before anything else, since a later format may have keys that this one would refuse.
        migrate_study(&mut document)?;
        let overrides = take_own(&mut document, overrides)?;
        let file: StudyFile = document.parse()?;
        let blame = |invalid| document.blame(invalid);
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut swept = file.sweep.clone();
        swept.extend(sweep.clone());
        let points = sweep_points(&swept, folder, &overrides).map_err(blame)?;
        file.check(file.arms.len() * points.len()).map_err(blame)?;
        let shared = overrides_in(&file.set, folder).map_err(|it| blame(it.within("set")))?;

        let is_stored = path.ends_with(STUDY)
            && file.arms.iter().all(|arm| arm.experiment.get("format").is_some());
        let author = if is_stored { Author::Store } else { Author::User };

        let mut arms = Vec::new();
        for (index, entry) in file.arms.iter().enumerate() {
            let in_arm =
                |error: Error| blame(Invalid::new(format!("arms[{index}]"), error.to_string()));
            let own =
                overrides_in(&entry.set, folder).map_err(|it| in_arm(it.within("set").into()))?;
            for point in &points {
                let all = [&file.budget_overrides(), &shared, &own, &point.overrides, &overrides];
                let all: Vec<Override> = all.into_iter().flatten().cloned().collect();
                let experiment = entry.resolve(author, folder, &all).map_err(in_arm)?;
                let name = entry.name.as_ref().unwrap_or(&experiment.name).trim();
                let (group, swept) = (entry.group.clone(), entry.swept.clone());
                let folder = entry.folder.clone().filter(|_| points.len() == 1);
                check_labels(&swept, &overrides).map_err(blame)?;
                arms.push(point.mark(Arm { name: name.into(), group, folder, swept, experiment }));
            }
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into();
        // Runs that are stored have had their tests, unless a change has implied a new cap.
        let has_new_cap =
            |arm: &Arm| arm.experiment.origin.implied.contains(&"champion.max_pieces");
        if !is_stored || arms.iter().any(has_new_cap) {
            share_test(&mut arms, file.metric.as_ref()).map_err(blame)?;
        }
        file.into_study(stem, arms).map_err(blame)
    }
}

impl StudyFile {
    pub fn check(&self, arms: usize) -> Result<(), Invalid> {
        Invalid::unless_in("format", self.format, FORMAT..=FORMAT)?;
        Invalid::unless_in("seeds", self.seeds, 1..=MAX_SEEDS)?;
        Invalid::unless_in("first_seed", self.first_seed, 0..=MAX_INTEGER - MAX_SEEDS as u64)?;
        Invalid::unless_in("budget", self.budget.unwrap_or(1), 1..=MAX_INTEGER)?;
        Invalid::unless_in(
            "placement_budget",
            self.placement_budget.unwrap_or(1),
            1..=MAX_INTEGER,
        )?;
        // An ablation makes several arms of one.
        check_count(if self.leave_one_out && arms == 1 { 2 } else { arms })
    }

    /// What the budgets mean for each arm.
    pub fn budget_overrides(&self) -> Vec<Override> {
        let budgets = [
            ("training.budget", self.budget),
            ("training.placement_budget", self.placement_budget),
        ];
        let overrides = budgets.into_iter().filter_map(|(key, budget)| {
            Some([Override::new(key, budget?), Override::new("training.generations", "unlimited")])
        });
        overrides.flatten().collect()
    }

    pub fn into_study(self, default_name: String, mut arms: Vec<Arm>) -> Result<Study, Invalid> {
        let name = self.name.clone().unwrap_or(default_name);
        check_name("name", &name)?;
        if self.leave_one_out {
            let ablated = arms.into_iter().map(|arm| ablate(Arm { folder: None, ..arm }));
            let ablated = ablated.collect::<Result<Vec<_>>>();
            arms = ablated.map_err(|it| Invalid::new("leave_one_out", it.to_string()))?.concat();
            share_test(&mut arms, None)?;
        }
        check_arms(&arms)?;
        arms.iter_mut().for_each(|arm| arm.experiment.seed = self.first_seed);
        let pairs = self.pairs_of(&arms)?;
        let metric = metric_of(self.metric.clone(), &arms, &pairs)?;
        let Self { description, seeds, first_seed, references, tests: tables, .. } = self;
        let tests = Vec::new();
        let mut study =
            Study { name, description, seeds, first_seed, metric, arms, pairs, references, tests };
        study.add_tests(&tables)?;
        for name in &study.references {
            study.reference_model(name).map_err(|it| Invalid::new("references", it.to_string()))?;
        }
        Ok(study)
    }

    fn pairs_of(&self, arms: &[Arm]) -> Result<Vec<Pair>, Invalid> {
        let listed = self.pairs.as_ref().map(|names| pairs::listed(names, arms)).transpose();
        let based = self.baseline.as_ref().map(|name| pairs::against(name, arms)).transpose();
        let mut chosen = listed.map_err(|it| Invalid::new("pairs", it))?.unwrap_or_default();
        let based = based.map_err(|it| Invalid::new("baseline", it))?;
        let ablated = self.leave_one_out.then(|| pairs::of_ablation(arms));
        for pair in based.into_iter().chain(ablated).flatten() {
            if !pairs::has(&chosen, pair) {
                chosen.push(pair);
            }
        }
        Ok(if chosen.is_empty() { pairs::all(arms.len()) } else { chosen })
    }
}

fn check_count(arms: usize) -> Result<(), Invalid> {
    let problem = format!("there must be 2 to {MAX_ARMS}, sweeps counted in, not {arms}");
    if (2..=MAX_ARMS).contains(&arms) { Ok(()) } else { Err(Invalid::new("arms", problem)) }
}

fn check_arms(arms: &[Arm]) -> Result<(), Invalid> {
    check_count(arms.len())?;
    for (index, arm) in arms.iter().enumerate() {
        check_name("arms.name", &arm.name)?;
        let (earlier, folder) = (&arms[..index], arm.folder(index));
        if earlier.iter().any(|other| other.name == arm.name) {
            let problem = format!("two are named `{}`; give each its own `name`", arm.name);
            return Err(Invalid::new("arms", problem));
        }
        let is_plain =
            !folder.is_empty() && folder.chars().all(|it| it.is_alphanumeric() || it == '-');
        if !is_plain
            || earlier.iter().enumerate().any(|(index, other)| other.folder(index) == folder)
        {
            let problem = "must be letters, digits and hyphens, and no other arm's";
            return Err(Invalid::new("arms.folder", problem));
        }
    }
    Ok(())
}

impl ArmEntry {
    fn resolve(&self, author: Author, folder: &Path, overrides: &[Override]) -> Result<Experiment> {
        match &self.experiment {
            Value::String(source) => {
                let (beside, source) = (folder.join(source.trim()), source.trim());
                let is_bare_word = !beside.exists() && !source.contains(['.', '/']);
                if is_bare_word || !beside.is_file() && Experiment::preset(source).is_ok() {
                    Experiment::from_preset(source, overrides)
                } else {
                    Experiment::find(&beside, overrides)
                }
            }
            table @ Value::Object(_) => Experiment::from_document(
                Document::of(table, "`experiment`")?,
                author,
                folder,
                overrides,
            ),
            _ => Err(Error::Input("`experiment` must be a preset, a path or a table".into())),
        }
    }
}

/// Applies the overrides that are for the study itself, and returns the rest.
pub(super) fn take_own(document: &mut Document, overrides: &[Override]) -> Result<Vec<Override>> {
    let mut rest = Vec::new();
    for change in overrides {
        match change.key().as_str() {
            "seed" => document.apply(&[change.for_key("first_seed")])?,
            // A folder stores its baseline as pairs, which a new one replaces.
            "baseline" => {
                document.set_value("pairs", Value::Null)?;
                document.apply(std::slice::from_ref(change))?;
            }
            key if OWN_KEYS.contains(&key) || is_within(key, "tests") => {
                document.apply(std::slice::from_ref(change))?
            }
            _ => rest.push(change.clone()),
        }
    }
    Ok(rest)
}
