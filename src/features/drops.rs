//! Each piece's straight drops, laid out in lanes.

use crate::{
    game::{MAX_WIDTH, Piece, Placement},
    lanes::MAX_LANES,
};

/// More than a piece has drops on the widest board, in whole vectors.
pub(crate) const MAX_DROPS: usize = (4 * MAX_WIDTH).next_multiple_of(MAX_LANES);

/// The drops of every piece on a board of one width, in the order that breaks ties.
pub(crate) struct Drops {
    placements: [Vec<Placement>; 7],
    lanes: Box<[DropLanes; 7]>,
}

/// The drops of one piece, with the last repeated to the end.
#[repr(align(64))]
pub(super) struct DropLanes {
    /// The four rows of the piece in each column of the board.
    pub nibbles: [[i16; MAX_DROPS]; MAX_WIDTH],
    /// For each of the piece's four columns: where it is on the board, and its lowest cell.
    pub columns: [[i16; MAX_DROPS]; 4],
    pub bottoms: [[i16; MAX_DROPS]; 4],
    pub height: [i16; MAX_DROPS],
    pub shape: [i16; MAX_DROPS],
}

impl Drops {
    pub fn new(width: u8) -> Self {
        let placements = Piece::ALL.map(|piece| Placement::drops(piece, width).collect::<Vec<_>>());
        let lanes = Box::new(placements.each_ref().map(|drops| DropLanes::of(drops)));
        Self { placements, lanes }
    }

    /// The drops of `piece`, still to be lowered onto a board.
    #[inline]
    pub fn of(&self, piece: Piece) -> &[Placement] {
        &self.placements[piece as usize]
    }

    #[inline]
    pub(super) fn lanes(&self, piece: Piece) -> &DropLanes {
        &self.lanes[piece as usize]
    }
}

impl DropLanes {
    fn of(drops: &[Placement]) -> Self {
        use std::array::from_fn;
        let lanes = |value: &dyn Fn(Placement) -> i16| {
            from_fn(|lane| value(drops[lane.min(drops.len() - 1)]))
        };
        let nibble = |drop: Placement, x: usize| {
            let column = drop.shape().columns.get(x.wrapping_sub(drop.x.into()));
            column.map_or(0, |&bits| bits.into())
        };
        Self {
            nibbles: from_fn(|x| lanes(&|drop| nibble(drop, x))),
            columns: from_fn(|dx| lanes(&|drop| ((usize::from(drop.x) + dx) % MAX_WIDTH) as i16)),
            bottoms: from_fn(|dx| lanes(&|drop| drop.shape().bottoms[dx].into())),
            height: lanes(&|drop| drop.shape().height.into()),
            shape: lanes(&|drop| drop.shape().packed()),
        }
    }
}
