//! The screen on which a model plays and shows its reasons.

use std::time::Duration;

use ratatui::{
    buffer::Buffer,
    crossterm::event::KeyCode,
    layout::{Rect, Size},
    style::Stylize,
    text::Line,
};

use super::{
    theme,
    widgets::{self, SidePanels, Stage},
    window::{Binding, Screen, bind, time_slice},
};
use crate::replay::{Moment, Playback, PlaybackSpeed};

/// Enough to see the mistake that a game ends with.
const LAST_PIECES: u64 = 30;

pub(super) struct Watch<'a> {
    name: &'a str,
    playback: &'a mut Playback,
    speed: PlaybackSpeed,
    panels: SidePanels,
    /// The digits so far, while a piece number is being typed.
    prompt: Option<String>,
}

impl<'a> Watch<'a> {
    pub fn new(name: &'a str, playback: &'a mut Playback) -> Self {
        Self {
            name,
            playback,
            speed: PlaybackSpeed::new(),
            panels: SidePanels::default(),
            prompt: None,
        }
    }

    fn pause_at(&mut self, pieces: u64) {
        self.speed.paused = true;
        self.playback.seek(Moment::After(pieces));
        self.playback.pursue(time_slice());
    }

    fn type_in_prompt(&mut self, mut digits: String, key: KeyCode) {
        match key {
            KeyCode::Esc => return,
            KeyCode::Enter => return digits.parse().map_or((), |pieces| self.pause_at(pieces)),
            KeyCode::Backspace => digits.truncate(digits.len().saturating_sub(1)),
            KeyCode::Char(digit @ '0'..='9') if digits.len() < 15 => digits.push(digit),
            _ => {}
        }
        self.prompt = Some(digits);
    }
}

const KEYS: &[Binding] = &[
    bind("space", "pause", "pause or go on; stop a search"),
    bind("←→", "step", "one piece back or forward"),
    bind("+-", "speed", "faster or slower, from slow to flat out"),
    bind("g", "go to", "go to a piece number"),
    bind("e", "end", "go to the last 30 pieces of the game"),
    bind("n", "new", "a new game, with the next seed"),
    bind("w", "weights", "show the weights, or the activations again"),
    bind("r", "restart", "the same game from its start"),
    bind("↑↓", "", "scroll the weights"),
];

impl Screen for Watch<'_> {
    fn keys(&self) -> &'static [Binding] {
        KEYS
    }

    fn title(&self) -> (String, String) {
        let rules = self.playback.game().rules();
        (format!("{} · seed {}", self.name, self.playback.seed()), rules.to_string())
    }

    fn least_size(&self) -> Size {
        Stage::least_size(self.playback.game().rules())
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer) {
        let side = Stage::of_playback(self.playback, &self.speed).draw(area, buffer);
        self.panels.draw(self.playback.decision(), side, buffer);
        if let Some(digits) = &self.prompt {
            let entry = Line::from(vec![digits.clone().bold(), "▏".fg(theme::ACCENT)]);
            let advice = Line::from("enter to go, esc to cancel").fg(theme::MUTED);
            widgets::dialog("Go to piece", vec![entry, advice], area, buffer);
        }
    }

    fn press(&mut self, key: KeyCode) {
        if let Some(digits) = self.prompt.take() {
            return self.type_in_prompt(digits, key);
        }
        let (pieces, seed) = (self.playback.game().pieces(), self.playback.seed());
        match key {
            KeyCode::Char(' ' | 'p') | KeyCode::Esc if self.playback.is_seeking() => {
                self.playback.stop_seeking();
                self.speed.paused = true;
            }
            KeyCode::Char(' ' | 'p') => self.speed.paused ^= true,
            KeyCode::Right | KeyCode::Char('s' | '.') => self.pause_at(pieces + 1),
            KeyCode::Left | KeyCode::Char(',') => self.pause_at(pieces.saturating_sub(1)),
            KeyCode::Char('+' | '=') => self.speed.faster(),
            KeyCode::Char('-' | '_') => self.speed.slower(),
            KeyCode::Char('g') => self.prompt = Some(String::new()),
            KeyCode::Char('e') => {
                self.speed = PlaybackSpeed::new();
                self.playback.seek(Moment::BeforeEnd(LAST_PIECES));
            }
            KeyCode::Char('n') => self.playback.restart(seed.wrapping_add(1)),
            KeyCode::Char('r') => self.playback.restart(seed),
            _ => self.panels.press(key),
        }
    }

    fn tick(&mut self, elapsed: Duration) {
        if self.playback.is_seeking() {
            self.playback.pursue(time_slice());
        } else if self.prompt.is_none() {
            self.speed.drive(self.playback, elapsed, time_slice());
        }
    }
}
