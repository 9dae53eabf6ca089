//! The moves that the rules allow in a position, and the keys for each.

use super::{
    Board, Falling, Key, Move, Movement, Piece, Placement, Plan, Position, Ruleset,
    placement_set::PlacementSet,
};

impl Move {
    /// The presses that make this move from [`Falling::enter`]. A skip has none.
    pub(crate) fn keys(self, rules: &Ruleset, position: &Position) -> Vec<Key> {
        let Some(placement) = self.placement() else { return Vec::new() };
        let start = Falling::enter(rules, &position.board, position.piece);
        let keys = match rules.movement {
            Movement::Drop => Some(start.keys_to_drop(placement)),
            Movement::Keys => start.shortest_keys(self, &position.board),
            Movement::Nes(_) => {
                Plan::to(placement, rules, position).map(|plan| plan.keys(&position.board))
            }
        };
        keys.unwrap_or_else(|| vec![Key::Drop])
    }
}

impl Position {
    /// Adds the moves to a list, in the order that breaks ties. There is always one, even where the piece
    /// cannot enter and the game is over.
    pub fn list_moves(&self, rules: &Ruleset, moves: &mut Vec<Move>) {
        let Position { board, piece, .. } = self;
        if rules.movement == Movement::Drop {
            let drops = Placement::drops(*piece, board.width());
            return moves.extend(drops.map(|drop| Move::Lock(drop.dropped_on(board))));
        }
        let spawn = rules.spawn(board, *piece);
        if self.is_blocked(rules) {
            return moves.push(Move::Lock(spawn.dropped_on(board)));
        }
        let free = PlacementSet::free(board, *piece);
        if let Movement::Nes(controller) = rules.movement {
            let landings = Plan::landings(controller, spawn, self.level, &free);
            return landings.for_each_resting(&free, |place| moves.push(Move::Lock(place)));
        }
        let reached = PlacementSet::reached(&free, spawn);
        reached.for_each_resting(&free, |place| {
            let spin = place.is_t_slot(board) && reached.turned(&free).contains(place);
            moves.push(if spin { Move::Spin(place) } else { Move::Lock(place) });
        });
        if self.streak.skips > 0 {
            moves.push(Move::Skip);
        }
    }
}

impl Placement {
    /// Whether this is a T with blocks in exactly three corners of its box. Walls do not count.
    pub(crate) fn is_t_slot(self, board: &Board) -> bool {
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
