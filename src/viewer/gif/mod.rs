//! Films playbacks as an animated GIF, with no terminal.

mod board;
mod canvas;
mod frame;
mod lineup;
mod writer;

use canvas::Canvas;
use writer::GifWriter;

use crate::{Error, Result, measure::JobControl, replay::Playback};

const BEAT_CENTISECONDS: u16 = 4;
/// The last frame stays a while before the film loops.
const HOLD_CENTISECONDS: u16 = 200;

/// The bytes of a GIF of the next `pieces` pieces of some named games, or of as many as they have left.
///
/// One game is shown beside its scorer. Several stand side by side, and keep step piece by piece.
pub(crate) fn film(
    games: &mut [(String, Playback)],
    pieces: u64,
    control: &JobControl,
) -> Result<Vec<u8>> {
    let failed = |cause| Error::Failed(format!("cannot encode the GIF: {cause}"));
    games.iter_mut().try_for_each(|(_, playback)| playback.arrive(control))?;
    let mut writer = GifWriter::new(&backdrop(games)).map_err(failed)?;
    for _ in 0..pieces {
        control.check()?;
        let placed: Vec<u64> = games.iter().map(|(_, playback)| playback.game().pieces()).collect();
        let is_moving = |index: usize, playback: &Playback| {
            playback.fate().is_none() && playback.game().pieces() == placed[index]
        };
        if games.iter().all(|(_, playback)| playback.fate().is_some()) {
            break;
        }
        let mut canvas = backdrop(games);
        while games.iter().enumerate().any(|(index, (_, playback))| is_moving(index, playback)) {
            writer.add(with_boards(&mut canvas, games), BEAT_CENTISECONDS).map_err(failed)?;
            for (index, (_, playback)) in games.iter_mut().enumerate() {
                if is_moving(index, playback) {
                    playback.beat();
                }
            }
        }
    }
    writer.add(with_boards(&mut backdrop(games), games), HOLD_CENTISECONDS).map_err(failed)?;
    writer.finish().map_err(failed)
}

/// Everything that stays put while one piece falls.
fn backdrop(games: &[(String, Playback)]) -> Canvas {
    match games {
        [(name, playback)] => frame::backdrop(name, playback),
        _ => lineup::backdrop(games),
    }
}

/// Completes a frame with the boards as they are now.
fn with_boards<'a>(canvas: &'a mut Canvas, games: &[(String, Playback)]) -> &'a Canvas {
    match games {
        [(_, playback)] => board::draw(canvas, playback),
        _ => lineup::draw_boards(canvas, games),
    }
    canvas
}
