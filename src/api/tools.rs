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
    player::Model,
};
pub(crate) use crate::{
    bridge::{Bot, Cartridge, Emulator, NesGame},
    experiment::{Extension, PRESETS, preset_text},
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
    let mut folders = source.into_iter().flat_map(|source| source.ancestors().take(2));
    let task = folders.find_map(|dir| Experiment::stored(dir).ok()).and_then(|run| run.task());
    settings.inspect(model, task, &options.evaluator()?)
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
