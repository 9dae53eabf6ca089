//! How fast a playback runs.

use std::time::Duration;

use super::Playback;

/// Turns elapsed time into whole events, and carries the remainder over.
#[derive(Default)]
pub(crate) struct Metronome(f64);

impl Metronome {
    pub fn due(&mut self, elapsed: Duration, per_second: f64) -> u64 {
        let owed = self.0 + elapsed.as_secs_f64() * per_second;
        self.0 = owed.fract();
        owed as u64
    }
}

enum Rate {
    /// Every key shows. A piece takes about ten beats.
    Beats(f64),
    Pieces(f64),
}

const SPEEDS: [(&str, Rate); 7] = [
    ("slow", Rate::Beats(5.0)),
    ("normal", Rate::Beats(15.0)),
    ("brisk", Rate::Beats(30.0)),
    ("fast", Rate::Beats(90.0)),
    ("30/s", Rate::Pieces(30.0)),
    ("1,000/s", Rate::Pieces(1000.0)),
    ("flat out", Rate::Pieces(1e12)),
];

/// A speed from slow to flat out, or a pause.
pub(crate) struct PlaybackSpeed {
    pub paused: bool,
    step: usize,
    top_step: usize,
    metronome: Metronome,
}

impl PlaybackSpeed {
    pub fn new() -> Self {
        Self { paused: false, step: 1, top_step: SPEEDS.len() - 1, metronome: Metronome(0.0) }
    }

    /// For a playback that shares the processor with real work: brisk, and never costly.
    pub fn frugal() -> Self {
        Self { step: 2, top_step: 4, ..Self::new() }
    }

    pub fn faster(&mut self) {
        self.step = self.top_step.min(self.step + 1);
    }

    pub fn slower(&mut self) {
        self.step = self.step.saturating_sub(1);
    }

    pub fn name(&self) -> &'static str {
        SPEEDS[self.step].0
    }

    /// Plays what is due after so much time, as far as `has_time` allows.
    pub fn drive(
        &mut self,
        playback: &mut Playback,
        elapsed: Duration,
        has_time: impl Fn() -> bool,
    ) {
        match SPEEDS[self.step].1 {
            _ if self.paused => {}
            Rate::Beats(rate) => {
                (0..self.metronome.due(elapsed, rate)).for_each(|_| playback.beat())
            }
            Rate::Pieces(rate) => playback.skip(self.metronome.due(elapsed, rate), has_time),
        }
    }
}
