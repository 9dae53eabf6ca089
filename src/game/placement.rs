//! Where a piece comes to rest.

use super::{Board, Piece, piece::Shape};

/// A piece in a rotation, with the column and row of its leftmost and lowest cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Placement {
    pub piece: Piece,
    /// Quarter turns clockwise from the spawn.
    pub turns: u8,
    pub x: u8,
    pub y: u8,
}

impl Placement {
    /// Every distinct drop onto an empty floor `width` wide: by turns, then from left to right.
    /// This order breaks ties between equal scores.
    pub fn drops(piece: Piece, width: u8) -> impl Iterator<Item = Self> {
        (0..piece.distinct_rotations()).flat_map(move |turns| {
            (0..=width - piece.shape(turns).width).map(move |x| Self { piece, turns, x, y: 0 })
        })
    }

    /// The same rotation and column, dropped from above the stack of `board`.
    #[inline]
    pub fn dropped_on(self, board: &Board) -> Self {
        let bottoms = self.shape().bottoms;
        let rest =
            |dx: u8| i32::from(board.height_at(self.x + dx)) - i32::from(bottoms[usize::from(dx)]);
        Self { y: rest(0).max(rest(1)).max(rest(2)).max(rest(3)) as u8, ..self }
    }

    #[inline]
    pub fn shape(self) -> &'static Shape {
        self.piece.shape(self.turns)
    }

    /// The row just above the highest cell.
    #[inline]
    pub fn top(self) -> u8 {
        self.y + self.shape().height
    }

    /// The four cells as (x, y), with y = 0 the floor.
    pub fn cells(self) -> [(u8, u8); 4] {
        self.shape().cells().map(|(x, y)| (self.x + x, self.y + y))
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
