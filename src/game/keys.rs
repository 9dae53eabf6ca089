//! A piece on its way down, and the keys that move it. There are no wall kicks.

use super::{Board, Piece, Placement};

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

/// A piece that has not locked yet. It is always somewhere it fits, unless it spawned blocked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Falling(Placement);

/// Where a piece enters: in the middle, with its top cells in the top row.
#[inline]
pub(super) fn spawn(board: &Board, piece: Piece) -> Placement {
    let shape = piece.shape(0);
    let (x, y) = ((board.width() - shape.width) / 2, board.height() - shape.height);
    Placement { piece, turns: 0, x, y }
}

impl Falling {
    /// The piece at its spawn, raised if need be until it can turn and shift above the stack.
    pub fn enter(board: &Board, piece: Piece) -> Self {
        let spawn = spawn(board, piece);
        Self(Placement { y: spawn.y.max(board.max_height() + spawn.shape().inset.1), ..spawn })
    }

    /// Where the piece is now.
    pub fn placement(self) -> Placement {
        self.0
    }

    /// The piece after a press, or `None` if something is in the way.
    pub fn pressed(self, key: Key, board: &Board) -> Option<Self> {
        let (dx, dy, turn) = match key {
            Key::Left => (-1, 0, 0),
            Key::Right => (1, 0, 0),
            Key::TurnLeft => (0, 0, 3),
            Key::TurnRight => (0, 0, 1),
            Key::Down => (0, -1, 0),
            Key::Drop => {
                let fall = |falling: &Self| falling.pressed(Key::Down, board);
                return std::iter::successors(Some(self), fall).last();
            }
        };
        let Placement { piece, turns, x, y } = self.0;
        let turns = (turns + turn) % 4;
        // The box stays where it is in a turn, so the cells move within it.
        let (before, after) = (self.0.shape().inset, piece.shape(turns).inset);
        let x = (x + after.0).checked_sub(before.0)?.checked_add_signed(dx)?;
        let y = (y + after.1).checked_sub(before.1)?.checked_add_signed(dy)?;
        let moved = Placement { piece, turns, x, y };
        board.fits(moved).then_some(Self(moved))
    }
}

impl Placement {
    /// The presses that bring a piece from [`Falling::enter`] to this drop: turns, shifts, drop.
    pub fn keys(self, board: &Board) -> Vec<Key> {
        let mut keys = match self.turns {
            3 => vec![Key::TurnLeft],
            turns => vec![Key::TurnRight; turns.into()],
        };
        let x = spawn(board, self.piece).x + self.shape().inset.0;
        let shift = if self.x < x { Key::Left } else { Key::Right };
        keys.extend(std::iter::repeat_n(shift, self.x.abs_diff(x).into()));
        keys.push(Key::Drop);
        keys
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;

    #[test]
    fn the_keys_of_every_drop_lead_to_it() {
        let tower = "#...#..\n".repeat(27) + "##.###.";
        for (width, height, text) in [(10, 20, ""), (4, 4, "#..#\n##.#"), (7, 28, &tower)] {
            let board = Board::parse(text, &Rules { width, height, ..Rules::default() }).unwrap();
            for drop in Piece::ALL.into_iter().flat_map(|piece| Placement::drops(piece, width)) {
                let drop = drop.dropped_on(&board);
                let press = |falling: Falling, key| falling.pressed(key, &board);
                let start = Falling::enter(&board, drop.piece);
                assert_eq!(
                    drop.keys(&board).into_iter().try_fold(start, press),
                    Some(Falling(drop))
                );
            }
        }
    }
}
