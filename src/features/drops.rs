//! Each piece's straight drops, laid out in lanes.

use crate::{
    game::{MAX_WIDTH, Piece, Placement},
    lanes::{BytePairs, Ints, Isa, MAX_LANES},
};

/// More than a piece has drops on the widest board, in whole vectors.
pub(crate) const MAX_DROPS: usize = (4 * MAX_WIDTH).next_multiple_of(MAX_LANES);

/// The drops of every piece on a board of one width, in the order that breaks ties.
pub(crate) struct Drops {
    counts: [u8; 7],
    lanes: Box<[DropLanes; 7]>,
}

/// The drops of one piece, with the last repeated to the end.
#[repr(align(64))]
pub(super) struct DropLanes {
    /// The four rows of the piece in each column of the board.
    pub nibbles: [[i16; MAX_DROPS]; MAX_WIDTH],
    /// For each of the piece's four columns, two to a lane: where it is on the board, and its lowest
    /// cell.
    columns: [[[u8; 2]; MAX_DROPS]; 2],
    bottoms: [[[u8; 2]; MAX_DROPS]; 2],
    pub height: [i16; MAX_DROPS],
    pub shape: [i16; MAX_DROPS],
    placements: [Placement; MAX_DROPS],
}

impl Drops {
    pub fn new(width: u8) -> Self {
        let placements = Piece::ALL.map(|piece| Placement::drops(piece, width).collect::<Vec<_>>());
        let lanes = Box::new(placements.each_ref().map(|drops| DropLanes::of(drops)));
        Self { counts: placements.map(|drops| drops.len() as u8), lanes }
    }

    /// The drops of `piece`, still to be lowered onto a board.
    #[inline]
    pub fn of(&self, piece: Piece) -> &[Placement] {
        &self.lanes(piece).placements[..usize::from(self.counts[piece as usize]).min(MAX_DROPS)]
    }

    /// The drop at `index` of those, landed in the row `bottom`.
    #[inline(always)]
    pub fn landed(&self, piece: Piece, index: usize, bottom: u8) -> Placement {
        // The remainder changes nothing, but spares a bounds check.
        Placement { y: bottom, ..self.lanes(piece).placements[index % MAX_DROPS] }
    }

    #[inline]
    pub(super) fn lanes(&self, piece: Piece) -> &DropLanes {
        &self.lanes[piece as usize]
    }
}

impl DropLanes {
    fn of(drops: &[Placement]) -> Self {
        let mut lanes = Self {
            nibbles: [[0; _]; _],
            columns: [[[0; 2]; _]; 2],
            bottoms: [[[0; 2]; _]; 2],
            height: [0; _],
            shape: [0; _],
            placements: std::array::from_fn(|lane| drops[lane.min(drops.len() - 1)]),
        };
        for (lane, drop) in lanes.placements.into_iter().enumerate() {
            let shape = drop.shape();
            for dx in 0..4 {
                let x = (usize::from(drop.x) + dx) % MAX_WIDTH;
                lanes.nibbles[x][lane] = shape.columns[dx].into();
                lanes.columns[dx / 2][lane][dx % 2] = x as u8;
                lanes.bottoms[dx / 2][lane][dx % 2] = shape.bottoms[dx];
            }
            (lanes.height[lane], lanes.shape[lane]) = (shape.height.into(), shape.packed());
        }
        lanes
    }

    /// The row that each drop from the `first` on lands in, on columns of these `heights`.
    #[inline(always)]
    pub fn landing_rows<S: Isa>(&self, isa: S, first: usize, heights: &[u8; MAX_WIDTH]) -> Ints<S> {
        let left = BytePairs::load(isa, &self.columns[0][first..]).look_up(heights);
        let right = BytePairs::load(isa, &self.columns[1][first..]).look_up(heights);
        let left = left.saturating_sub(BytePairs::load(isa, &self.bottoms[0][first..]));
        let right = right.saturating_sub(BytePairs::load(isa, &self.bottoms[1][first..]));
        left.max(right).larger()
    }
}
