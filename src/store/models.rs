//! What a person means by MODEL: a model file, a run folder, a cell of its archive or a built-in name.

use std::{collections::HashMap, path::Path};

use super::{
    RunFiles, archive,
    checkpoint::Checkpoint,
    files::read_champion,
    front,
    integrity::CheckedFolder,
    leaders,
    names::{CHAMPION, EXPERIMENT, LEADERS, MANIFEST},
};
use crate::{
    Error, Result,
    player::Model,
    settings::{Document, Override, Syntax, nearest, to_toml},
    train::ChampionSource,
};

impl Model {
    /// Loads a model file, the champion of a run folder, or a built-in model by name. A run that has
    /// not finished gives its best validated leader, and `my-run/cell-3-7` is an elite of MAP-Elites.
    /// `my-run/front-2` is a member of a Pareto front.
    /// [`changed_files`](crate::changed_files) tells
    /// whether a folder has been edited.
    pub fn load(source: impl AsRef<Path>) -> Result<Self> {
        find_model(source.as_ref(), Path::new(""), None, &[])
    }

    /// Like [`Self::load`], with overrides as [`Self::set`] takes them. With a `generation`, a run
    /// folder stands for that generation's leader.
    pub fn load_with(
        source: impl AsRef<Path>,
        generation: Option<u64>,
        overrides: &[String],
    ) -> Result<Self> {
        find_model(source.as_ref(), Path::new(""), generation, &Override::parse_all(overrides)?)
    }

    /// Applies overrides such as `"game.height=10"`. On an error the model is unchanged.
    pub fn set(&mut self, overrides: &[impl AsRef<str>]) -> Result<()> {
        let document = Document::of(self, "the model")?;
        let changed = Self::with_overrides(document, &Override::parse_all(overrides)?)?;
        *self = changed.with_code_of(self.player.scorer.as_ref())?;
        Ok(())
    }

    /// What [`Self::save`] writes to `path`.
    #[doc(hidden)]
    pub fn text_for(&self, path: &Path) -> Result<String> {
        match Syntax::of(path, Syntax::Json) {
            Syntax::Json => Ok(self.to_json()),
            Syntax::Toml => to_toml(self),
        }
    }

    /// The built-in model that a misspelt name may have meant, or the list of them.
    pub(crate) fn hint(name: &str) -> String {
        let names: Vec<String> = Self::builtin_names().map(String::from).collect();
        match nearest(name, names.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the built-in models are {}", names.join(", ")),
        }
    }
}

/// Finds `source` relative to `folder`, or else among the built-in models, and applies overrides.
/// With a `generation`, a run folder stands for that generation's leader.
pub(super) fn find_model(
    source: &Path,
    folder: &Path,
    generation: Option<u64>,
    overrides: &[Override],
) -> Result<Model> {
    let (path, name) = (folder.join(source), source.to_string_lossy());
    let is_run = path.join(EXPERIMENT).exists();
    let builtin = Model::builtin(&name);
    let document = if is_run && generation.is_none() && path.join(CHAMPION).exists() {
        read_champion(&path)?
    } else if is_run || path.is_dir() && builtin.is_none() {
        Document::of(&leader(&path, generation)?, &name)?
    } else if generation.is_some() {
        return Err(Error::Input(format!(
            "`{name}` is not a run folder, so it has no generations"
        )));
    } else if path.exists() && !path.is_dir() {
        Document::read(&path, Syntax::Json)?
    } else if let Some(elite) = archive::find_cell(&path).or_else(|| front::find_member(&path)) {
        Document::of(&elite?, &name)?
    } else {
        let missing = || {
            let (path, hint) = (path.display(), Model::hint(&name));
            Error::Input(format!("`{path}` is not a built-in model, a file or a folder; {hint}"))
        };
        Document::of(&builtin.ok_or_else(missing)?, &format!("model {name}"))?
    };
    Model::with_overrides(document, overrides)
}

/// The leader of the given generation, or else the one that validated best.
fn leader(dir: &Path, generation: Option<u64>) -> Result<Model> {
    let RunFiles { experiment, generations, .. } = RunFiles::load(dir)?;
    let (shown, last) = (dir.display(), generations.last().map_or(0, |row| row.generation));
    let validated = generations
        .iter()
        .filter_map(|row| Some((row.validation(&experiment)?.rank(&experiment), row.generation)));
    let best = validated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, generation)| generation);
    let Some(generation) = generation.or(best) else {
        return Err(Error::Input(format!("the run in {shown} has not finished a generation yet")));
    };
    if !(1..=last).contains(&generation) {
        let problem = format!("has no generation {generation}: it has finished {last}");
        return Err(Error::Input(format!("the run in {shown} {problem}")));
    }
    let (checked, path) = (CheckedFolder::open(dir), dir.join(LEADERS));
    let log = checked.read(LEADERS)?;
    if log.changed {
        return Err(Error::Input(format!(
            "{}, so its weights may not be the leaders'; restore it, or delete {MANIFEST} and the \
             checkpoints to take them as they are",
            checked.change_of(LEADERS)
        )));
    }
    let model = match leaders::find(&experiment, &log.text, generation, &path)? {
        Some(model) => model,
        None => {
            let mut others = leaders_in_checkpoint(dir);
            let mut kept: Vec<u64> =
                leaders::generations(&log.text).chain(others.keys().copied()).collect();
            kept.sort_unstable();
            kept.dedup();
            let kept = kept.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
            let problem =
                format!("the run in {shown} keeps only the leaders of generations {kept}");
            others.remove(&generation).ok_or(Error::Input(problem))?
        }
    };
    Ok(experiment.label(model, ChampionSource::Leader, generation))
}

/// The last leader and the finalists, by generation.
fn leaders_in_checkpoint(dir: &Path) -> HashMap<u64, Model> {
    let training =
        Checkpoint::newest(dir).map(|checkpoint| checkpoint.snapshot.state).unwrap_or_default();
    let finalists = training.finalists.into_iter().map(|it| (it.generation, it.model));
    finalists.chain(training.leader.map(|leader| (training.generations, leader))).collect()
}
