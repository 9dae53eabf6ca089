//! Seeing it play: terminal screens for a model, a run and a person, and GIFs.
//!
//! Every ruling comes from `game` and every move from `player`. A `scene` adds colours to a game,
//! a `turn` acts out one move, and a `replay` strings turns together. The screens (`watch`, `live`,
//! `play`) only turn keys and elapsed time into pictures; `terminal` alone touches a real one.

mod feed;
mod figures;
mod gif;
mod inspector;
mod live;
mod play;
mod replay;
mod scene;
mod speed;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod turn;
mod watch;
mod widgets;
mod window;

use std::{path::Path, thread, time::Duration};

use self::feed::{Feed, Phase, Turnstile};
pub(crate) use self::{
    gif::film,
    play::TOP_LEVEL,
    replay::{Moment, Replay},
    terminal::has_terminal,
};
use crate::{
    Result,
    experiment::{Context, Event},
    game::Game,
    measure::{Lab, Monitor},
    player::Model,
};

/// Shows `replay` until the user quits, and leaves it where they did.
pub(crate) fn watch(name: &str, replay: &mut Replay, monitor: &Monitor) -> Result<()> {
    terminal::show(&mut watch::Watch::new(name, replay), monitor)
}

/// Lets a person play by the rules of `model`, and returns their last game.
pub(crate) fn play(
    name: &str,
    model: &Model,
    seed: u64,
    level: u8,
    monitor: &Monitor,
) -> Result<Game> {
    let mut screen = play::Play::new(name, model, seed, level);
    terminal::show(&mut screen, monitor)?;
    Ok(screen.game().clone())
}

/// Does the `run` in `dir` with a live view of it. Quitting the view interrupts the run.
///
/// The events go on to `context`, except that warnings wait until the terminal is given back.
pub(crate) fn watch_run<T>(
    dir: &Path,
    context: Context<'_>,
    run: impl FnOnce(Context<'_>) -> Result<T>,
) -> Result<T> {
    let (feed, monitor) = (&Feed::default(), context.lab.monitor);
    let lab = &Lab { executor: &Turnstile { feed, executor: context.lab.executor }, monitor };
    let notify = &|event: Event<'_>| {
        feed.hear(event, dir);
        if !matches!(event, Event::Warning(_)) {
            (context.notify)(event);
        }
    };
    let (outcome, shown) = thread::scope(|scope| {
        let view = scope.spawn(|| {
            let _stop = OnDrop(|| {
                if feed.read().phase != Phase::Over {
                    monitor.stop();
                }
            });
            show_live(feed, monitor)
        });
        let outcome = {
            let _close = OnDrop(|| feed.edit(|bulletin| bulletin.phase = Phase::Over));
            run(Context { lab, notify })
        };
        (outcome, view.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    feed.read().warnings.iter().for_each(|warning| (context.notify)(Event::Warning(warning)));
    outcome.or_else(|error| shown.and(Err(error)))
}

/// The terminal is left alone until a generation plays, so a run that is refused never clears it.
fn show_live(feed: &Feed, monitor: &Monitor) -> Result<()> {
    while feed.read().phase != Phase::Over {
        if let Some(mut screen) = live::Live::new(feed, monitor) {
            return terminal::show(&mut screen, monitor);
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
