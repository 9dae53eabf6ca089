//! A piece on its way down, and the keys that move it. There are no wall kicks.

use std::collections::{HashSet, VecDeque};

use super::{Board, Move, Movement, Piece, Placement, Ruleset};

/// A press that moves the falling piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Key {
    Left,
    Right,
    TurnLeft,
    TurnRight,
    Down,
    Drop,
}

impl Key {
    /// Quarter turns clockwise.
    pub fn turns(self) -> u8 {
        match self {
            Self::TurnRight => 1,
            Self::TurnLeft => 3,
            _ => 0,
        }
    }
}

impl Placement {
    /// One step in the key's direction, whatever is there. `None` is past the floor or left wall.
    #[inline(always)]
    pub(super) fn nudged(self, key: Key) -> Option<Self> {
        let Self { piece, turns, x, y } = self;
        Some(match key {
            Key::Left => Self { x: x.checked_sub(1)?, ..self },
            Key::Right => Self { x: x + 1, ..self },
            Key::Down | Key::Drop => Self { y: y.checked_sub(1)?, ..self },
            Key::TurnLeft | Key::TurnRight => {
                let turns = (turns + key.turns()) % 4;
                // The box stays where it is in a turn, so the cells move within it.
                let (before, after) = (self.shape().inset, piece.shape(turns).inset);
                let (x, y) =
                    ((x + after.0).checked_sub(before.0)?, (y + after.1).checked_sub(before.1)?);
                Self { piece, turns, x, y }
            }
        })
    }
}

/// A piece that has not locked yet. It is always somewhere it fits, unless it spawned blocked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Falling(Placement);

impl Falling {
    /// The piece at its spawn. Under straight drops it is raised until it can move above the stack.
    pub fn enter(rules: &Ruleset, board: &Board, piece: Piece) -> Self {
        let mut spawn = rules.spawn(board, piece);
        if rules.movement == Movement::Drop {
            spawn.y = spawn.y.max(board.max_height() + spawn.shape().inset.1);
        }
        Self(spawn)
    }

    /// Where the piece is now.
    pub fn placement(self) -> Placement {
        self.0
    }

    /// The piece after a press, or `None` if something is in the way.
    pub fn pressed(self, key: Key, board: &Board) -> Option<Self> {
        if key == Key::Drop {
            let fall = |falling: &Self| falling.pressed(Key::Down, board);
            return std::iter::successors(Some(self), fall).last();
        }
        self.0.nudged(key).filter(|&moved| board.fits(moved)).map(Self)
    }

    /// The presses for a straight drop from the spawn: turns, shifts, drop.
    pub(super) fn keys_to_drop(self, drop: Placement) -> Vec<Key> {
        let mut keys = match drop.turns {
            3 => vec![Key::TurnLeft],
            turns => vec![Key::TurnRight; turns.into()],
        };
        let x = self.0.x + drop.shape().inset.0;
        let shift = if drop.x < x { Key::Left } else { Key::Right };
        keys.extend(std::iter::repeat_n(shift, drop.x.abs_diff(x).into()));
        keys.push(Key::Drop);
        keys
    }

    /// The fewest presses that make a move, ending in a drop. A spin's drop follows a turn, in place.
    pub(super) fn shortest_keys(self, goal: Move, board: &Board) -> Option<Vec<Key>> {
        let cells = goal.placement()?.cells();
        let arrives = |falling: Self, keys: &[Key]| match goal {
            Move::Spin(place) => {
                falling.0 == place && keys.last().is_some_and(|key| key.turns() > 0)
            }
            _ => falling.pressed(Key::Drop, board).is_some_and(|rest| rest.0.cells() == cells),
        };
        let (mut queue, mut seen) = (VecDeque::from([(self, Vec::new())]), HashSet::new());
        while let Some((falling, mut keys)) = queue.pop_front() {
            if arrives(falling, &keys) {
                keys.push(Key::Drop);
                return Some(keys);
            }
            if seen.insert(falling) {
                for key in [Key::TurnRight, Key::TurnLeft, Key::Left, Key::Right, Key::Down] {
                    let moved = falling.pressed(key, board);
                    queue.extend(moved.map(|moved| (moved, [&keys[..], &[key]].concat())));
                }
            }
        }
        None
    }
}
