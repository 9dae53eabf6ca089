//! Jobs that only the command line and Python offer, and that are no part of the public library.

use std::path::Path;

use super::Options;
pub(crate) use super::{
    owner::Owner,
    speed::{Speed, measure_speed},
    studies::extend_study,
};
use crate::{
    Result,
    experiment::Experiment,
    inspect::{Inspecting, Inspection},
    measure::Quantity,
    player::Model,
    study::Study,
};
pub(crate) use crate::{
    bridge::{Bot, Cartridge, Emulator, NesGame, as_guest, tbp},
    experiment::{Extension, PRESET_GROUPS, preset_text},
    import::{Choices, Product, Weighted, import},
    store::write_atomic,
};

/// Finds out what a model's scorer does. If its `source` is a run, or a file or a member in a run's
/// folder, it is judged by what it was trained for.
pub(crate) fn inspect(
    model: &Model,
    source: Option<&Path>,
    settings: &Inspecting,
    options: Options,
) -> Result<Inspection> {
    settings.inspect(model, source.and_then(task_of), &options.evaluator()?)
}

/// The metric and the cap of a study, or of the run that a model comes from, unless its goal is to last.
pub(super) fn task_of(source: &Path) -> Option<(Quantity, u64)> {
    if let Ok(study) = Study::stored(source) {
        return Some((
            study.metric.quantity().filter(|_| !study.metric.is_survival())?,
            study.arms[0].experiment.champion.max_pieces,
        ));
    }
    let is_builtin = !source.exists() && Model::builtin(&source.to_string_lossy()).is_some();
    let mut folders = source.ancestors().take(2).filter(|_| !is_builtin);
    folders.find_map(|dir| Experiment::stored(dir).ok())?.task()
}

/// Plays a game in the emulator. `on_piece` sees it after each piece.
pub(crate) fn play_nes(
    (emulator, rom): (&Emulator, &Cartridge),
    model: &Model,
    seed: u64,
    max_pieces: u64,
    options: &Options,
    mut on_piece: impl FnMut(&NesGame),
) -> Result<NesGame> {
    emulator.play(rom, model, seed, max_pieces, &|| options.control.check(), |game| {
        options.control.add_pieces(1);
        on_piece(game);
    })
}
