//! Seeing it play: terminal screens for a model, a run and a person, and GIFs.
//!
//! What is shown comes from `replay`. The screens (`watch`, `live`, `play` and `versus`) only turn
//! keys and elapsed time into pictures; `terminal` alone touches a real one.

mod figures;
mod gif;
mod live;
mod play;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod versus;
mod watch;
mod widgets;
mod window;

use std::{path::Path, thread, time::Duration};

pub(crate) use self::{gif::film, terminal::has_terminal};
use crate::{
    Result,
    game::{Fixture, Game},
    measure::JobControl,
    player::Model,
    replay::{Entrant, Feed, Phase, Playback},
    store::RunFiles,
    train::Event,
};

/// Shows `playback` until the user quits, and leaves it where they did.
pub(crate) fn watch(name: &str, playback: &mut Playback, control: &JobControl) -> Result<()> {
    terminal::show(&mut watch::Watch::new(name, playback), control)
}

/// Shows matches until the user quits. `fixture_of` gives each, counted from 0.
pub(crate) fn versus(
    entrants: &[Entrant; 2],
    fixture_of: &dyn Fn(u64) -> Fixture,
    control: &JobControl,
) -> Result<()> {
    terminal::show(&mut versus::Versus::new(entrants, fixture_of), control)
}

/// Lets a person play by the rules of `model`, and returns their last game.
pub(crate) fn play(
    name: &str,
    model: &Model,
    seed: u64,
    level: u8,
    control: &JobControl,
) -> Result<Game> {
    let mut screen = play::Play::new(name, model, seed, level);
    terminal::show(&mut screen, control)?;
    Ok(screen.game().clone())
}

/// Does the `run` in `dir` with a live view of it. Quitting the view interrupts the run.
///
/// The events go on to `listener`, except that warnings wait until the terminal is given back.
pub(crate) fn watch_run<T>(
    dir: &Path,
    control: &JobControl,
    listener: &dyn Fn(Event),
    run: impl FnOnce(&dyn Fn(Event)) -> Result<T>,
) -> Result<T> {
    let feed = &Feed::default();
    let notify = &|event: Event<'_>| {
        if let Event::Started { generations, .. } = event {
            // Without the earlier generations, the chart merely starts later.
            let mut rows = RunFiles::load(dir).map(|files| files.generations).unwrap_or_default();
            rows.retain(|row| row.generation <= generations);
            feed.edit(|bulletin| bulletin.rows = rows.into());
        }
        feed.hear(event);
        if !matches!(event, Event::Warning(_)) {
            listener(event);
        }
    };
    let (outcome, shown) = thread::scope(|scope| {
        let view = scope.spawn(|| {
            let _stop = OnDrop(|| {
                if feed.read().phase != Phase::Over {
                    control.stop();
                }
            });
            show_live(feed, control)
        });
        let outcome = {
            let _close = OnDrop(|| feed.edit(|bulletin| bulletin.phase = Phase::Over));
            run(notify)
        };
        (outcome, view.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    feed.read().warnings.iter().for_each(|warning| listener(Event::Warning(warning)));
    outcome.or_else(|error| shown.and(Err(error)))
}

/// The terminal is left alone until a generation plays, so a run that is refused never clears it.
fn show_live(feed: &Feed, control: &JobControl) -> Result<()> {
    while feed.read().phase != Phase::Over {
        if let Some(mut screen) = live::Live::new(feed, control) {
            return terminal::show(&mut screen, control);
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

/// Tells one of two threads that the other has ended, even by a panic.
struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
