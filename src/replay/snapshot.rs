//! A game in progress as a page draws it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{BoardView, Fate, Scene};
use crate::game::{Piece, Rules};

/// The rows that are kept free above a board whose pieces enter there.
const SKY: u8 = 3;

/// What stays the same throughout a game.
#[derive(Serialize)]
pub(crate) struct Layout {
    size: [u8; 2],
    sky: u8,
    tray: TrayRoom,
}

/// The room for pieces beside the board.
#[derive(Serialize)]
pub(super) struct TrayRoom {
    hold: bool,
    previews: u8,
    /// The cells of each piece, as (x, y).
    shapes: BTreeMap<String, [(u8, u8); 4]>,
}

/// One moment. Each piece is a letter.
#[derive(Serialize)]
pub(crate) struct Snapshot {
    board: String,
    hold: String,
    next: String,
    waiting: u8,
    pieces: u64,
    lines: u64,
    tally: Vec<(&'static str, String)>,
    /// The last one, in words.
    clear: Option<String>,
    end: Option<End>,
}

#[derive(Serialize)]
struct End {
    label: &'static str,
    words: String,
    is_defeat: bool,
}

impl Layout {
    pub fn of(rules: &Rules) -> Self {
        let sky = if BoardView::has_sky(rules) { SKY } else { 0 };
        Self { size: [rules.width, rules.height], sky, tray: TrayRoom::of(rules) }
    }
}

impl TrayRoom {
    pub fn of(rules: &Rules) -> Self {
        let shapes = Piece::ALL.map(|piece| (piece.to_string(), piece.cells())).into();
        Self { hold: rules.hold, previews: rules.previews, shapes }
    }
}

impl Snapshot {
    /// The `picture` is the scene's, with whatever moves on it.
    pub fn new(scene: &Scene, picture: &BoardView, fate: Option<Fate>) -> Self {
        let (game, text) =
            (scene.game(), |all: &[Piece]| all.iter().map(Piece::to_string).collect());
        Self {
            board: picture.letters(),
            hold: text(picture.tray.hold.as_slice()),
            next: text(&picture.tray.queue),
            waiting: picture.waiting,
            pieces: game.pieces(),
            lines: game.lines(),
            tally: scene.tally(),
            clear: scene.last_clear().map(|deed| deed.to_string()),
            end: fate.map(|fate| End {
                label: fate.label(),
                words: fate.words(game),
                is_defeat: fate.is_defeat(),
            }),
        }
    }
}
