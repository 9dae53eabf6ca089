//! When a T has spun. Each rotation system has its own rule.

use super::{
    Board, Move, MoveKind, Piece, Placement,
    placement_set::PlacementSet,
    rotation::{LAST_KICK, RotationSystem},
};

/// The corners of a T's box, clockwise from the top left. Its stem lies between the one with the
/// number of its turns, and the next.
const CORNERS: [(u8, u8); 4] = [(0, 2), (2, 2), (2, 0), (0, 0)];

impl RotationSystem {
    /// The kind of move that locks a piece right after a turn, by the kick with this index.
    pub fn spin(self, board: &Board, place: Placement, kick: usize) -> MoveKind {
        if place.piece != Piece::T {
            return MoveKind::Lock;
        }
        let inset = place.shape().inset;
        let filled = CORNERS.map(|(dx, dy)| {
            let (x, y) =
                ((place.x + dx).wrapping_sub(inset.0), (place.y + dy).wrapping_sub(inset.1));
            let is_outside = x >= board.width() || y == u8::MAX;
            board.is_filled(x, y) || is_outside && self == Self::Super
        });
        let count = filled.iter().filter(|&&is_filled| is_filled).count();
        let turns = usize::from(place.turns);
        match self {
            // Block Battle counts only blocks, and wants exactly three.
            Self::InPlace if count == 3 => MoveKind::Spin,
            Self::InPlace => MoveKind::Lock,
            Self::Super if count < 3 => MoveKind::Lock,
            Self::Super if kick == LAST_KICK || filled[turns] && filled[(turns + 1) % 4] => {
                MoveKind::Spin
            }
            Self::Super => MoveKind::MiniSpin,
        }
    }

    /// Adds the moves of the places at rest. A place is listed once for each kind of move that leads
    /// there, from the best. In place, a T that can spin always does.
    pub fn list(self, board: &Board, start: Placement, moves: &mut Vec<Move>) {
        let free = PlacementSet::free(board, start.piece);
        let mut reached = PlacementSet::first_places(&free, board, start);
        // Mostly, every place at rest is a straight drop. Then only a spin needs the whole flood.
        let is_flooded = reached.may_rest_elsewhere(&free);
        if is_flooded {
            reached.flood(&free, self);
        }
        let mut arrivals = None;
        reached.for_each_resting(&free, |place| {
            if self.spin(board, place, LAST_KICK) == MoveKind::Lock {
                return moves.push(Move::Lock(place));
            }
            let arrivals = arrivals.get_or_insert_with(|| {
                let mut all = reached;
                if !is_flooded {
                    all.flood(&free, self);
                }
                all.arrivals(&free, start, self)
            });
            let by_early_kick = arrivals.turned.contains(place).then(|| self.spin(board, place, 0));
            let is_full =
                by_early_kick == Some(MoveKind::Spin) || arrivals.by_last_kick.contains(place);
            moves.extend(is_full.then_some(Move::Spin(place)));
            moves.extend(
                (by_early_kick == Some(MoveKind::MiniSpin)).then_some(Move::MiniSpin(place)),
            );
            let must_spin = is_full && self == Self::InPlace;
            moves.extend(
                (arrivals.moved.contains(place) && !must_spin).then_some(Move::Lock(place)),
            );
        });
    }
}
