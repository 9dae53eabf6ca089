//! Perft: the size of the tree of moves. Known counts test the flood, and their time measures it.

use super::{Board, Movement, Piece, TopOut, flood::Flood, rotation::RotationSystem};
use crate::lanes::{Bits, Isa, Level, WithIsa, compiled_for};

/// The leaves of the tree in which the pieces of a `queue` are placed in turn on an empty 10x20 board,
/// under the Super Rotation System. As is usual, there is one spawn, and no hold, spin or lock-out.
pub(crate) fn perft(queue: &[Piece], level: Level) -> u64 {
    level.dispatch(Perft(queue))
}

struct Perft<'a>(&'a [Piece]);

impl WithIsa for Perft<'_> {
    type Output = u64;

    fn run<Low: Bits, const WIDTH: usize>(self, isa: Low::Isa) -> u64 {
        let empty = Board::empty(10, 20);
        leaves(isa, &empty, &[empty], self.0)
    }
}

/// Of all the trees that begin on some `boards`. Pieces enter as they would on the `empty` one.
fn leaves<S: Isa>(isa: S, empty: &Board, boards: &[Board], queue: &[Piece]) -> u64 {
    let Some((&piece, rest)) = queue.split_first() else { return boards.len() as u64 };
    let start = Movement::Srs.spawn(empty, piece);
    compiled_for(
        isa,
        #[inline(always)]
        || {
            let mut flood = Flood::new(RotationSystem::Super, piece, empty.width());
            let (mut count, mut places, mut children) = (0, Vec::new(), Vec::new());
            for board in boards {
                if !board.is_lower_than(start.y) && !board.fits(start) {
                    continue;
                }
                flood.fill(isa, board, start);
                if rest.is_empty() {
                    count += u64::from(flood.resting_count());
                    continue;
                }
                places.clear();
                flood.for_each_resting(|place| places.push(place));
                children.clear();
                children.resize(places.len(), *board);
                for (child, &place) in children.iter_mut().zip(&places) {
                    child.lock(place, TopOut::OverflowAfterClears);
                }
                count += leaves(isa, empty, &children, rest);
            }
            count
        },
    )
}
