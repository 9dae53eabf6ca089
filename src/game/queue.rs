//! The pieces in sight after the one in hand.

use super::{Memory, Piece};

/// The most previews that rules can have.
pub(crate) const MAX_PREVIEWS: u8 = 7;

/// A piece, and what the randomizer remembers once it has given it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Drawn {
    pub piece: Piece,
    pub memory: Memory,
}

/// Up to [`MAX_PREVIEWS`] pieces, the next one first.
///
/// They are packed in whole numbers, since a store to a place that depends on the length would hold up
/// the next game's move. Past the end all bits are zero, so that equal queues have equal bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Queue {
    /// A byte for each.
    memories: u64,
    /// Four bits for each.
    pieces: u32,
    length: u8,
}

impl Queue {
    pub const EMPTY: Self = Self { memories: 0, pieces: 0, length: 0 };

    /// A queue of one piece.
    pub fn of(drawn: Drawn) -> Self {
        let mut queue = Self::EMPTY;
        queue.push(drawn);
        queue
    }

    #[inline(always)]
    fn at(self, place: u8) -> Drawn {
        let piece = Piece::ALL[(self.pieces >> (4 * place) & 7).min(6) as usize];
        Drawn { piece, memory: Memory((self.memories >> (8 * place)) as u8) }
    }

    #[inline(always)]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Drawn> {
        (0..self.length).map(move |place| self.at(place))
    }

    #[inline(always)]
    pub fn len(&self) -> u8 {
        self.length
    }

    /// The pieces alone.
    pub fn to_vec(self) -> Vec<Piece> {
        self.iter().map(|drawn| drawn.piece).collect()
    }

    /// The piece that comes next.
    #[inline(always)]
    pub fn first(&self) -> Option<Piece> {
        self.iter().next().map(|drawn| drawn.piece)
    }

    /// Adds a piece at the end, where there must be room.
    #[inline(always)]
    pub fn push(&mut self, Drawn { piece, memory }: Drawn) {
        debug_assert!(self.length < MAX_PREVIEWS);
        self.pieces |= (piece as u32) << (4 * self.length);
        self.memories |= u64::from(memory.0) << (8 * self.length);
        self.length += 1;
    }

    /// Takes the next piece.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Drawn> {
        let first = self.iter().next()?;
        *self = Self {
            memories: self.memories >> 8,
            pieces: self.pieces >> 4,
            length: self.length - 1,
        };
        Some(first)
    }

    /// The same without any pieces past the first `length`.
    pub fn truncated(self, length: u8) -> Self {
        let length = self.length.min(length);
        Self {
            memories: self.memories & !(!0 << (8 * length)),
            pieces: self.pieces & !(!0 << (4 * length)),
            length,
        }
    }
}
