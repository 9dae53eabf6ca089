//! One moment of a recorded game, ready to be shown.

use serde::Serialize;

use super::{BoardView, Cell, Scene};
use crate::{
    game::Placement,
    player::{ExplainedMove, Model, Player, Reason},
};

/// The best few placements are shown, and the few features that tell them apart most.
const PLACEMENTS: usize = 3;
const REASONS: usize = 5;

/// A list, and not a table of keys, since there are hundreds.
#[derive(Serialize)]
pub(super) struct Frame(
    /// The board from the floor up, a letter for each cell, without the empty ones at its end.
    String,
    /// The piece in hand and the preview.
    String,
    /// The figures of [`Scene::tally`].
    Vec<String>,
    /// The best placements, the one that is played first. Each has its cells, as places in the board.
    Vec<(Vec<usize>, String)>,
    /// The rows of a table, with a label and then a column for each of those placements.
    Vec<Vec<String>>,
);

impl Frame {
    /// With a `player`, the frame shows the move that it is about to make.
    pub fn of(scene: &Scene, model: &Model, player: Option<&mut Player>) -> Self {
        let (game, picture) = (scene.game(), scene.picture());
        let tally = scene.tally().into_iter().map(|(_, figure)| figure).collect();
        let board = letters(&picture).trim_end_matches('.').into();
        let Some(player) = player else { return Self(board, String::new(), tally, vec![], vec![]) };

        let explanation = player.explain_position(game.position());
        let mut best = explanation.ranked();
        best.truncate(PLACEMENTS);
        let placements = best.iter().map(|it| {
            (it.made.placement().map_or(Vec::new(), |at| places(&picture, at)), it.made.in_words())
        });
        let pieces = format!("{}{}", game.piece(), game.preview());
        Self(board, pieces, tally, placements.collect(), why(model, &best))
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

fn why(model: &Model, best: &[&ExplainedMove]) -> Vec<Vec<String>> {
    let mut reasons = model.reasons(best);
    reasons.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    let shown = reasons.iter().take(REASONS).filter(|reason| reason.weight() > 0.0);
    [Reason::values_of(best)].into_iter().chain(shown.map(Reason::cells)).collect()
}
