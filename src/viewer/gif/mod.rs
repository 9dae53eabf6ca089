//! Films a playback as an animated GIF, with no terminal.

mod board;
mod canvas;
mod frame;
mod writer;

use frame::Backdrop;
use writer::GifWriter;

use crate::{Error, Result, measure::JobControl, replay::Playback};

const BEAT_CENTISECONDS: u16 = 4;
/// The last frame stays a while before the film loops.
const HOLD_CENTISECONDS: u16 = 200;

/// The bytes of a GIF of the next `pieces` pieces of `playback`, or of as many as the game has left.
pub(crate) fn film(
    name: &str,
    playback: &mut Playback,
    pieces: u64,
    control: &JobControl,
) -> Result<Vec<u8>> {
    let failed = |cause| Error::Failed(format!("cannot encode the GIF: {cause}"));
    playback.arrive(control)?;
    let placed = |playback: &Playback| playback.game().pieces();
    let last = placed(playback).saturating_add(pieces);
    let mut backdrop = Backdrop::new(name, playback);
    let mut writer = GifWriter::new(backdrop.shoot(playback)).map_err(failed)?;
    while playback.fate().is_none() && placed(playback) < last {
        control.check()?;
        writer.add(backdrop.shoot(playback), BEAT_CENTISECONDS).map_err(failed)?;
        let before = placed(playback);
        playback.beat();
        if placed(playback) > before {
            backdrop = Backdrop::new(name, playback);
        }
    }
    writer.add(backdrop.shoot(playback), HOLD_CENTISECONDS).map_err(failed)?;
    writer.finish().map_err(failed)
}
