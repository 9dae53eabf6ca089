//! From a document and its overrides to a checked experiment.

use std::{path::Path, sync::LazyLock};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Experiment, Teacher,
    implied::{SUGGESTED, imply},
    limits::MAX_INTEGER,
    manner::Manner,
    origin::{IMPLIED_KEYS, INPUTS, OPTIMIZER, Origin, Record, STAGES},
    pointless,
    training::UNLIMITED,
};
use crate::{
    Result,
    error::Invalid,
    game::Rules,
    player::{Model, PlayerSettings},
    settings::{Document, Keys, Override, canonical, is_within},
};

/// The keys that may hold a path.
pub(crate) const PATHS: [&str; 3] = ["rom", "teacher", START];
const BUDGET: &str = "training.budget";
const START: &str = "training.start";
const START_WEIGHTS: &str = "training.start_weights";

/// Who wrote a document.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Author {
    User,
    /// Some of its keys are only [`SUGGESTED`].
    Preset,
    /// A run or a study that has begun. Unless it is changed, it opens even if it is [`pointless`].
    Store,
}

/// How to read a document of the present format.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    pub author: Author,
    /// What a path in the document is relative to.
    pub folder: &'a Path,
    pub overrides: &'a [Override],
    /// Is given `training.start` or `teacher`, and the folder that it is relative to.
    pub find_model: &'a dyn Fn(&Path, &Path) -> Result<Model>,
}

