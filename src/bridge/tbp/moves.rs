//! Pieces and moves in the protocol's words.

use serde::{Deserialize, Serialize};

use crate::game::{Move, MoveKind, Piece, Placement};

/// A piece, as its capital letter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Letter(pub Piece);

/// A move as a message states it. It need not be canonical, or even on the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(expecting = "a move, with its `location` and `spin`")]
pub(super) struct StatedMove {
    location: Location,
    spin: Spin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(expecting = "a location, with its `type`, `orientation`, `x` and `y`")]
struct Location {
    #[serde(rename = "type")]
    piece: Letter,
    orientation: Orientation,
    /// Of the centre.
    x: i32,
    y: i32,
}

/// In the order of clockwise turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Orientation {
    North,
    East,
    South,
    West,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Spin {
    None,
    Mini,
    Full,
}

impl TryFrom<String> for Letter {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let piece = Piece::ALL.into_iter().find(|piece| piece.to_string() == text);
        piece.map(Self).ok_or_else(|| format!("\"{text:.20}\" is none of I, J, L, O, S, T and Z"))
    }
}

impl From<Letter> for String {
    fn from(Letter(piece): Letter) -> Self {
        piece.to_string()
    }
}

impl StatedMove {
    /// The protocol has no skip.
    pub fn of(made: Move) -> Option<Self> {
        use Orientation::{East, North, South, West};
        let placement = made.placement()?;
        let (x, y) = placement.centre();
        let orientation = [North, East, South, West][usize::from(placement.turns)];
        let spin = match made.into() {
            MoveKind::Spin => Spin::Full,
            MoveKind::MiniSpin => Spin::Mini,
            MoveKind::Lock | MoveKind::Skip => Spin::None,
        };
        let piece = Letter(placement.piece);
        Some(Self { location: Location { piece, orientation, x: x.into(), y: y.into() }, spin })
    }

    /// In its canonical form. There is none for a place that is far off the board.
    pub fn placement(self) -> Option<Placement> {
        let Location { piece: Letter(piece), orientation, x, y } = self.location;
        Placement::at_centre(piece, orientation as u8, (x, y))
    }

    /// The move as the engine would list it.
    pub fn made(self) -> Option<Move> {
        self.placement().map(match self.spin {
            Spin::None => Move::Lock,
            Spin::Mini => Move::MiniSpin,
            Spin::Full => Move::Spin,
        })
    }
}
