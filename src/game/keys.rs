//! A piece on its way down, and the keys that move it.

use std::collections::HashSet;

use serde::Deserialize;

use super::{Board, Move, MoveKind, Movement, Piece, Placement, Ruleset, rotation::RotationSystem};

/// A press that moves the falling piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Key {
    Left,
    Right,
    TurnLeft,
    TurnRight,
    Down,
    Drop,
    /// Swaps the piece with the one in the hold. It moves nothing itself.
    Hold,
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
    /// One step in the key's direction, whatever is there, and without a kick. `None` is past the floor or left wall.
    #[inline(always)]
    pub(super) fn nudged(self, key: Key) -> Option<Self> {
        let Self { piece, turns, x, y } = self;
        Some(match key {
            Key::Left => Self { x: x.checked_sub(1)?, ..self },
            Key::Right => Self { x: x + 1, ..self },
            Key::Down | Key::Drop => Self { y: y.checked_sub(1)?, ..self },
            Key::Hold => return None,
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
pub(crate) struct Falling {
    at: Placement,
    system: RotationSystem,
    /// What locking it just here would be, by the press that brought it here.
    kind: MoveKind,
}

impl Falling {
    /// The piece at its spawn. Under straight drops it is raised until it can move above the stack.
    pub fn enter(rules: &Ruleset, board: &Board, piece: Piece) -> Self {
        let mut at = rules.movement.spawn(board, piece);
        if rules.movement == Movement::Drop {
            at.y = at.y.max(board.max_height() + at.shape().inset.1);
        }
        Self { at, system: rules.movement.rotation_system(), kind: MoveKind::Lock }
    }

    /// Where the piece is now.
    pub fn placement(self) -> Placement {
        self.at
    }

    /// The piece after a press, or `None` if something is in the way.
    pub fn pressed(self, key: Key, board: &Board) -> Option<Self> {
        match key {
            Key::Drop => {
                let fall = |falling: &Self| falling.pressed(Key::Down, board);
                std::iter::successors(Some(self), fall).last()
            }
            Key::TurnLeft | Key::TurnRight => {
                let Placement { piece, turns, .. } = self.at;
                let turned = Placement { turns: (turns + key.turns()) % 4, ..self.at };
                let mut kicks = self.system.kicks(piece, turns, key.turns()).iter().enumerate();
                kicks.find_map(|(kick, &shift)| {
                    let at = turned.shifted(shift).filter(|&at| board.fits(at))?;
                    Some(Self { at, kind: self.system.spin(board, at, kick), ..self })
                })
            }
            _ => {
                let at = self.at.nudged(key).filter(|&at| board.fits(at))?;
                Some(Self { at, kind: MoveKind::Lock, ..self })
            }
        }
    }

    /// The move that a drop from here makes.
    pub fn dropped(self, board: &Board) -> Move {
        let Self { at, kind, .. } = self.pressed(Key::Drop, board).unwrap_or(self);
        match kind {
            MoveKind::Spin => Move::Spin(at),
            MoveKind::MiniSpin => Move::MiniSpin(at),
            MoveKind::Lock | MoveKind::Skip => Move::Lock(at.canonical()),
        }
    }

    /// The presses for a straight drop from the spawn: turns, shifts, drop.
    pub(super) fn keys_to_drop(self, drop: Placement) -> Vec<Key> {
        let mut keys = match drop.turns {
            3 => vec![Key::TurnLeft],
            turns => vec![Key::TurnRight; turns.into()],
        };
        let x = self.at.x + drop.shape().inset.0;
        let shift = if drop.x < x { Key::Left } else { Key::Right };
        keys.extend(std::iter::repeat_n(shift, drop.x.abs_diff(x).into()));
        keys.push(Key::Drop);
        keys
    }

    /// The fewest presses that make a move, ending in a drop. A spin's drop follows a turn, in place.
    pub(super) fn shortest_keys(self, goal: Move, board: &Board) -> Option<Vec<Key>> {
        /// A piece on the way, with the visit and the press that led to it.
        struct Visit {
            falling: Falling,
            before: Option<(usize, Key)>,
        }
        let (mut visits, mut seen) =
            (vec![Visit { falling: self, before: None }], HashSet::from([self]));
        let mut next = 0;
        while visits.get(next)?.falling.dropped(board) != goal {
            for key in [Key::TurnRight, Key::TurnLeft, Key::Left, Key::Right, Key::Down] {
                let moved =
                    visits[next].falling.pressed(key, board).filter(|&new| seen.insert(new));
                visits.extend(moved.map(|falling| Visit { falling, before: Some((next, key)) }));
            }
            next += 1;
        }
        let way_back =
            std::iter::successors(visits[next].before, |&(visit, _)| visits[visit].before);
        let mut keys: Vec<Key> =
            [Key::Drop].into_iter().chain(way_back.map(|(_, key)| key)).collect();
        keys.reverse();
        Some(keys)
    }
}
