//! The screen on which two models play a match.

use std::time::Duration;

use ratatui::{
    buffer::Buffer,
    crossterm::event::KeyCode,
    layout::{Constraint, Layout, Rect, Size},
    style::Stylize,
    widgets::Widget,
};

use super::{
    theme,
    widgets::{Stage, fate_label},
    window::{Binding, Screen, bind},
};
use crate::{
    game::Fixture,
    replay::{Duel, Entrant, Metronome},
};

const ROUNDS_A_SECOND: [f64; 5] = [1.0, 2.0, 4.0, 10.0, 30.0];

pub(super) struct Versus<'a> {
    entrants: &'a [Entrant; 2],
    fixture_of: &'a dyn Fn(u64) -> Fixture,
    /// Of the present match, from 0.
    number: u64,
    duel: Duel,
    speed: usize,
    paused: bool,
    metronome: Metronome,
}

impl<'a> Versus<'a> {
    pub fn new(entrants: &'a [Entrant; 2], fixture_of: &'a dyn Fn(u64) -> Fixture) -> Self {
        let duel = Duel::new(entrants, fixture_of(0));
        Self {
            entrants,
            fixture_of,
            number: 0,
            duel,
            speed: 2,
            paused: false,
            metronome: Metronome::default(),
        }
    }

    /// Plays the match of this number from its start, up to a round.
    fn go_to(&mut self, number: u64, round: u64) {
        self.number = number;
        self.duel = Duel::new(self.entrants, (self.fixture_of)(number));
        (0..round).for_each(|_| self.duel.play());
    }
}

const KEYS: &[Binding] = &[
    bind("space", "pause", "pause or go on"),
    bind("←→", "step", "one round back or forward"),
    bind("+-", "speed", "faster or slower"),
    bind("n", "next", "the next match"),
    bind("r", "restart", "the same match from its start"),
];

impl Screen for Versus<'_> {
    fn keys(&self) -> &'static [Binding] {
        KEYS
    }

    fn title(&self) -> (String, String) {
        (format!("match {}", self.number + 1), self.duel.scenes[0].game().rules().to_string())
    }

    fn least_size(&self) -> Size {
        let Size { width, height } = Stage::least_size_alone(self.entrants[0].1.rules());
        Size::new(2 * width, height + 1)
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer) {
        let halves: [Rect; 2] = area.layout(&Layout::horizontal([Constraint::Fill(1); 2]));
        for (side, (half, scene)) in halves.into_iter().zip(&self.duel.scenes).enumerate() {
            let [name, body] =
                half.layout(&Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]));
            self.entrants[side].0.as_str().bold().into_centered_line().render(name, buffer);
            let status = match self.duel.fates() {
                Some(fates) => fate_label(fates[side]),
                None if self.paused => " paused ".fg(theme::HIGHLIGHT),
                None => "".into(),
            };
            let dial = ("Speed", format!("{}/s", ROUNDS_A_SECOND[self.speed]));
            Stage { scene, picture: scene.picture(), status: status.into(), dial }
                .draw_beside([0; 2], body, buffer);
        }
    }

    fn press(&mut self, key: KeyCode) {
        self.paused |= matches!(key, KeyCode::Left | KeyCode::Right);
        match key {
            KeyCode::Char(' ' | 'p') => self.paused ^= true,
            KeyCode::Right => self.duel.play(),
            KeyCode::Left => {
                self.go_to(self.number, self.duel.scenes[0].game().pieces().saturating_sub(1))
            }
            KeyCode::Char('+' | '=') => {
                self.speed = (self.speed + 1).min(ROUNDS_A_SECOND.len() - 1)
            }
            KeyCode::Char('-' | '_') => self.speed = self.speed.saturating_sub(1),
            KeyCode::Char('n') => self.go_to(self.number + 1, 0),
            KeyCode::Char('r') => self.go_to(self.number, 0),
            _ => {}
        }
    }

    fn tick(&mut self, elapsed: Duration) {
        if !self.paused {
            (0..self.metronome.due(elapsed, ROUNDS_A_SECOND[self.speed]))
                .for_each(|_| self.duel.play());
        }
    }
}
