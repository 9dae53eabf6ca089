//! The piece that a person steers, and the gravity that pulls it down.

use std::time::Duration;

use super::{BoardView, Cell, Metronome, Scene};
use crate::game::{Falling, Key, Move, Reach};

/// Rows a second at each level from 1. The last is as fast as the screen is drawn.
const GRAVITY: [f64; 15] =
    [1.0, 1.3, 1.6, 2.0, 2.6, 3.3, 4.2, 5.4, 7.0, 9.0, 11.5, 14.5, 18.5, 24.0, 30.0];
pub(crate) const TOP_LEVEL: u8 = GRAVITY.len() as u8;
const LINES_A_LEVEL: u64 = 10;
/// How long a piece may rest on the stack, in all, before it locks.
const LOCK_DELAY: Duration = Duration::from_millis(500);
/// Under the Super Rotation System, so many shifts or turns at rest begin that time anew.
const LOCK_RESETS: u8 = 15;

/// It only reads its [`Scene`]. The move of a piece that locks is for the caller to play.
pub(crate) struct Hand {
    first_level: u8,
    falling: Falling,
    rested: Duration,
    resets: u8,
    metronome: Metronome,
}

impl Hand {
    /// With the scene's piece at the top of the board.
    pub fn new(scene: &Scene, first_level: u8) -> Self {
        let game = scene.game();
        Self::holding(Falling::enter(game.ruleset(), game.board(), game.piece()), first_level)
    }

    fn holding(falling: Falling, first_level: u8) -> Self {
        let (rested, resets, metronome) = Default::default();
        Self { first_level, falling, rested, resets, metronome }
    }

    /// Brings the scene's piece to the top of the board, unless the game is over.
    pub fn take_piece(&mut self, scene: &Scene) {
        if !scene.game().is_over() {
            *self = Self::new(scene, self.first_level);
        }
    }

    pub fn level(&self, scene: &Scene) -> u8 {
        let level = u64::from(self.first_level) + scene.game().lines() / LINES_A_LEVEL;
        level.clamp(1, TOP_LEVEL.into()) as u8
    }

    fn after(&self, key: Key, scene: &Scene) -> Option<Falling> {
        self.falling.pressed(key, scene.game().board())
    }

    /// Takes a press, and returns the move if that locks the piece.
    pub fn steer(&mut self, key: Key, scene: &Scene) -> Option<Move> {
        if key == Key::Hold {
            let is_unused = self.falling.placement().piece == scene.game().piece();
            *self = Self::holding(scene.swapped().filter(|_| is_unused)?, self.first_level);
        } else if let Some(moved) = self.after(key, scene) {
            let has_resets = scene.game().rules().placements == Reach::Srs;
            if has_resets && !self.rested.is_zero() && self.resets < LOCK_RESETS {
                (self.rested, self.resets) = (Duration::ZERO, self.resets + 1);
            }
            self.falling = moved;
        }
        (key == Key::Drop).then(|| self.falling.dropped(scene.game().board()))
    }

    /// Lets so much time pass, and returns the move if the piece locks in it.
    pub fn fall(&mut self, elapsed: Duration, scene: &Scene) -> Option<Move> {
        if self.after(Key::Down, scene).is_none() {
            self.rested += elapsed;
            return (self.rested >= LOCK_DELAY).then(|| self.falling.dropped(scene.game().board()));
        }
        for _ in 0..self.metronome.due(elapsed, GRAVITY[usize::from(self.level(scene) - 1)]) {
            self.steer(Key::Down, scene);
        }
        None
    }

    /// The scene with the piece in the air, the place where it would land, and any `hint`.
    pub fn picture(&self, scene: &Scene, hint: Option<Move>) -> BoardView {
        let (mut picture, at) = (scene.picture(), self.falling.placement());
        if let Some(hint) = hint.and_then(Move::placement) {
            picture.paint(hint, Cell::Hint);
        }
        if let Some(landed) = self.after(Key::Drop, scene) {
            picture.paint(landed.placement(), Cell::Ghost(at.piece));
        }
        picture.paint_falling(at);
        picture
    }
}
