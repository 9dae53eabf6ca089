//! The moves that the rules allow in a position, and the keys for each.

use super::{
    Falling, Key, Move, Movement, Piece, Placement, Plan, Position, Ruleset,
    placement_set::PlacementSet,
};

impl Move {
    /// The presses that make this move from [`Falling::enter`]. A skip has none.
    pub(crate) fn keys(self, rules: &Ruleset, position: &Position) -> Vec<Key> {
        let Some(placement) = self.placement() else { return Vec::new() };
        let (board, piece) = (&position.board, placement.piece);
        let start = Falling::enter(rules, board, piece);
        let keys = match rules.movement {
            Movement::Drop => Some(start.keys_to_drop(placement)),
            Movement::Keys | Movement::Srs => start.shortest_keys(self, board),
            Movement::Nes(_) => Plan::to(placement, rules, &Position { piece, ..*position })
                .map(|plan| plan.keys(board)),
        };
        let hold = position.needs_hold(self).then_some(Key::Hold);
        hold.into_iter().chain(keys.unwrap_or_else(|| vec![Key::Drop])).collect()
    }
}

impl Position {
    /// Adds the moves to a list, in the order that breaks ties: those of the piece in hand, and then
    /// those through the hold. There is always one, even where the piece cannot enter and the game
    /// is over.
    pub fn list_moves(&self, rules: &Ruleset, moves: &mut Vec<Move>) {
        let (board, is_moved) = (&self.board, rules.movement != Movement::Drop);
        if is_moved && self.is_blocked(rules) {
            return moves
                .push(Move::Lock(rules.movement.spawn(board, self.piece).dropped_on(board)));
        }
        self.list_placements(rules, self.piece, moves);
        let swapped = self.swapped_piece(rules).filter(|&piece| !rules.blocks_spawn(board, piece));
        swapped.into_iter().for_each(|piece| self.list_placements(rules, piece, moves));
        if self.streak.skips > 0 && matches!(rules.movement, Movement::Keys | Movement::Srs) {
            moves.push(Move::Skip);
        }
    }

    fn list_placements(&self, rules: &Ruleset, piece: Piece, moves: &mut Vec<Move>) {
        let board = &self.board;
        match rules.movement {
            Movement::Drop => {
                let drops = Placement::drops(piece, board.width());
                moves.extend(drops.map(|drop| Move::Lock(drop.dropped_on(board))));
            }
            Movement::Keys | Movement::Srs => {
                rules.movement.rotation_system().list(
                    board,
                    rules.movement.spawn(board, piece),
                    moves,
                );
            }
            Movement::Nes(controller) => {
                let free = PlacementSet::free(board, piece);
                let landings = Plan::landings(
                    controller,
                    rules.movement.spawn(board, piece),
                    self.level,
                    &free,
                );
                landings.for_each_resting(&free, |place| moves.push(Move::Lock(place)));
            }
        }
    }
}

#[cfg(test)]
mod srs_tests;
#[cfg(test)]
mod tests;
