//! From what earlier versions stored to the present format. Nothing outside this folder knows that
//! there were others.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::faults::GROWING_WEIGHTS;
use crate::{
    Result,
    error::Invalid,
    experiment::{Experiment, FORMAT, OptimizerKind, Past},
    game::{Rules, Scoring},
    player::{Output, PlayerSettings},
    settings::{Document, Override, canonical, is_within},
    train::GenerationRow,
};

/// Each key of format 1 that has moved, and where it is now. They apply in this order.
const MOVED: [(&str, &str); 9] = [
    ("evolution.generations", "training.generations"),
    ("evolution.max_pieces", "training.budget"),
    ("evolution.max_placements", "training.placement_budget"),
    ("evolution.target", "training.target"),
    ("evolution.start", "training.start"),
    ("evolution.start_weights", "training.start_weights"),
    ("evolution.learning", "learning"),
    ("learning.target", "learning.objective"),
    ("learning.cap", "learning.max_value"),
];

/// The switches of format 1 that turned a fault off, as it now always is.
const FIXED_SCALE: &str = "evolution.cma_es.fixed_scale";
const OWN_LEVELS: &str = "fitness.own_levels";
const ALWAYS_ON: &str = "this is now always true, since false gave wrong results; remove it";

/// The present name of a dotted key, such as one that labels a stored study's arms.
pub(crate) fn present_key(key: &str) -> String {
    MOVED.iter().fold(key.into(), |key: String, (old, new)| match is_within(&key, old) {
        true => format!("{new}{}", &key[old.len()..]),
        false => key,
    })
}

/// Refuses a key that only format 1 had, and says what has become of it.
fn check_key(key: &str) -> Result<(), Invalid> {
    match present_key(key) {
        _ if key == FIXED_SCALE || key.ends_with(".own_levels") => {
            Err(Invalid::new(key, ALWAYS_ON))
        }
        present if present != key => Err(Invalid::new(key, format!("this is now `{present}`"))),
        _ => Ok(()),
    }
}

pub(super) fn check_overrides(overrides: &[Override]) -> Result<()> {
    Ok(overrides.iter().try_for_each(|change| check_key(&change.key()))?)
}

/// The format that a document names, which it then has no more: it names the present one.
fn take_format(document: &mut Document) -> Result<Option<u32>> {
    let Some(format) = document.get("format").and_then(Value::as_u64) else { return Ok(None) };
    if !(1..=FORMAT.into()).contains(&format) {
        let problem = format!("this version reads up to format {FORMAT}, not {format}");
        return Err(document.blame(Invalid::new("format", problem)));
    }
    document.set_value("format", FORMAT.into())?;
    Ok(Some(format as u32))
}

/// Brings an experiment's `document` to the present format, and has `read` parse it. One that names
/// no format may have the keys of any, and keeps today's defaults.
pub(super) fn read_experiment(
    mut document: Document,
    read: impl FnOnce(Document) -> Result<Experiment>,
) -> Result<Experiment> {
    // First, since a later format may have keys that this one would call misspelt.
    let format = take_format(&mut document)?;
    let had_fixed_scale = document.get(FIXED_SCALE) == Some(&true.into());
    move_keys(&mut document, format)?;
    // Learning used to ignore this key, and copies of stored settings have it at its default.
    if format.is_none() && learns(&document) && document.says("player.output", "preference") {
        document.remove("player.output");
    }
    let Some(format) = format.filter(|&format| format < FORMAT) else { return read(document) };
    if format == 1 {
        fill_defaults_of_format_1(&mut document)?;
    }
    make_settings_of_format_2_true(&mut document)?;

    let mut experiment = read(document)?;
    let mut past = Past::of(&experiment, format);
    if format == 1 {
        if let Some(spread) = &mut experiment.training.hidden_spread {
            *spread = 0.0;
            experiment.origin.fix("training.hidden_spread");
        }
        if experiment.method.kind() == OptimizerKind::CmaEs && !had_fixed_scale {
            past.add(GROWING_WEIGHTS);
        }
    }
    experiment.origin.past = Some(past);
    Ok(experiment)
}

/// Gives the keys of format 1 their present names, or refuses them in a later `format`.
fn move_keys(document: &mut Document, format: Option<u32>) -> Result<()> {
    let stages = document.get("stages").and_then(Value::as_array).map_or(0, Vec::len);
    let in_stages = (0..stages).map(|stage| format!("stages.{stage}.own_levels"));
    let switches: Vec<_> = in_stages.chain([FIXED_SCALE, OWN_LEVELS].map(String::from)).collect();
    if format > Some(1) {
        let old = switches.iter().map(String::as_str).chain(MOVED.map(|(old, _)| old));
        let checked = old.filter(|key| document.get(key).is_some()).try_for_each(check_key);
        return checked.map_err(|invalid| document.blame(invalid));
    }
    for (old, new) in MOVED {
        let Some(value) = document.remove(old) else { continue };
        if document.get(new).is_some() {
            let problem = format!("this is the old name of `{new}`, which is set too");
            return Err(document.blame(Invalid::new(old, problem)));
        }
        document.set_value(new, value)?;
    }
    for key in switches {
        if document.remove(&key).is_some_and(|on| on != true) && format.is_none() {
            return Err(document.blame(Invalid::new(key, ALWAYS_ON)));
        }
    }
    Ok(())
}

