//! A frame of several games side by side: each board under its name, and over its tally.

use super::{
    board::{self, HEIGHT, MARGIN},
    canvas::{Anchor, Canvas, Ink},
};
use crate::{replay::Playback, report::wording::counted};

const HEAD: f32 = 40.0;
const FOOT: f32 = 40.0;
/// A narrow board still needs room for its words.
const LEAST_WIDTH: f32 = 240.0;

pub fn backdrop(games: &[(String, Playback)]) -> Canvas {
    let width = column_width(games);
    let mut canvas = Canvas::new(width as usize * games.len(), (HEAD + HEIGHT + FOOT) as usize);
    for (column, (name, playback)) in games.iter().enumerate() {
        let (game, middle) = (playback.game(), width * (column as f32 + 0.5));
        let result = match game.rules().has_attack() {
            true => format!("attack {}", game.feats().attack),
            false => counted(game.score(), "point"),
        };
        let lines = [
            (name.clone(), HEAD - 12.0, 22.0, Ink::TEXT),
            (counted(game.lines(), "line"), HEAD + HEIGHT + 1.0, 22.0, Ink::ACCENT),
            (
                format!("{}, {result}", counted(game.pieces(), "piece")),
                HEAD + HEIGHT + 24.0,
                15.0,
                Ink::MUTED,
            ),
        ];
        for (text, y, size, ink) in lines {
            // A long text is set smaller, to stay within its column.
            let size = size * ((width - MARGIN / 2.0) / canvas.text_width(&text, size)).min(1.0);
            canvas.text(&text, (middle, y), size, Anchor::Middle, ink);
        }
    }
    canvas
}

pub fn draw_boards(canvas: &mut Canvas, games: &[(String, Playback)]) {
    let width = column_width(games);
    for (column, (_, playback)) in games.iter().enumerate() {
        let own_width = board::width(playback.game().rules());
        // The tally takes half of the margin below.
        let mut own = Canvas::new(own_width as usize, (HEIGHT - MARGIN / 2.0) as usize);
        board::draw(&mut own, playback);
        canvas.paste(&own, (width * column as f32 + (width - own_width) / 2.0, HEAD));
    }
}

fn column_width(games: &[(String, Playback)]) -> f32 {
    let widths = games.iter().map(|(_, playback)| board::width(playback.game().rules()));
    widths.fold(LEAST_WIDTH, f32::max)
}
