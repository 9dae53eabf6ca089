//! Jobs that only the command line offers, and that are therefore no part of the public library.

use std::path::Path;

use super::Options;
pub(crate) use super::{
    runs::extend,
    speed::{Speed, measure_speed},
    studies::extend_study,
};
use crate::{
    Result,
    inspect::{Inspecting, Inspection},
    player::Model,
    store::{self, names},
    study::{self, Study},
};
pub(crate) use crate::{
    bridge::{Bot, Cartridge, Emulator, NesGame},
    experiment::{Extension, PRESETS, preset_text},
    import::{Choices, Product, import},
    store::write_atomic,
};

/// "run" or "study", if `file` is in the folder of one and is, or will be, one of its own files.
pub(crate) fn owner_of(file: &Path) -> Option<&'static str> {
    use names::{
        CHECKPOINT, EXPERIMENT, FINALS, LOCK, LOGS, MANIFEST, PREVIOUS_CHECKPOINT, REPORT,
    };
    let (dir, name) = (file.parent()?, file.file_name()?);
    let is_among = |names: &[&str]| names.iter().any(|own| name.eq_ignore_ascii_case(own));
    let has_any = |names: &[&str]| names.iter().any(|own| dir.join(own).exists());
    let others = [EXPERIMENT, MANIFEST, CHECKPOINT, PREVIOUS_CHECKPOINT, REPORT, LOCK];
    // A file of settings alone may be anybody's.
    if has_any(&[EXPERIMENT]) && (has_any(&[LOCK, MANIFEST]) || has_any(&LOGS)) {
        let experiment = store::stored_experiment(dir).unwrap_or_default();
        let mut own = [&LOGS[..], &FINALS, &others].concat();
        own.retain(|name| names::is_written(name, &experiment));
        is_among(&own).then_some("run")
    } else if Study::is_in(dir) && has_any(&[LOCK, study::COMPARISON]) {
        (is_among(&study::TABLES)
            || is_among(&[study::STUDY, study::REFERENCES, study::LATEX, REPORT, LOCK]))
        .then_some("study")
    } else {
        None
    }
}

/// Finds out what a model's scorer does.
pub(crate) fn inspect(
    model: &Model,
    settings: &Inspecting,
    options: Options,
) -> Result<Inspection> {
    settings.inspect(model, &options.evaluator()?)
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
