//! Where a piece comes to rest, and the move that puts it there.

use super::{Piece, piece::Shape};

/// A piece in a rotation, with the column and row of its leftmost and lowest cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Placement {
    pub(crate) piece: Piece,
    pub(crate) turns: u8,
    pub(crate) x: u8,
    pub(crate) y: u8,
}

impl Placement {
    /// The piece that is placed.
    pub fn piece(self) -> Piece {
        self.piece
    }

    /// Quarter turns clockwise from the piece's first rotation in the Super Rotation System.
    pub fn turns(self) -> u8 {
        self.turns
    }

    /// The column of the leftmost cell, counted from zero.
    pub fn x(self) -> u8 {
        self.x
    }

    /// The row of the lowest cell, with 0 the floor.
    pub fn y(self) -> u8 {
        self.y
    }

    /// Every distinct drop onto an empty floor `width` wide: by turns, then from left to right.
    /// This order breaks ties between equal scores.
    pub(crate) fn drops(piece: Piece, width: u8) -> impl Iterator<Item = Self> {
        (0..piece.distinct_rotations()).flat_map(move |turns| {
            (0..=width - piece.shape(turns).width).map(move |x| Self { piece, turns, x, y: 0 })
        })
    }

    #[inline]
    pub(crate) fn shape(self) -> &'static Shape {
        self.piece.shape(self.turns)
    }

    /// The row just above the highest cell.
    #[inline]
    pub(crate) fn top(self) -> u8 {
        self.y + self.shape().height
    }

    /// The four cells as (x, y), with y = 0 the floor.
    pub fn cells(self) -> [(u8, u8); 4] {
        self.shape().cells().map(|(x, y)| (self.x + x, self.y + y))
    }
}

/// What a player does with the piece in hand. [`Game::moves`](crate::Game::moves) lists them. A move
/// that places another piece goes through the hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Move {
    /// Locks the piece in this place.
    Lock(Placement),
    /// A T that is turned into a place with three filled corners.
    Spin(Placement),
    /// The same under [`Reach::Srs`](crate::Reach::Srs), where a corner beside its stem is empty.
    MiniSpin(Placement),
    /// Spends a skip, and discards the piece.
    Skip,
}

impl Move {
    /// Its leftmost column, counted from 1, and its clockwise turns: "column 4, 1 turn".
    pub(crate) fn in_words(self) -> String {
        let Some(Placement { x, turns, .. }) = self.placement() else { return "skip".into() };
        let turns = ["unturned", "1 turn", "2 turns", "3 turns"][usize::from(turns)];
        format!(
            "column {}, {turns}{}",
            x + 1,
            match self {
                Self::Spin(_) => ", spin",
                Self::MiniSpin(_) => ", mini spin",
                _ => "",
            }
        )
    }

    /// Where the piece locks, unless it is skipped.
    #[inline(always)]
    pub fn placement(self) -> Option<Placement> {
        match self {
            Self::Lock(placement) | Self::Spin(placement) | Self::MiniSpin(placement) => {
                Some(placement)
            }
            Self::Skip => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_columns_give_the_known_counts() {
        let counts = Piece::ALL.map(|piece| Placement::drops(piece, 10).count());
        assert_eq!(counts, [17, 34, 34, 9, 17, 34, 17]);
    }
}