fn learns(document: &Document) -> bool {
    document.get("learning").is_some()
        || ["learning", "pbt"].iter().any(|name| document.says("evolution.optimizer", name))
}

fn fill_defaults_of_format_1(document: &mut Document) -> Result<()> {
    let defaults = [
        ("player.inputs", json!("raw"), true),
        ("training.generations", json!(10), true),
        ("evolution.leader", json!("best"), true),
        ("champion.metric", json!("lines_per_death"), true),
        ("champion.max_pieces", json!(50_000), true),
        ("learning.schedule", json!(10), learns(document)),
        ("game.max_score", json!(Scoring::MAXOUT), document.says("game.scoring", "nes")),
    ];
    for (key, value, applies) in defaults {
        if applies && document.get(key).is_none() {
            document.set_value(key, value)?;
        }
    }
    Ok(())
}

/// Format 2 stored some settings that its runs did not follow, and let stages spend any budget.
fn make_settings_of_format_2_true(document: &mut Document) -> Result<()> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Tables {
        game: Rules,
        player: PlayerSettings,
    }
    if learns(document) {
        document.remove("player.output");
    }
    let has_stages = document.get("stages.0").is_some();
    let budgets = ["training.budget", "training.placement_budget"];
    if has_stages && budgets.iter().any(|key| document.get(key).is_some()) {
        document.set_value("training.stage_budget", "unlimited".into())?;
    }
    if document.get("player.shortlist").is_some() {
        let Tables { game, mut player } = document.parse()?;
        if document.says("learning.objective", "points") {
            player.output = Output::LostPoints;
        }
        document
            .set_value("player.shortlist", player.without_idle_shortlist(&game).shortlist.into())?;
    }
    Ok(())
}

/// Brings a study's own keys to the present format. Its experiments name their own formats.
pub(crate) fn migrate_study(document: &mut Document) -> Result<()> {
    let format = take_format(document)?;
    if format == Some(1) && document.get("metric").is_none() {
        document.set_value("metric", "lines_per_death".into())?;
    }
    let arms = document.get("arms").and_then(Value::as_array).map_or(0, Vec::len);
    let in_arms = (0..arms).map(|arm| format!("arms.{arm}.set"));
    for key in in_arms.chain(["set", "sweep"].map(String::from)).filter(|_| format <= Some(1)) {
        if let Some(Value::Object(settings)) = document.get(&key)
            && let Some(present) = with_present_keys(settings)
        {
            document.set_value(&key, present.into())?;
        }
    }
    Ok(())
}

/// A study's table of overrides in the same order, if any of its keys is an old one.
fn with_present_keys(settings: &Map<String, Value>) -> Option<Map<String, Value>> {
    fn entries<'a>(prefix: &str, table: &'a Map<String, Value>) -> Vec<(String, &'a Value)> {
        let old_keys = || MOVED.iter().map(|&(old, _)| old).chain([FIXED_SCALE, OWN_LEVELS]);
        let mut found = Vec::new();
        for (name, value) in table {
            let key = format!("{prefix}{}", canonical(name));
            let present = present_key(&key);
            let holds_old = old_keys().any(|old| old != present && is_within(old, &present));
            match value {
                Value::Object(inner) if holds_old => {
                    found.extend(entries(&format!("{key}."), inner))
                }
                _ => found.push((key, value)),
            }
        }
        found
    }
    let mut entries = entries("", settings);
    entries.iter().find(|(key, _)| check_key(key).is_err())?;
    entries
        .retain(|(key, value)| !([FIXED_SCALE, OWN_LEVELS].contains(&&**key) && **value == true));
    Some(entries.into_iter().map(|(key, value)| (present_key(&key), value.clone())).collect())
}

/// Withholds a stored figure that the cap was too short to know.
pub(crate) fn migrate_row(row: &mut GenerationRow, experiment: &Experiment) {
    if let Some(totals) = row.validation(experiment) {
        row.validation_lines_per_death.take_if(|_| totals.lines_per_death(experiment).is_none());
    }
}

/// A champion that was learned did not always say so, and lookahead then counted its value twice.
pub(super) fn migrate_champion(champion: &mut Document, experiment: &Experiment) -> Result<()> {
    if champion.get("player.output").is_none() {
        champion.set_value("player.output", json!(experiment.player.output))?;
    }
    Ok(())
}
