//! The screen on which a person plays, with a model at hand.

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
    widgets::{SidePanels, Stage, fate_label},
    window::{Binding, Screen, bind, key_card},
};
use crate::{
    game::{Falling, Game, Key, Reach},
    player::Model,
    replay::{BoardView, Cell, Inspector, Metronome, Scene, Turn},
};

/// Rows a second at each level from 1. The last is as fast as the screen is drawn.
const GRAVITY: [f64; 15] =
    [1.0, 1.3, 1.6, 2.0, 2.6, 3.3, 4.2, 5.4, 7.0, 9.0, 11.5, 14.5, 18.5, 24.0, 30.0];
pub(crate) const TOP_LEVEL: u8 = GRAVITY.len() as u8;
const LINES_A_LEVEL: u64 = 10;
/// How long a piece may rest on the stack, in all, before it locks.
const LOCK_DELAY: Duration = Duration::from_millis(500);
/// Under the Super Rotation System, so many shifts or turns at rest begin that time anew.
const LOCK_RESETS: u8 = 15;
const FLASH: Duration = Duration::from_millis(150);
const MODEL_BEATS_A_SECOND: f64 = 30.0;

pub(super) struct Play<'a> {
    name: &'a str,
    inspector: Inspector,
    seed: u64,
    first_level: u8,
    scene: Scene,
    /// What the model would do with this piece, and does if it is in charge.
    turn: Turn,
    falling: Falling,
    rested: Duration,
    resets: u8,
    /// The board just before a clear, and how much longer it shows.
    flash: Option<(BoardView, Duration)>,
    metronome: Metronome,
    panels: SidePanels,
    paused: bool,
    hinting: bool,
    model_plays: bool,
}

impl<'a> Play<'a> {
    pub fn new(name: &'a str, model: &Model, seed: u64, first_level: u8) -> Self {
        let (mut inspector, scene) = (Inspector::new(model), Scene::new(&model.game, seed));
        let turn = Turn::new(inspector.decide(scene.game()), &scene);
        Self {
            name,
            inspector,
            seed,
            first_level,
            scene,
            falling: turn.falling(),
            turn,
            rested: Duration::ZERO,
            resets: 0,
            flash: None,
            metronome: Metronome::default(),
            panels: SidePanels::default(),
            paused: false,
            hinting: false,
            model_plays: false,
        }
    }

    pub fn game(&self) -> &Game {
        self.scene.game()
    }

    fn level(&self) -> u8 {
        let level = u64::from(self.first_level) + self.game().lines() / LINES_A_LEVEL;
        level.clamp(1, TOP_LEVEL.into()) as u8
    }

    /// Brings the piece in hand to the top of the board.
    fn begin_turn(&mut self) {
        if !self.game().is_over() {
            self.turn = Turn::new(self.inspector.decide(self.scene.game()), &self.scene);
            self.enter(self.turn.falling());
        }
    }

    fn enter(&mut self, falling: Falling) {
        self.falling = falling;
        (self.rested, self.resets, self.metronome) = Default::default();
    }

    fn after(&self, key: Key) -> Option<Falling> {
        self.falling.pressed(key, self.game().board())
    }

    fn press(&mut self, key: Key) {
        let Some(moved) = self.after(key) else { return };
        let has_resets = self.game().rules().placements == Reach::Srs;
        if has_resets && !self.rested.is_zero() && self.resets < LOCK_RESETS {
            (self.rested, self.resets) = (Duration::ZERO, self.resets + 1);
        }
        self.falling = moved;
    }

    fn hold(&mut self) {
        let is_unused = self.falling.placement().piece == self.game().piece();
        if let Some(swapped) = self.scene.swapped().filter(|_| is_unused) {
            self.enter(swapped);
        }
    }

    fn steer(&mut self, key: Key) {
        if self.paused || self.model_plays || self.game().is_over() {
            return;
        }
        self.flash = None;
        match key {
            Key::Hold => self.hold(),
            Key::Drop => {
                self.press(key);
                self.lock();
            }
            _ => self.press(key),
        }
    }

    fn lock(&mut self) {
        let made = self.falling.dropped(self.game().board());
        if self.scene.clears(made) {
            let mut picture = self.picture();
            picture.flash_full_rows();
            self.flash = Some((picture, FLASH));
        }
        self.scene.play(made);
        self.begin_turn();
    }

    fn fall(&mut self, elapsed: Duration) {
        if self.after(Key::Down).is_none() {
            self.rested += elapsed;
            if self.rested >= LOCK_DELAY {
                self.lock();
            }
            return;
        }
        for _ in 0..self.metronome.due(elapsed, GRAVITY[usize::from(self.level() - 1)]) {
            self.press(Key::Down);
        }
    }

