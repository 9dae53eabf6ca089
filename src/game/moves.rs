//! The moves that the rules allow in a position, and the keys for each.

use super::{Board, Falling, Key, Piece, Placement, Plan, Position, Reach, Rules, spots::Spots};

/// What a player does with the piece in hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Move {
    Lock(Placement),
    /// A T that is turned into a place with three filled corners.
    Spin(Placement),
    /// Spends a skip, and discards the piece.
    Skip,
}

impl Move {
    /// Where the piece locks, unless it is skipped.
    #[inline(always)]
    pub fn placement(self) -> Option<Placement> {
        match self {
            Self::Lock(placement) | Self::Spin(placement) => Some(placement),
            Self::Skip => None,
        }
    }

    /// The presses that make this move from [`Falling::enter`]. A skip has none.
    pub fn keys(self, rules: &Rules, position: &Position) -> Vec<Key> {
        let Some(placement) = self.placement() else { return Vec::new() };
        let start = Falling::enter(rules, &position.board, position.piece);
        let keys = match rules.placements {
            Reach::Drop => Some(start.keys_to_drop(placement)),
            Reach::Keys => start.shortest_keys(self, &position.board),
            Reach::Nes => Plan::to(placement, rules, position).map(|plan| plan.keys()),
        };
        keys.unwrap_or_else(|| vec![Key::Drop])
    }
}

impl Rules {
    /// Lists the moves in the order that breaks ties. There is always one, even where the piece
    /// cannot enter and the game is over.
    pub fn list_moves(&self, position: &Position, moves: &mut Vec<Move>) {
        let Position { board, piece, .. } = position;
        moves.clear();
        if self.placements == Reach::Drop {
            let drops = Placement::drops(*piece, board.width());
            return moves.extend(drops.map(|drop| Move::Lock(drop.dropped_on(board))));
        }
        let spawn = self.spawn(board, *piece);
        if self.blocks_spawn(board, *piece) {
            return moves.push(Move::Lock(spawn.dropped_on(board)));
        }
        let free = Spots::free(board, *piece);
        if self.placements == Reach::Nes {
            let landings = Plan::landings(self, position, &free);
            return landings.for_each_resting(&free, |spot| moves.push(Move::Lock(spot)));
        }
        let reached = Spots::reached(&free, spawn);
        reached.for_each_resting(&free, |spot| {
            let spin = spot.is_t_slot(board) && reached.turned(&free).contains(spot);
            moves.push(if spin { Move::Spin(spot) } else { Move::Lock(spot) });
        });
        if position.streak.skips > 0 {
            moves.push(Move::Skip);
        }
    }
}

impl Placement {
    /// Whether this is a T with blocks in exactly three corners of its box. Walls do not count.
    pub fn is_t_slot(self, board: &Board) -> bool {
        let inset = self.shape().inset;
        let is_block = |&(dx, dy): &(u8, u8)| {
            board
                .is_filled((self.x + dx).wrapping_sub(inset.0), (self.y + dy).wrapping_sub(inset.1))
        };
        let corners = [(0, 0), (0, 2), (2, 0), (2, 2)];
        self.piece == Piece::T && corners.into_iter().filter(is_block).count() == 3
    }
}

#[cfg(test)]
mod tests;
