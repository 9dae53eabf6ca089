//! How pieces are drawn.

use serde::{Deserialize, Serialize};

use super::Piece;
use crate::random::{self, Stream};

/// The law of the piece sequence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Randomizer {
    /// Each piece is any of the seven, independently.
    Uniform,
    /// Shuffled sevens.
    Bag,
    /// S or Z, independently.
    Sz,
    /// The NES's, where a piece seldom follows itself.
    Nes,
}

/// All that a randomizer remembers: a bit for each piece still in the bag, or the last spawn id.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Memory(u8);

/// The pieces in the NES's order, each with the id of the rotation that it spawns in.
const NES_PIECES: [(Piece, u8); 7] = {
    use Piece::*;
    [(T, 2), (J, 7), (Z, 8), (O, 10), (S, 11), (L, 14), (I, 18)]
};

impl Piece {
    /// The piece that the NES spawns with this id.
    pub(crate) fn with_spawn_id(id: u8) -> Option<Self> {
        NES_PIECES.into_iter().find(|&(_, known)| known == id).map(|(piece, _)| piece)
    }
}

impl Randomizer {
    /// Draws a piece. Nothing is shuffled ahead, so a copy of `memory` gives no future piece away.
    #[inline(always)]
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
            Self::Nes => {
                // The console rolls a register that steps every frame, so each roll is as if fresh.
                let mut roll = random::below(stream, 8);
                if NES_PIECES.get(roll).is_none_or(|&(_, id)| id == memory.0) {
                    roll = (random::below(stream, 8) + usize::from(memory.0)) % 7;
                }
                (NES_PIECES[roll].0, Memory(NES_PIECES[roll].1))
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
    fn nes_pieces_follow_each_other_as_on_the_console() {
        const THIRTY_SECONDS: [[u8; 7]; 7] = [
            [1, 5, 6, 5, 5, 5, 5],
            [6, 1, 5, 5, 5, 5, 5],
            [5, 6, 1, 5, 5, 5, 5],
            [5, 5, 5, 2, 5, 5, 5],
            [5, 5, 5, 5, 2, 5, 5],
            [6, 5, 5, 5, 5, 1, 5],
            [5, 5, 5, 5, 6, 5, 1],
        ];
        let pieces = sequence(Randomizer::Nes, 300_000);
        for ((before, _), row) in NES_PIECES.into_iter().zip(THIRTY_SECONDS) {
            let after: Vec<_> = pieces.windows(2).filter(|pair| pair[0] == before).collect();
            for ((piece, _), expected) in NES_PIECES.into_iter().zip(row) {
                let count = after.iter().filter(|pair| pair[1] == piece).count();
                let found = 32.0 * count as f64 / after.len() as f64;
                assert!((found - f64::from(expected)).abs() < 0.25, "{before} {piece}: {found}");
            }
        }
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