    fn let_model_play(&mut self, elapsed: Duration) {
        for _ in 0..self.metronome.due(elapsed, MODEL_BEATS_A_SECOND) {
            if let Some(made) = self.turn.beat(&self.scene) {
                self.scene.play(made);
                return self.begin_turn();
            }
            self.falling = self.turn.falling();
        }
    }

    fn picture(&self) -> BoardView {
        let (mut picture, piece) = (self.scene.picture(), self.falling.placement().piece);
        if self.game().is_over() {
            return picture;
        }
        if self.model_plays {
            return self.turn.picture(&self.scene);
        }
        if let Some(hint) = self.turn.decision.choice().made.placement().filter(|_| self.hinting) {
            picture.paint(hint, Cell::Hint);
        }
        if let Some(landed) = self.after(Key::Drop) {
            picture.paint(landed.placement(), Cell::Ghost(piece));
        }
        picture.paint_falling(self.falling.placement());
        picture
    }

    fn status(&self) -> Line<'static> {
        if let Some(fate) = self.scene.fate() {
            return fate_label(fate).into();
        }
        match self {
            Self { paused: true, .. } => " paused ".fg(theme::HIGHLIGHT).into(),
            Self { model_plays: true, .. } => " model ".fg(theme::ACCENT).into(),
            _ => Line::default(),
        }
    }
}

/// The first is only for rules with a hold.
const KEYS: &[Binding] = &[
    bind("c", "hold", "hold, once a piece"),
    bind("←→", "move", "move"),
    bind("↑ x", "turn", "turn clockwise"),
    bind("z", "", "turn anticlockwise"),
    bind("↓", "", "soft drop"),
    bind("space", "drop", "hard drop"),
    bind("h", "hint", "show or hide the model's hint"),
    bind("m", "model", "hand over, or take back"),
    bind("p", "pause", "pause"),
    bind("n", "new", "a new game"),
];

impl Screen for Play<'_> {
    fn keys(&self) -> &'static [Binding] {
        if self.game().rules().hold { KEYS } else { &KEYS[1..] }
    }

    fn title(&self) -> (String, String) {
        (format!("you and {} · seed {}", self.name, self.seed), self.game().rules().to_string())
    }

    fn least_size(&self) -> Size {
        Stage::least_size(self.game().rules())
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer) {
        let picture = self.flash.as_ref().map_or_else(|| self.picture(), |flash| flash.0.clone());
        // The tally of a game of attack has the level that multiplies its points.
        let label = if self.game().rules().has_attack() { "Gravity" } else { "Level" };
        let dial = (label, self.level().to_string());
        let stage = Stage { scene: &self.scene, picture, status: self.status(), dial };
        let side = stage.draw(area, buffer);
        if self.hinting || self.model_plays {
            self.panels.draw(&self.turn.decision, side, buffer);
        } else {
            key_card(self.keys(), side, buffer);
        }
    }

    fn press(&mut self, key: KeyCode) {
        match key {
            KeyCode::Left => self.steer(Key::Left),
            KeyCode::Right => self.steer(Key::Right),
            KeyCode::Up | KeyCode::Char('x') => self.steer(Key::TurnRight),
            KeyCode::Char('z') => self.steer(Key::TurnLeft),
            KeyCode::Down => self.steer(Key::Down),
            KeyCode::Char(' ') => self.steer(Key::Drop),
            KeyCode::Char('c') => self.steer(Key::Hold),
            KeyCode::Char('p') | KeyCode::Esc => self.paused ^= true,
            KeyCode::Char('h') => self.hinting ^= true,
            // The model plans from the top, so whoever takes over starts the piece afresh.
            KeyCode::Char('m') => {
                self.model_plays ^= true;
                self.begin_turn();
            }
            KeyCode::Char('n') => {
                self.seed = self.seed.wrapping_add(1);
                self.scene = Scene::new(self.game().rules(), self.seed);
                (self.paused, self.flash) = (false, None);
                self.begin_turn();
            }
            _ => {}
        }
    }

    fn tick(&mut self, elapsed: Duration) {
        if let Some((picture, left)) = self.flash.take() {
            self.flash = left.checked_sub(elapsed).map(|left| (picture, left));
        } else if !self.paused && !self.game().is_over() {
            if self.model_plays { self.let_model_play(elapsed) } else { self.fall(elapsed) }
        }
    }
}
