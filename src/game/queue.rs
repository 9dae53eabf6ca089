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

/// What the places past the end hold, so that equal queues have equal bytes.
const BLANK: Drawn = Drawn { piece: Piece::I, memory: Memory(0) };

/// Up to [`MAX_PREVIEWS`] pieces, the next one first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Queue {
    pieces: [Drawn; MAX_PREVIEWS as usize],
    length: u8,
}

impl Queue {
    pub const EMPTY: Self = Self { pieces: [BLANK; _], length: 0 };

    /// A queue of one piece.
    pub fn of(drawn: Drawn) -> Self {
        let mut queue = Self::EMPTY;
        queue.push(drawn);
        queue
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Drawn] {
        &self.pieces[..self.length.into()]
    }

    #[inline(always)]
    pub fn len(&self) -> u8 {
        self.length
    }

    /// The pieces alone.
    pub fn to_vec(self) -> Vec<Piece> {
        self.as_slice().iter().map(|drawn| drawn.piece).collect()
    }

    /// The piece that comes next.
    #[inline(always)]
    pub fn first(&self) -> Option<Piece> {
        (self.length > 0).then_some(self.pieces[0].piece)
    }

    /// Adds a piece at the end, where there must be room.
    #[inline(always)]
    pub fn push(&mut self, drawn: Drawn) {
        self.pieces[usize::from(self.length)] = drawn;
        self.length += 1;
    }

    /// Takes the next piece.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Drawn> {
        self.length = self.length.checked_sub(1)?;
        let [first, a, b, c, d, e, f] = self.pieces;
        self.pieces = [a, b, c, d, e, f, BLANK];
        Some(first)
    }

    /// The same without any pieces past the first `length`.
    pub fn truncated(mut self, length: u8) -> Self {
        self.length = self.length.min(length);
        self.pieces[self.length.into()..].fill(BLANK);
        self
    }
}
