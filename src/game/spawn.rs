//! Where a piece enters the board, and whether it has room there.

use super::{Board, Movement, Piece, Placement, Ruleset};

impl Movement {
    /// Where a piece enters: in the middle, in the top row. Under the Super Rotation System it
    /// enters a row higher if it must.
    #[inline]
    pub(super) fn spawn(self, board: &Board, piece: Piece) -> Placement {
        let shape = piece.shape(0);
        let (room, under_ceiling) =
            (board.width() - shape.width, board.height().saturating_sub(shape.height));
        let (turns, x, y) = match self {
            Self::Drop => (0, room / 2, under_ceiling),
            Self::Keys | Self::Srs => (0, room / 2, board.height().saturating_sub(1)),
            Self::Nes(_) => (2, room.div_ceil(2), under_ceiling),
        };
        let spawn = Placement { piece, turns, x, y };
        match self == Self::Srs && !board.fits(spawn) {
            true => Placement { y: y + 1, ..spawn },
            false => spawn,
        }
    }

    fn has_room(self, board: &Board, piece: Piece) -> bool {
        board.height() > 0 && board.fits(self.spawn(board, piece))
    }
}

impl Ruleset {
    /// Whether the game ends because `piece` cannot enter `board`.
    #[inline(always)]
    pub(super) fn blocks_spawn(&self, board: &Board, piece: Piece) -> bool {
        self.needs_spawn() && !self.movement.has_room(board, piece)
    }
}
