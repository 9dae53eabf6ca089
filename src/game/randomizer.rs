//! How pieces are drawn.

use serde::{Deserialize, Serialize};

use super::Piece;
use crate::random::{self, Stream};

/// The law of the piece sequence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Randomizer {
    /// Each piece is any of the seven, independently.
    Uniform,
    /// Shuffled sevens.
    Bag,
    /// S or Z, independently.
    Sz,
}

/// All that a randomizer remembers: a bit for each piece still in the bag.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Memory(u8);

impl Randomizer {
    /// Draws a piece. Nothing is shuffled ahead, so a copy of `memory` gives no future piece away.
    #[inline]
    pub(super) fn draw(self, memory: Memory, stream: &mut Stream) -> (Piece, Memory) {
        match self {
            Self::Uniform => (Piece::ALL[random::below(stream, 7)], memory),
            Self::Sz => ([Piece::S, Piece::Z][random::below(stream, 2)], memory),
            Self::Bag => {
                let bag = if memory.0 == 0 { 0x7f } else { memory.0 };
                let skipped = random::below(stream, bag.count_ones() as usize);
                let index = (0..skipped).fold(bag, |rest, _| rest & (rest - 1)).trailing_zeros();
                (Piece::ALL[index as usize], Memory(bag ^ 1 << index))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sequence(randomizer: Randomizer, length: usize) -> Vec<Piece> {
        let (mut stream, mut memory) = (random::stream(0), Memory::default());
        let draw = |_| {
            let piece;
            (piece, memory) = randomizer.draw(memory, &mut stream);
            piece
        };
        (0..length).map(draw).collect()
    }

    fn assert_even(pieces: &[Piece], among: &[Piece]) {
        let expected = pieces.len() as f64 / among.len() as f64;
        for piece in among {
            let count = pieces.iter().filter(|&drawn| drawn == piece).count() as f64;
            assert!((count - expected).abs() < 4.0 * expected.sqrt(), "{count} of {piece}");
        }
    }

    #[test]
    fn independent_draws_are_even() {
        assert_even(&sequence(Randomizer::Uniform, 70_000), &Piece::ALL);
        assert_even(&sequence(Randomizer::Sz, 70_000), &[Piece::S, Piece::Z]);
    }

    #[test]
    fn a_bag_holds_each_piece_once_in_any_place() {
        let pieces = sequence(Randomizer::Bag, 70_000);
        assert!(pieces.chunks(7).all(|bag| Piece::ALL.iter().all(|piece| bag.contains(piece))));
        for place in 0..7 {
            assert_even(&pieces.chunks(7).map(|bag| bag[place]).collect::<Vec<_>>(), &Piece::ALL);
        }
    }
}
