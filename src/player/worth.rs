//! How a move's own worth combines with that of all that follows it.

use std::ops::{Add, Mul};

/// A line of play that begins with this move is worth `own`, plus `carry` times the rest of it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Worth {
    pub own: f32,
    /// It is 0 where the game is finished.
    pub carry: f32,
}

impl Worth {
    /// Of no move at all.
    pub const NONE: Self = Self { own: 0.0, carry: 1.0 };

    /// Of this move and the `next` together.
    pub fn then(self, next: Self) -> Self {
        Self {
            own: self.combine(next.own).clamp(f32::MIN, f32::MAX),
            carry: self.carry * next.carry,
        }
    }

    /// What a game is worth in which every move is like this one.
    pub fn forever(self) -> f32 {
        self.own / (1.0 - self.carry)
    }

    /// What the whole line is worth, in the precision of the `rest`.
    pub fn combine<F: From<f32> + Add<Output = F> + Mul<Output = F>>(self, rest: F) -> F {
        F::from(self.own) + F::from(self.carry) * rest
    }
}
