//! When a T has spun. Each rotation system has its own rule.

use super::{
    Board, Move, MoveKind, Piece, Placement,
    board::row_bit,
    flood::Flood,
    rotation::{KICKS, LAST_KICK, RotationSystem},
};
use crate::lanes::{Bits, Level, WithIsa, compiled_for};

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
        Level::in_use().dispatch(Listing { system: self, board, start, moves });
    }

    /// Adds the moves of a T that has enough corners for a spin.
    fn list_kinds(
        self,
        board: &Board,
        flood: &Flood,
        [start, place]: [Placement; 2],
        moves: &mut Vec<Move>,
    ) {
        let (mut is_full, mut is_mini) = (false, false);
        let kicked = flood.kicked_into(place.turns.into(), place.x.into());
        for kick in (0..KICKS).filter(|&kick| kicked[kick] & row_bit(place.y) != 0) {
            match self.spin(board, place, kick) {
                MoveKind::Spin => is_full = true,
                _ => is_mini = true,
            }
        }
        moves.extend(is_full.then_some(Move::Spin(place)));
        moves.extend(is_mini.then_some(Move::MiniSpin(place)));
        let must_spin = is_full && self == Self::InPlace;
        let is_plain = place == start || flood.moves_into(place);
        moves.extend((is_plain && !must_spin).then_some(Move::Lock(place)));
    }
}

struct Listing<'a> {
    system: RotationSystem,
    board: &'a Board,
    start: Placement,
    moves: &'a mut Vec<Move>,
}

impl WithIsa for Listing<'_> {
    type Output = ();

    fn run<Low: Bits, const WIDTH: usize>(self, isa: Low::Isa) {
        let Self { system, board, start, moves } = self;
        compiled_for(
            isa,
            #[inline(always)]
            move || {
                let mut flood = Flood::new(system, start.piece, board.width());
                flood.fill(isa, board, start);
                flood.for_each_resting(
                    #[inline(always)]
                    |place| match system.spin(board, place, LAST_KICK) {
                        MoveKind::Lock => moves.push(Move::Lock(place)),
                        _ => system.list_kinds(board, &flood, [start, place], moves),
                    },
                );
            },
        );
    }
}
