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
    game::{Game, Key, Move},
    player::Model,
    replay::{BoardView, Hand, Inspector, Metronome, Scene, Turn},
};

const FLASH: Duration = Duration::from_millis(150);
const MODEL_BEATS_A_SECOND: f64 = 30.0;

pub(super) struct Play<'a> {
    name: &'a str,
    inspector: Inspector,
    seed: u64,
    scene: Scene,
    /// What the model would do with this piece, and does if it is in charge.
    turn: Turn,
    hand: Hand,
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
            hand: Hand::new(&scene, first_level),
            scene,
            turn,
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

    /// Brings the piece in hand to the top of the board.
    fn begin_turn(&mut self) {
        if !self.game().is_over() {
            self.turn = Turn::new(self.inspector.decide(self.scene.game()), &self.scene);
            self.hand.take_piece(&self.scene);
            self.metronome = Metronome::default();
        }
    }

    fn steer(&mut self, key: Key) {
        if self.paused || self.model_plays || self.game().is_over() {
            return;
        }
        self.flash = None;
        if let Some(made) = self.hand.steer(key, &self.scene) {
            self.lock(made);
        }
    }

    fn lock(&mut self, made: Move) {
        if self.scene.clears(made) {
            let mut picture = self.picture();
            picture.flash_full_rows();
            self.flash = Some((picture, FLASH));
        }
        self.scene.play(made);
        self.begin_turn();
    }

    fn let_model_play(&mut self, elapsed: Duration) {
        for _ in 0..self.metronome.due(elapsed, MODEL_BEATS_A_SECOND) {
            if let Some(made) = self.turn.beat(&self.scene) {
                self.scene.play(made);
                return self.begin_turn();
            }
        }
    }

    fn picture(&self) -> BoardView {
        if self.game().is_over() {
            return self.scene.picture();
        }
        if self.model_plays {
            return self.turn.picture(&self.scene);
        }
        self.hand.picture(&self.scene, self.hinting.then(|| self.turn.decision.choice().made))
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
        let dial = (label, self.hand.level(&self.scene).to_string());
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
            if self.model_plays {
                self.let_model_play(elapsed);
            } else if let Some(made) = self.hand.fall(elapsed, &self.scene) {
                self.lock(made);
            }
        }
    }
}