impl Reading<'_> {
    pub fn read(self, mut document: Document) -> Result<Experiment> {
        let record = Record::take_from(&mut document)?;
        let record = record.unwrap_or_else(|| self.record_of_plain(&document));
        let overrides = &spelt_out(self.overrides, &document)?;
        Reading { overrides, ..self }.read_recorded(document, &record)
    }

    /// Reads an experiment's own settings again, to apply the overrides to them.
    pub fn change(self, experiment: &Experiment) -> Result<Experiment> {
        let document = as_written(experiment)?;
        let record = experiment.origin.record(&document);
        let overrides = &spelt_out(self.overrides, &document)?;
        let mut changed = Reading { overrides, ..self }.read_recorded(document, &record)?;
        changed.origin.overridden.splice(..0, experiment.origin.overridden.clone());
        let Origin { empty_file, past, implied, .. } = experiment.origin.clone();
        // These are no more stored than they were.
        let fresh = changed.origin.implied_earlier.extract_if(.., |key| implied.contains(key));
        changed.origin.implied.extend(fresh);
        changed.origin = Origin { empty_file, past, ..changed.origin };
        Ok(changed)
    }

    fn record_of_plain(self, document: &Document) -> Record {
        let left_out = IMPLIED_KEYS.into_iter().filter(|key| document.get(key).is_none());
        let elastic = document.get(BUDGET).map(|_| STAGES);
        let suggested = SUGGESTED.iter().map(|&(key, _)| key).chain(elastic);
        let suggested =
            suggested.filter(|key| self.author == Author::Preset && document.get(key).is_some());
        Record {
            implied: left_out.map(String::from).collect(),
            suggested: suggested.map(String::from).collect(),
            ..Record::default()
        }
    }

    fn read_recorded(self, original: Document, record: &Record) -> Result<Experiment> {
        let mut overridden = original.clone();
        overridden.apply(self.overrides)?;
        let is_new = |key: &str| overridden.get(key) != original.get(key);
        let folder_of = |key: &str| if is_new(key) { Path::new("") } else { self.folder };

        // 1. Stored values stand as long as nothing changes. Otherwise the implied ones follow.
        let (mut origin, yielded) = self.origin_of(record, &overridden);
        origin.overridden =
            self.overrides.iter().map(Override::key).filter(|key| is_new(key)).collect();
        let is_changed = !yielded.is_empty() || !overridden.has_values_of(&original);
        let mut document = original.clone();
        if is_changed {
            let following = record.implied.iter().map(String::as_str).chain(yielded);
            following.for_each(|key| drop(document.remove(key)));
        }
        if is_new(START) || is_new(START_WEIGHTS) {
            document.remove(START_WEIGHTS);
            origin.start = None;
        }
        self.apply_overrides(&mut document, &mut origin)?;

        // 2. The values get their types, and the files that they name are read.
        let mut experiment = parse(&document)?;
        let blame = |invalid| document.blame(invalid);
        let blame_on = |key, cause: &dyn ToString| blame(Invalid::new(key, cause.to_string()));
        // The stored settings must name the same file from any folder.
        let rom = experiment.rom.map(|rom| rom.anchored(folder_of("rom"))).transpose();
        experiment.rom = rom.map_err(|cause| blame_on("rom", &cause))?;
        if let Some(path) = experiment.teacher.as_ref().and_then(Teacher::path) {
            let teacher = (self.find_model)(Path::new(path), folder_of("teacher"));
            experiment.teacher =
                Some(Teacher::of(&teacher.map_err(|cause| blame_on("teacher", &cause))?));
        }
        let start = match (&experiment.training.start, &experiment.training.start_weights) {
            (Some(name), None) => {
                let model = (self.find_model)(Path::new(name.trim()), folder_of(START));
                let model = model.map_err(|cause| blame_on(START, &cause))?;
                origin.start = Some(Manner::of(model.player()));
                Some(model)
            }
            (None, Some(weights)) if is_changed && origin.start.is_some() => {
                Some(stored_start(&original, weights)?)
            }
            _ => None,
        };

        // 3. What was left out follows from the rest, whose board must be a valid one for that.
        experiment.game.check().map_err(|invalid| blame(invalid.within("game")))?;
        experiment.origin = origin;
        if is_new(BUDGET)
            && let Some(earlier) = original.get(BUDGET).and_then(Value::as_u64)
        {
            experiment.stretch_stages(earlier);
        }
        for key in experiment.origin.implied.clone() {
            imply(&mut experiment, key);
        }

        // 4. The start becomes weights for the experiment's own player.
        if let Some(start) = start {
            (experiment.training.start, experiment.training.start_weights) = (None, None);
            let Experiment { game, player, .. } = &experiment;
            player.check(game).map_err(|invalid| blame(invalid.within("player")))?;
            let weights = start.weights_for(game, player);
            experiment.training.start_weights =
                Some(weights.map_err(|problem| blame(Invalid::new(START, problem)))?);
            experiment.origin.fix(INPUTS);
        }
        experiment.resolve().map_err(blame)?;
        if is_changed || self.author != Author::Store {
            pointless::check(&experiment).map_err(blame)?;
        }
        Ok(experiment)
    }

    /// The origin after the overrides, and the suggested keys that have yielded to them.
    fn origin_of(self, record: &Record, overridden: &Document) -> (Origin, Vec<&'static str>) {
        let is_set = |key: &str| self.overrides.iter().any(|change| is_within(key, &change.key()));
        let lists = |keys: &[String], key: &str| keys.iter().any(|listed| listed == key);
        let (mut origin, mut yielded) =
            (Origin { start: record.start, ..Origin::default() }, vec![]);
        for (key, causes) in SUGGESTED {
            if !lists(&record.suggested, key) || is_set(key) {
                continue;
            }
            let yields = causes.iter().any(|cause| is_set(cause));
            if yields { &mut yielded } else { &mut origin.suggested }.push(key);
        }
        let sets_stages = |change: &Override| is_within(&change.key(), STAGES);
        if lists(&record.suggested, STAGES) && !self.overrides.iter().any(sets_stages) {
            origin.suggested.push(STAGES);
        }
        for key in IMPLIED_KEYS {
            let is_left_out = match is_set(key) {
                // A table that is set as a whole may leave it out.
                true => overridden.get(key).is_none(),
                false => lists(&record.implied, key) || yielded.contains(&key),
            };
            origin.implied.extend(is_left_out.then_some(key));
        }
        (origin, yielded)
    }

    /// Also finds which of the implied keys still have stored values, and names the optimizer.
    fn apply_overrides(self, document: &mut Document, origin: &mut Origin) -> Result<()> {
        // An override that picks another optimizer retires what went with the old one.
        let mut overridden = document.clone();
        overridden.apply(self.overrides)?;
        let [old, new] = [&*document, &overridden].map(optimizer_name);
        if old != new {
            document.remove(&format!("evolution.{old}"));
            if !["learning", "pbt"].contains(&new.as_str()) {
                document.remove("learning");
            }
        }
        document.apply(self.overrides)?;
        origin.implied_earlier =
            origin.implied.extract_if(.., |key| document.get(key).is_some()).collect();
        if document.get(OPTIMIZER).is_none() {
            document.set_value(OPTIMIZER, new.into())?;
        }
        Ok(())
    }
}

