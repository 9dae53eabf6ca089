//! The built-in experiments, from the files in `experiments/`.

use crate::{
    Error, Result,
    player::Model,
    settings::{canonical, nearest},
};

/// A name, and the text of its file.
type Preset = (&'static str, &'static str);

/// The built-in experiments under their headings, with those for a newcomer first.
pub(crate) const PRESET_GROUPS: &[(&str, &[Preset])] = &[
    (
        "Start here",
        &[
            ("neuro", include_str!("../../experiments/neuro.toml")),
            ("linear", include_str!("../../experiments/linear.toml")),
            ("cma-es", include_str!("../../experiments/cma-es.toml")),
            ("learn", include_str!("../../experiments/learn.toml")),
            ("modern", include_str!("../../experiments/modern.toml")),
        ],
    ),
    (
        "Other ways to evolve a player",
        &[
            ("cross-entropy", include_str!("../../experiments/cross-entropy.toml")),
            ("openai-es", include_str!("../../experiments/openai-es.toml")),
            ("neat", include_str!("../../experiments/neat.toml")),
            ("columns", include_str!("../../experiments/columns.toml")),
            ("taught", include_str!("../../experiments/taught.toml")),
        ],
    ),
    (
        "Other goals than survival",
        &[
            ("score", include_str!("../../experiments/score.toml")),
            ("map-elites", include_str!("../../experiments/map-elites.toml")),
            ("nsga2", include_str!("../../experiments/nsga2.toml")),
            ("nes", include_str!("../../experiments/nes.toml")),
            ("block-battle", include_str!("../../experiments/block-battle.toml")),
        ],
    ),
    (
        "Networks that learn by gradient",
        &[
            ("pbt", include_str!("../../experiments/pbt.toml")),
            ("learn-modern", include_str!("../../experiments/learn-modern.toml")),
            ("learn-nes", include_str!("../../experiments/learn-nes.toml")),
            ("learn-battle", include_str!("../../experiments/learn-battle.toml")),
            ("learn-sz", include_str!("../../experiments/learn-sz.toml")),
        ],
    ),
    (
        "Classic systems by others",
        &[
            ("hard-drop", include_str!("../../experiments/hard-drop.toml")),
            ("tetro", include_str!("../../experiments/tetro.toml")),
            ("lee", include_str!("../../experiments/lee.toml")),
            ("genetic-tetris", include_str!("../../experiments/genetic-tetris.toml")),
        ],
    ),
    (
        "Long runs behind the leaderboard",
        &[
            ("record-10", include_str!("../../experiments/record-10.toml")),
            ("record-20", include_str!("../../experiments/record-20.toml")),
            ("evolved-10", include_str!("../../experiments/evolved-10.toml")),
            ("learn-10", include_str!("../../experiments/learn-10.toml")),
            ("learn-20", include_str!("../../experiments/learn-20.toml")),
            ("record-nes", include_str!("../../experiments/record-nes.toml")),
            ("record-modern", include_str!("../../experiments/record-modern.toml")),
        ],
    ),
];

pub(crate) fn presets() -> impl Iterator<Item = &'static Preset> + Clone {
    PRESET_GROUPS.iter().flat_map(|(_, presets)| *presets)
}

/// A preset's TOML, with its comments.
pub(crate) fn preset_text(name: &str) -> Result<&'static str> {
    let wanted = canonical(name);
    let found = presets().find(|(preset, _)| canonical(preset) == wanted);
    found.map(|&(_, text)| text).ok_or_else(|| {
        Error::Input(format!("there is no preset named `{name}`; {}", preset_hint(name)))
    })
}

/// The preset that a misspelt name may have meant, or the list of them.
pub(crate) fn preset_hint(name: &str) -> String {
    if Model::builtin_names().any(|model| canonical(model) == canonical(name)) {
        return "it is a built-in model, which `training.start` can name; `evomino presets` lists the experiments".into();
    }
    let names = presets().map(|&(preset, _)| preset);
    match nearest(name, names.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the presets are {}", names.collect::<Vec<_>>().join(", ")),
    }
}
