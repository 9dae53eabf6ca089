//! One moment of a recorded game, ready to be shown.

use serde::Serialize;

use super::{BoardView, Cell, Inspector, Scene};
use crate::game::Placement;

/// The best few placements are shown, and the few reasons that tell them apart most.
const PLACEMENTS: usize = 3;
const REASONS: usize = 6;

/// The page gets it as a list, and not as a table of keys, since there are hundreds.
#[derive(Default)]
pub(super) struct Frame {
    /// From the floor up, a letter for each cell, without the empty ones at its end.
    board: String,
    /// The piece in hand and the preview.
    pieces: String,
    /// The figures of [`Scene::tally`].
    tally: Vec<String>,
    /// The best ones, the one that is played first. Each has its places in the board, and its name.
    placements: Vec<(Vec<usize>, String)>,
    /// The rows of a table, with a label and then a column for each of those placements.
    reasons: Vec<Vec<String>>,
}

impl Serialize for Frame {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { board, pieces, tally, placements, reasons } = self;
        (board, pieces, tally, placements, reasons).serialize(serializer)
    }
}

impl Frame {
    /// The board and the tally alone.
    pub fn at_end(scene: &Scene) -> Self {
        Self {
            board: letters(&scene.picture()).trim_end_matches('.').into(),
            tally: scene.tally().into_iter().map(|(_, figure)| figure).collect(),
            ..Self::default()
        }
    }

    /// With the move that is about to be made.
    pub fn before_move(scene: &Scene, inspector: &mut Inspector) -> Self {
        let (game, picture) = (scene.game(), scene.picture());
        let reasons = inspector.reasons(game, PLACEMENTS).merged_to(REASONS);
        let placements = reasons.rivals.iter().map(|rival| {
            let cells = rival.made.placement().map_or(Vec::new(), |at| places(&picture, at));
            (cells, rival.made.in_words())
        });
        Self {
            pieces: format!("{}{}", game.piece(), game.preview()),
            placements: placements.collect(),
            reasons: reasons.table(),
            ..Self::at_end(scene)
        }
    }
}

fn letters(picture: &BoardView) -> String {
    let cells =
        (0..picture.height).flat_map(|y| (0..picture.width).map(move |x| picture.cell(x, y)));
    let letter = |cell| match cell {
        Cell::Solid(piece) => piece.to_string(),
        Cell::Garbage => "G".into(),
        Cell::Bedrock => "B".into(),
        _ => ".".into(),
    };
    cells.map(letter).collect()
}

fn places(picture: &BoardView, placement: Placement) -> Vec<usize> {
    let place = |(x, y): (u8, u8)| {
        (usize::from(y) + picture.solid_rows) * usize::from(picture.width) + usize::from(x)
    };
    placement.cells().map(place).into()
}