impl Experiment {
    /// Every key that an experiment may have.
    pub(crate) fn keys() -> &'static Keys {
        static KEYS: LazyLock<Keys> = LazyLock::new(Keys::of::<Experiment>);
        &KEYS
    }

    /// The whole key that a short one stands for in this experiment.
    pub(crate) fn whole_key(&self, key: &str) -> Result<String, Invalid> {
        Self::keys().whole(key, |key| applies(key, &self.method.kind().to_string()))
    }
}

/// The overrides with whole keys. Which keys apply depends on the optimizer, which they may choose.
fn spelt_out(overrides: &[Override], document: &Document) -> Result<Vec<Override>> {
    if overrides.is_empty() {
        return Ok(Vec::new());
    }
    let mut chosen = document.clone();
    for change in overrides {
        if let Ok(key) =
            Experiment::keys().whole(&change.key(), |key| !key.starts_with("learning."))
        {
            chosen.apply(&[change.for_key(&key)])?;
        }
    }
    let optimizer = optimizer_name(&chosen);
    Experiment::keys().spell_out(overrides, |key| applies(key, &optimizer))
}

/// Whether a key is in a table that this optimizer reads.
fn applies(key: &str, optimizer: &str) -> bool {
    match key.split('.').collect::<Vec<_>>()[..] {
        ["learning", ..] => ["learning", "pbt"].contains(&optimizer),
        ["evolution", table, _, ..] => table == optimizer,
        ["evolution" | "fitness", ..] => optimizer != "learning" || key == OPTIMIZER,
        _ => true,
    }
}

/// Every setting, with those that are not stored since they cannot act.
pub(super) fn as_written(experiment: &Experiment) -> Result<Document> {
    let mut document = Document::of(experiment, &experiment.name)?;
    document.set_value("evolution", json!(experiment.evolution))?;
    Ok(document)
}

/// The values of a document in their types, with nothing implied or checked.
pub(super) fn parse(document: &Document) -> Result<Experiment> {
    let mut document = document.clone();
    // Where a key has another default, the lack of a value must be stored as one.
    let absences = [
        ("training.generations", Value::Null),
        ("training.stage_budget", MAX_INTEGER.into()),
        ("training.hidden_spread", 0.into()),
    ];
    for (key, absence) in absences {
        let is_limit = key != "training.hidden_spread";
        if is_none(&document, key) || is_limit && document.says(key, UNLIMITED) {
            document.set_value(key, absence)?;
        }
    }
    for key in PATHS {
        if is_none(&document, key) {
            document.remove(key);
        }
    }
    let mut experiment: Experiment = document.parse()?;
    experiment.evolution.fill_optimizer_table();
    if experiment.evolution.optimizer.learns() {
        experiment.learning.get_or_insert_default();
    }
    Ok(experiment)
}

fn is_none(document: &Document, key: &str) -> bool {
    document.says(key, "none") || document.get(key).is_some_and(Value::is_null)
}

/// The start as a run stored it. A change to the player may need other weights for the same moves.
fn stored_start(document: &Document, weights: &[f32]) -> Result<Model> {
    #[derive(Deserialize)]
    struct Tables {
        game: Rules,
        player: PlayerSettings,
    }
    let Tables { game, player } = document.parse()?;
    Model::new(game, player, weights.into())
}

/// If a file names none, its tables and objectives tell.
fn optimizer_name(document: &Document) -> String {
    let objectives =
        document.get("fitness.objective").and_then(Value::as_array).map_or(1, Vec::len);
    let usual = match (document.get("learning"), objectives) {
        (Some(_), _) => "learning",
        (None, 2..) => "nsga2",
        (None, _) => "ga",
    };
    document.get(OPTIMIZER).and_then(Value::as_str).map_or_else(|| usual.into(), canonical)
}
