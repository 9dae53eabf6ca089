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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Memory(pub(super) u8);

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

/// A piece that may come next.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Chance {
    pub piece: Piece,
    pub chance: f64,
    /// What the randomizer remembers once it has come.
    pub memory: Memory,
}

impl Randomizer {
    /// The pieces that a draw can give, with their exact chances.
    pub(crate) fn chances(self, memory: Memory) -> impl Iterator<Item = Chance> {
        let mut rolled = [(0.0, Memory(0)); 7];
        for rolls in 0..if self == Self::Nes { 64 } else { 0 } {
            let (piece, id) = nes_roll(memory, rolls / 8, || rolls % 8);
            rolled[piece as usize] = (rolled[piece as usize].0 + 1.0 / 64.0, Memory(id));
        }
        let of = move |piece: Piece| match self {
            Self::Uniform => (1.0 / 7.0, memory),
            Self::Sz => (if matches!(piece, Piece::S | Piece::Z) { 0.5 } else { 0.0 }, memory),
            Self::Bag => {
                let (bag, bit) = (self.bag(memory), 1 << piece as u8);
                let chance = if bag & bit == 0 { 0.0 } else { 1.0 / f64::from(bag.count_ones()) };
                (chance, Memory(bag & !bit))
            }
            Self::Nes => rolled[piece as usize],
        };
        Piece::ALL.into_iter().filter_map(move |piece| {
            let (chance, memory) = of(piece);
            (chance > 0.0).then_some(Chance { piece, chance, memory })
        })
    }

    /// A bit for each piece that the next draw is made from. Without a bag, that is all seven.
    #[inline(always)]
    pub(crate) fn bag(self, memory: Memory) -> u8 {
        if self == Self::Bag && memory.0 != 0 { memory.0 } else { 0x7f }
    }

    /// What is remembered once `piece` has come. One that could not have come starts a new bag.
    pub(crate) fn after(self, memory: Memory, piece: Piece) -> Memory {
        let mut chances = self.chances(memory).chain(self.chances(Memory::default()));
        chances.find(|chance| chance.piece == piece).map_or(memory, |chance| chance.memory)
    }

    /// Draws a piece. Nothing is shuffled ahead, so a copy of `memory` gives no future piece away.
    #[inline(always)]
    pub(super) fn draw(self, memory: Memory, stream: &mut Stream) -> (Piece, Memory) {
        match self {
            Self::Uniform => (Piece::ALL[random::below(stream, 7)], memory),
            Self::Sz => ([Piece::S, Piece::Z][random::below(stream, 2)], memory),
            Self::Bag => {
                let bag = self.bag(memory);
                let skipped = random::below(stream, bag.count_ones() as usize);
                let index = (0..skipped).fold(bag, |rest, _| rest & (rest - 1)).trailing_zeros();
                (Piece::ALL[index as usize], Memory(bag ^ 1 << index))
            }
            Self::Nes => {
                // The console rolls a register that steps every frame, so each roll is as if fresh.
                let (piece, id) =
                    nes_roll(memory, random::below(stream, 8), || random::below(stream, 8));
                (piece, Memory(id))
            }
        }
    }
}

/// The NES's piece for a roll of eight. It rolls once more on the eighth face, or on a repeat.
#[inline(always)]
fn nes_roll(memory: Memory, first: usize, second: impl FnOnce() -> usize) -> (Piece, u8) {
    let drawn = NES_PIECES.get(first).filter(|&&(_, id)| id != memory.0);
    *drawn.unwrap_or_else(|| &NES_PIECES[(second() + usize::from(memory.0)) % 7])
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
    fn the_stated_chances_are_those_of_the_draws() {
        for randomizer in [Randomizer::Uniform, Randomizer::Bag, Randomizer::Sz, Randomizer::Nes] {
            let (mut stream, mut memory) = (random::stream(1), Memory::default());
            for _ in 0..9 {
                let draws: Vec<_> =
                    (0..20_000).map(|_| randomizer.draw(memory, &mut stream)).collect();
                let mut total = 0.0;
                for Chance { piece, chance, memory } in randomizer.chances(memory) {
                    let seen = draws.iter().filter(|&&drawn| drawn == (piece, memory)).count();
                    assert!(
                        (seen as f64 / 20_000.0 - chance).abs() < 0.012,
                        "{randomizer:?} {piece}"
                    );
                    total += chance;
                }
                assert!((total - 1.0).abs() < 1e-12);
                memory = draws[0].1;
            }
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
