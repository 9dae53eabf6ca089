//! One move of a model, acted out key by key.

use super::{BoardView, Cell, Decision, Scene};
use crate::game::{Falling, Key, Move};

/// A drop is instant in the rules. Shown so, the eye would lose the piece.
const ROWS_A_BEAT: usize = 4;
const FLASH_BEATS: u8 = 3;

/// A piece on its way to the placement that the model chose.
pub(crate) struct Turn {
    pub decision: Decision,
    falling: Falling,
    /// How many of the move's keys have had their full effect.
    pressed: usize,
    flashed: u8,
}

impl Turn {
    pub fn new(decision: Decision, scene: &Scene) -> Self {
        let falling =
            Falling::enter(scene.game().ruleset(), scene.game().board(), scene.game().piece());
        Self { decision, falling, pressed: 0, flashed: 0 }
    }

    #[cfg(test)]
    pub fn falling(&self) -> Falling {
        self.falling
    }

    /// Acts out one beat. After the last, it returns the move to make.
    pub fn beat(&mut self, scene: &Scene) -> Option<Move> {
        let (board, choice) = (scene.game().board(), self.decision.choice());
        match choice.keys.get(self.pressed) {
            Some(Key::Drop) => {
                for _ in 0..ROWS_A_BEAT {
                    self.falling = self.falling.pressed(Key::Down, board).unwrap_or(self.falling);
                }
                self.pressed += usize::from(self.falling.pressed(Key::Down, board).is_none());
            }
            Some(Key::Hold) => {
                self.falling = scene.swapped().unwrap_or(self.falling);
                self.pressed += 1;
            }
            Some(&key) => {
                self.falling = self.falling.pressed(key, board).unwrap_or(self.falling);
                self.pressed += 1;
            }
            None if self.flashed < FLASH_BEATS && scene.clears(choice.made) => {
                self.flashed += 1;
            }
            None => return Some(choice.made),
        }
        None
    }

    pub fn picture(&self, scene: &Scene) -> BoardView {
        let mut picture = scene.picture();
        if let Some(placement) = self.decision.choice().made.placement() {
            picture.paint(placement, Cell::Ghost(placement.piece));
        }
        picture.paint_falling(self.falling.placement());
        if self.flashed > 0 {
            picture.flash_full_rows();
        }
        picture
    }
}
