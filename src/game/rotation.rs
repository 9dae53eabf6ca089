//! How pieces turn: in their box, or with the kicks of the Super Rotation System.

use std::{array, sync::LazyLock};

use super::{Piece, Placement};

/// A way to turn pieces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum RotationSystem {
    /// The piece's box stays where it is.
    InPlace,
    Super,
}

/// So many columns to the right, and rows up.
pub(super) type Shift = (i8, i8);

/// The shifts of a placement to try in a turn, of which the first that fits is taken. They are
/// listed by piece, by the turns before, and then for a turn to the right and one to the left.
type KickTable = [[[Vec<Shift>; 2]; 4]; 7];

/// Where the system tries a piece's centre, in each rotation. A kick is the difference of two.
const OFFSETS: [[Shift; 5]; 4] = [
    [(0, 0); 5],
    [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
    [(0, 0); 5],
    [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
];
const OFFSETS_OF_I: [[Shift; 5]; 4] = [
    [(0, 0), (-1, 0), (2, 0), (-1, 0), (2, 0)],
    [(-1, 0), (0, 0), (0, 0), (0, 1), (0, -2)],
    [(-1, 1), (1, 1), (-2, 1), (1, 0), (-2, 0)],
    [(0, 1), (0, 1), (0, 1), (0, -1), (0, 2)],
];

/// The most shifts that a turn tries.
pub(super) const KICKS: usize = 5;
/// The index of the kick that makes any T-spin a full one.
pub(super) const LAST_KICK: usize = KICKS - 1;

static IN_PLACE: LazyLock<KickTable> = LazyLock::new(|| {
    table(|piece, from, to| {
        let [before, after] = [from, to].map(|turns| piece.shape(turns).inset);
        vec![(after.0 as i8 - before.0 as i8, after.1 as i8 - before.1 as i8)]
    })
});

static SUPER: LazyLock<KickTable> = LazyLock::new(|| {
    table(|piece, from, to| {
        if piece == Piece::O {
            return vec![(0, 0)];
        }
        let offsets = if piece == Piece::I { &OFFSETS_OF_I } else { &OFFSETS };
        let (before, after) = (centre_in_shape(piece, from), centre_in_shape(piece, to));
        let pairs = offsets[usize::from(from)].iter().zip(&offsets[usize::from(to)]);
        let kick = |(old, new): (&Shift, &Shift)| {
            (before.0 + old.0 - new.0 - after.0, before.1 + old.1 - new.1 - after.1)
        };
        pairs.map(kick).collect()
    })
});

fn table(kicks: impl Fn(Piece, u8, u8) -> Vec<Shift>) -> KickTable {
    let of_turn = |piece, from: u8| [1, 3].map(|turns| kicks(piece, from, (from + turns) % 4));
    Piece::ALL.map(|piece| array::from_fn(|from| of_turn(piece, from as u8)))
}

impl RotationSystem {
    /// The shifts to try for a turn by 1 or 3 quarters, from the rotation `from`.
    #[inline]
    pub fn kicks(self, piece: Piece, from: u8, turns: u8) -> &'static [Shift] {
        let table = if self == Self::Super { &*SUPER } else { &*IN_PLACE };
        &table[piece as usize][usize::from(from)][usize::from(turns / 2)]
    }
}

/// Where a piece's centre lies, from the bottom left of its cells.
fn centre_in_shape(piece: Piece, turns: u8) -> Shift {
    let unturned = if piece == Piece::O { (0, 0) } else { (1, 0) };
    // A turn to the right takes (x, y) to (y, width - 1 - x).
    (0..turns).fold(unturned, |(x, y), before| (y, piece.shape(before).width as i8 - 1 - x))
}

impl Placement {
    /// The cell that the Super Rotation System turns the piece about, as (x, y).
    pub(crate) fn centre(self) -> (u8, u8) {
        let (dx, dy) = centre_in_shape(self.piece, self.turns);
        (self.x + dx as u8, self.y + dy as u8)
    }

    /// The placement with this [centre](Self::centre), in the fewest turns that give its cells.
    /// There is none if a cell would lie past the left wall or the floor, or absurdly far away.
    pub(crate) fn at_centre(piece: Piece, turns: u8, (x, y): (i32, i32)) -> Option<Self> {
        let (dx, dy) = centre_in_shape(piece, turns % 4);
        let near = |centre: i32, inward: i8| {
            u8::try_from(centre.checked_sub(inward.into())?).ok().filter(|&corner| corner < 100)
        };
        Some(Self { piece, turns, x: near(x, dx)?, y: near(y, dy)? }.canonical())
    }

    /// The same cells in the fewest turns, as moves are listed.
    pub(crate) fn canonical(self) -> Self {
        Self { turns: self.turns % self.piece.distinct_rotations(), ..self }
    }

    /// The same piece, shifted. `None` is past the floor, the left wall or the rows of a board.
    #[inline(always)]
    pub(super) fn shifted(self, (dx, dy): Shift) -> Option<Self> {
        let (x, y) = (self.x.checked_add_signed(dx)?, self.y.checked_add_signed(dy)?);
        (u32::from(y) < u32::BITS).then_some(Self { x, y, ..self })
    }
}
