//! One moment of a recorded game, ready to be shown.

use serde::Serialize;

use super::{BoardView, Cell, Inspector, Scene};
use crate::game::{Piece, Placement};

/// The best few placements are shown, and the few reasons that tell them apart most.
const PLACEMENTS: usize = 3;
const REASONS: usize = 6;

/// The page gets it as a list, and not as a table of keys, since there are hundreds.
#[derive(Default)]
pub(crate) struct Frame {
    /// From the floor up, a letter for each cell, without the empty ones at its end.
    board: String,
    /// The piece that is played, and the preview.
    pieces: String,
    /// The figures of [`Scene::tally`].
    tally: Vec<String>,
    /// The best ones, the one that is played first. Each has its places in the board, and its name.
    placements: Vec<(Vec<usize>, String)>,
    /// The rows of a table, with a label and then a column for each of those placements.
    reasons: Vec<Vec<String>>,
    /// A classic game has none.
    surroundings: Option<Surroundings>,
    /// The rows above the visible ones that the stack or those placements reach.
    pub sky: u8,
}

/// What modern Tetris shows around the board, before the move. Each piece is a letter.
#[derive(Serialize)]
struct Surroundings {
    hand: String,
    hold: String,
    next: String,
    waiting: u8,
    /// The last one, in words.
    clear: String,
}

impl Serialize for Frame {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { board, pieces, tally, placements, reasons, .. } = self;
        match &self.surroundings {
            Some(more) => (board, pieces, tally, placements, reasons, more).serialize(serializer),
            None => (board, pieces, tally, placements, reasons).serialize(serializer),
        }
    }
}

impl Frame {
    /// The board and the tally alone.
    pub fn at_end(scene: &Scene) -> Self {
        let (game, picture) = (scene.game(), scene.picture());
        let text = |pieces: &[Piece]| pieces.iter().map(Piece::to_string).collect();
        Self {
            surroundings: game.rules().is_modern().then(|| Surroundings {
                hand: game.piece().to_string(),
                hold: text(picture.tray.hold.as_slice()),
                next: text(&picture.tray.queue),
                waiting: picture.waiting,
                clear: scene.last_clear().map(|deed| deed.to_string()).unwrap_or_default(),
            }),
            sky: picture.sky(),
            board: picture.letters(),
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
            (cells, game.position().in_words(rival.made))
        });
        let mut marked = picture.clone();
        for placement in reasons.rivals.iter().filter_map(|rival| rival.made.placement()) {
            marked.paint(placement, Cell::Hint);
        }
        let played = reasons.rivals[0].made.placement().map_or(game.piece(), |at| at.piece);
        Self {
            sky: marked.sky(),
            pieces: format!("{played}{}", game.preview()),
            placements: placements.collect(),
            reasons: reasons.table(),
            ..Self::at_end(scene)
        }
    }
}

fn places(picture: &BoardView, placement: Placement) -> Vec<usize> {
    let place = |(x, y): (u8, u8)| {
        (usize::from(y) + picture.solid_rows) * usize::from(picture.width) + usize::from(x)
    };
    placement.cells().map(place).into()
}
